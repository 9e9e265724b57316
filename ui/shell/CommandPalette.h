#pragma once

#include <QCoreApplication>
#include <QDialog>
#include <QPointer>

class QLabel;
class QLineEdit;
class QMenu;
class QMenuBar;
class QTreeWidget;

namespace tb::ui {

/// Finds any action of the menus by a few of its letters, and runs it. It deletes itself when it closes.
class CommandPalette : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(CommandPalette)

public:
    /// `first` is listed at the top until something is typed.
    CommandPalette(QWidget* window, const QMenuBar& menus, QAction* first);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Entry {
        QPointer<QAction> action;
        QString title;
        QString place; ///< Its menus: "File > Open Sample".
    };

    void collect(QMenu& menu, const QString& place);
    void showMatches();
    /// Null where nothing matches.
    QAction* chosen() const;
    void runChosen();

    std::vector<Entry> m_entries;
    QLineEdit* m_query;
    QTreeWidget* m_matches;
    QLabel* m_hint;
};

} // namespace tb::ui
