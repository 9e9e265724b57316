#include "ui/resources/ResourcesPanel.h"

#include "ui/resources/ArrayDelegate.h"
#include "ui/resources/ResourceList.h"

#include <QListView>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

/// With more, the list scrolls and has a filter.
constexpr int kRowsInSight = 3;

/// People type "512x512" for "512 × 512".
QString asSearched(QString text)
{
    return text.replace(QStringLiteral(" × "), "x").replace(u'×', 'x').toLower();
}

} // namespace

ResourcesPanel::ResourcesPanel(Session& session)
    : m_session(session), m_list(named(makeResourceList(session), "arrayList", tr("Open arrays")))
{
    ArrayListModel* arrays = &session.arrays();
    m_list->setItemDelegate(new ArrayDelegate(m_list));
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setEditTriggers(QAbstractItemView::DoubleClicked);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_list->setMinimumHeight(fontMetrics().height() * 3);
    m_filter->setPlaceholderText(tr("Filter by name, shape, size or format"));
    m_filter->setClearButtonEnabled(true);
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setForegroundRole(QPalette::PlaceholderText);
    (new QVBoxLayout(m_list->viewport()))->addWidget(m_empty);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(m_filter);
    layout->addWidget(m_list);

    connect(m_filter, &QLineEdit::textChanged, this, &ResourcesPanel::applyFilter);
    connect(m_filter, &QLineEdit::editingFinished, this, &ResourcesPanel::applyFilter, Qt::QueuedConnection);
    // What has just been opened must not be hidden.
    connect(arrays, &ArrayListModel::rowsInserted, m_filter, &QLineEdit::clear);
    for (const auto counted : {&ArrayListModel::rowsInserted, &ArrayListModel::rowsRemoved})
        connect(arrays, counted, this, &ResourcesPanel::applyFilter);
    connect(arrays, &ArrayListModel::textsChanged, this, [this] {
        m_list->doItemsLayout();
        applyFilter();
    });
    applyFilter();
}

void ResourcesPanel::addArrayActions(const QList<QAction*>& actions)
{
    m_list->addActions(actions);
}

std::vector<OpenArray*> ResourcesPanel::listedArrays() const
{
    std::vector<OpenArray*> listed;
    for (int row = 0; OpenArray* array = m_session.arrays().at(row); ++row) {
        if (!m_list->isRowHidden(row))
            listed.push_back(array);
    }
    return listed;
}

std::vector<OpenArray*> ResourcesPanel::chosenArrays() const
{
    std::vector<OpenArray*> chosen = listedArrays();
    std::erase_if(chosen, [this](const OpenArray* array) {
        return !m_list->selectionModel()->isRowSelected(m_session.arrays().rowOf(array));
    });
    if (chosen.empty() && m_session.current() != nullptr)
        chosen.push_back(m_session.current());
    return chosen;
}

void ResourcesPanel::renameCurrent()
{
    if (m_list->isRowHidden(m_list->currentIndex().row()))
        m_filter->clear();
    m_list->setFocus();
    m_list->scrollTo(m_list->currentIndex());
    m_list->edit(m_list->currentIndex());
}

void ResourcesPanel::focusFilter()
{
    m_filter->show();
    m_filter->setFocus(Qt::ShortcutFocusReason);
    m_filter->selectAll();
    Q_EMIT sizeHintChanged();
}

QSize ResourcesPanel::sizeHint() const
{
    int rows = 0;
    for (int row = 0; row < std::min(m_session.arrays().rowCount(), kRowsInSight); ++row)
        rows += m_list->sizeHintForIndex(m_session.arrays().index(row)).height();
    const int filter = m_filter->isHidden() ? 0 : m_filter->sizeHint().height() + layout()->spacing();
    const QMargins margins = layout()->contentsMargins() + m_list->contentsMargins();
    return {308, std::max(rows, m_list->minimumHeight()) + filter + margins.top() + margins.bottom()};
}

void ResourcesPanel::applyFilter()
{
    const ArrayListModel& arrays = m_session.arrays();
    const QStringList words = asSearched(m_filter->text()).split(' ', Qt::SkipEmptyParts);
    bool isAnyShown = false;
    for (int row = 0; row < arrays.rowCount(); ++row) {
        const QModelIndex index = arrays.index(row);
        const auto isFound = [&](const QString& word) {
            return asSearched(index.data().toString() + ' ' + index.data(ArrayListModel::kDetailRole).toString())
                .contains(word);
        };
        const bool passes = std::ranges::all_of(words, isFound);
        m_list->setRowHidden(row, !passes);
        isAnyShown = isAnyShown || passes;
    }
    m_empty->setText(arrays.rowCount() == 0 ? tr("No array is open.") : tr("No array matches the filter."));
    m_empty->setVisible(!isAnyShown);
    m_filter->setVisible(arrays.rowCount() > kRowsInSight || !m_filter->text().isEmpty() || m_filter->hasFocus());
    Q_EMIT sizeHintChanged();
}

} // namespace tb::ui
