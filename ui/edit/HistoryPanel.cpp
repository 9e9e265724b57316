#include "ui/edit/HistoryPanel.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace tb::ui {

HistoryPanel::HistoryPanel(Session& session) : m_session(session)
{
    named(this, "history", tr("History"));
    setHeaderLabels({tr("Step"), tr("Keeps")});
    setRootIsDecorated(false);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->resizeSection(1, fontMetrics().horizontalAdvance("1023.9 MiB"));
    connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (!m_updating && item != nullptr)
            m_session.current()->send(GoToStep{static_cast<size_t>(indexOfTopLevelItem(item))});
    });
    connect(&session, &Session::stateChanged, this, &HistoryPanel::refresh);
    refresh();
}

void HistoryPanel::refresh()
{
    const QScopedValueRollback updating(m_updating, true);
    const OpenArray* array = m_session.current();
    enableUnless(this, array != nullptr ? QString() : tr("Open an array first."));
    if (array == nullptr)
        return clear();
    const History& state = array->history();
    const int rows = static_cast<int>(state.steps.size()) + 1;
    while (topLevelItemCount() > rows)
        delete takeTopLevelItem(rows);
    for (int index = 0; index < rows; ++index) {
        QTreeWidgetItem* item = index < topLevelItemCount() ? topLevelItem(index) : new QTreeWidgetItem(this);
        const size_t bytes = index > 0 ? state.steps[index - 1].bytes : 0;
        item->setText(0, index > 0 ? toQt(state.steps[index - 1].name) : tr("Start"));
        item->setText(1, bytes > 0 ? toQt(formatBytes(bytes)) : QString());
        item->setForeground(
            0, palette().color(index <= static_cast<int>(state.position) ? QPalette::Text : QPalette::PlaceholderText));
    }
    if (array->isIdle() || currentItem() == nullptr)
        setCurrentItem(topLevelItem(static_cast<int>(state.position)));
}

} // namespace tb::ui
