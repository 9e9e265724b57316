#pragma once

#include <QTableWidget>

namespace tb::ui {

/// A small table of text that can be read and copied, but not edited.
class Grid : public QTableWidget {
public:
    Grid(const char* objectName, const QString& accessibleName);

    /// Empties it. Without row titles there is no header on the left.
    void start(const QStringList& columnTitles, const QStringList& rowTitles = {});
    /// Adds rows as needed. A valid `tint` colors the cell as far as its alpha says.
    QTableWidgetItem* put(int row, int column, const QString& text, const QString& toolTip = {},
                          const QColor& tint = {});
    void addRow(const QStringList& cells);
    /// Of every row and column, also those that are scrolled out of sight.
    QPixmap picture() const;
};

} // namespace tb::ui
