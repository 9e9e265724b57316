#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>
#include <QLineEdit>

class QListView;

namespace tb::ui {

/// The list of open arrays, which can be renamed, filtered, selected several at a time, and dragged to a pane.
class ResourcesPanel : public QWidget {
    Q_OBJECT

public:
    explicit ResourcesPanel(Session& session);

    /// For the list's context menu.
    void addArrayActions(const QList<QAction*>& actions);
    /// Those that are selected and pass the filter, or else the current one.
    std::vector<OpenArray*> chosenArrays() const;
    /// Those that pass the filter.
    std::vector<OpenArray*> listedArrays() const;
    void renameCurrent();
    void focusFilter();

    /// High enough for its rows, up to a few.
    QSize sizeHint() const override;

Q_SIGNALS:
    void sizeHintChanged();

private:
    void applyFilter();

    Session& m_session;
    QListView* m_list;
    QLineEdit* m_filter = named(new QLineEdit, "arrayFilter", tr("Filter the arrays"));
    QLabel* m_empty = plainLabel("noArrays");
};

} // namespace tb::ui
