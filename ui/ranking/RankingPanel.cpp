#include "ui/ranking/RankingPanel.h"

#include "ui/common/Navigator.h"
#include "ui/common/Saving.h"
#include "ui/ranking/RankingModel.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTableView>

#include <algorithm>

namespace tb::ui {

RankingPanel::RankingPanel(Session& session, const Navigator& navigator)
    : m_session(session), m_navigator(navigator), m_model(new RankingModel(session, this)),
      m_references(named(new QComboBox, "rankingReference", tr("Reference"))),
      m_scopes(named(new QComboBox, "rankingScope", tr("Part that is compared"))),
      m_hint(new ElidedLabel("rankingHint")),
      m_table(named(new QTableView, "rankingTable", tr("Arrays against the reference"))),
      m_copy(new QAction(tr("Copy as CSV"), this)), m_save(new QAction(tr("Save as CSV…"), this)),
      m_goToWorst(new QAction(tr("Go to the Worst Texel"), this))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(makeBar());
    layout->addWidget(m_table, 1);
    setUpTable();

    connect(m_copy, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(toQt(m_model->asCsv())); });
    connect(m_save, &QAction::triggered, this, &RankingPanel::saveCsv);
    connect(m_goToWorst, &QAction::triggered, this, [this] { goToWorst(m_table->currentIndex().row()); });

    connect(&session.comparisons(), &Comparisons::partnersChanged, this, &RankingPanel::followReference);
    connect(&session.comparisons(), &Comparisons::changed, this, &RankingPanel::refreshSoon);
    connect(&session, &Session::currentChanged, this, &RankingPanel::refreshSoon);
    connect(&session.arrays(), &ArrayListModel::textsChanged, this, &RankingPanel::refreshSoon);
    for (const auto changed : {&ArrayListModel::rowsInserted, &ArrayListModel::rowsRemoved})
        connect(&session.arrays(), changed, this, &RankingPanel::refreshSoon);
}

QWidget* RankingPanel::makeBar()
{
    m_references->setPlaceholderText(tr("Choose…"));
    m_references->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_references->setMinimumContentsLength(18);
    connect(m_references, &QComboBox::activated, this, [this] {
        OpenArray* chosen = m_session.arrays().at(m_references->currentIndex());
        if (chosen != m_session.comparisons().reference())
            m_session.comparisons().setReference(chosen);
    });
    addChoice(m_scopes, tr("Whole arrays"), CompareScope::Whole);
    addChoice(m_scopes, tr("Shown image"), CompareScope::Image);
    addChoice(m_scopes, tr("Selection"), CompareScope::Selection);
    connect(m_scopes, &QComboBox::activated, this, [this] {
        m_session.comparisons().setScope(choiceOf<CompareScope>(m_scopes).value_or(CompareScope::Whole));
    });
    const auto buttonFor = [](QAction* action, const char* name) {
        auto* button = named(new QToolButton, name, action->text());
        button->setDefaultAction(action);
        return button;
    };
    QWidget* bar = row({new QLabel(tr("Against")), m_references, new QLabel(tr("over")), m_scopes, m_hint,
                        buttonFor(m_copy, "rankingCopy"), buttonFor(m_save, "rankingSave")});
    static_cast<QBoxLayout*>(bar->layout())->setStretchFactor(m_hint, 1);
    return bar;
}

void RankingPanel::setUpTable()
{
    m_table->setModel(m_model);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setWordWrap(false);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setSortIndicator(RankingModel::Rmse, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);
    m_table->resizeColumnsToContents();
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->addActions({m_goToWorst, m_copy, m_save});
    m_copy->setShortcut(QKeySequence::Copy);
    m_goToWorst->setShortcuts({Qt::Key_Return, Qt::Key_Enter});
    for (QAction* action : {m_copy, m_goToWorst})
        action->setShortcutContext(Qt::WidgetShortcut);
    setFocusProxy(m_table);

    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& now) {
        if (!m_isUpdating && !now.isEmpty())
            showArray(now.front().top());
    });
    connect(m_model, &RankingModel::layoutChanged, this, &RankingPanel::spanReasons);
    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == RankingModel::Worst)
            goToWorst(index.row());
    });
}

void RankingPanel::setActive(bool isActive)
{
    m_isActive = isActive;
    refreshSoon();
}

QSize RankingPanel::sizeHint() const
{
    const int rows = std::clamp(m_session.arrays().rowCount() - 1, 3, 8);
    const int table = m_table->horizontalHeader()->sizeHint().height() + 2 * m_table->frameWidth() +
                      rows * m_table->verticalHeader()->defaultSectionSize();
    return QWidget::sizeHint() + QSize(0, table - m_table->sizeHint().height());
}

void RankingPanel::followReference()
{
    const OpenArray* reference = m_session.comparisons().reference();
    const std::optional<ArrayId> id = reference != nullptr ? std::optional(reference->id()) : std::nullopt;
    if (std::exchange(m_reference, id) != id)
        Q_EMIT referenceChanged(id.has_value(), id && m_session.arrays().rowCount() >= 3);
}

void RankingPanel::refreshSoon()
{
    if (m_isActive && !std::exchange(m_isRefreshDue, true))
        QMetaObject::invokeMethod(this, &RankingPanel::refresh, Qt::QueuedConnection);
}

void RankingPanel::refresh()
{
    m_isRefreshDue = false;
    if (!m_isActive)
        return;
    const QScopedValueRollback updating(m_isUpdating, true);
    const Comparisons& comparisons = m_session.comparisons();
    m_model->refresh();
    fillReferences();
    spanReasons();
    fitColumns();
    selectCurrentArray();
    selectChoice(m_scopes, comparisons.scope());
    m_scopes->setEnabled(comparisons.reference() != nullptr);
    for (QAction* action : {m_copy, m_save})
        action->setEnabled(m_model->rowCount() > 0 && m_model->isComplete());
    m_goToWorst->setEnabled(m_model->worstAt(m_model->rowOf(m_session.current())).has_value());

    const std::optional<Region>& region = comparisons.region();
    if (m_session.arrays().rowCount() < 2)
        m_hint->setText(tr("Open a reference and the arrays to rank against it."));
    else if (comparisons.reference() == nullptr)
        m_hint->setText(tr("Choose the array that the others are ranked against."));
    else if (comparisons.scope() != CompareScope::Selection)
        m_hint->clear();
    else if (region)
        m_hint->setText(tr("%1x%2 texels at %3, %4")
                            .arg(region->size.width)
                            .arg(region->size.height)
                            .arg(region->x)
                            .arg(region->y));
    else
        m_hint->setText(tr("Nothing is selected, so these are of the whole arrays."));
}

void RankingPanel::fillReferences()
{
    const ArrayListModel& arrays = m_session.arrays();
    QStringList names;
    for (int listed = 0; listed < arrays.rowCount(); ++listed)
        names << arrays.at(listed)->name();
    QStringList shown;
    for (int item = 0; item < m_references->count(); ++item)
        shown << m_references->itemText(item);
    // An open list stays as it is while figures arrive.
    if (names != shown) {
        m_references->clear();
        m_references->addItems(names);
    }
    m_references->setCurrentIndex(arrays.rowOf(m_session.comparisons().reference()));
}

/// Columns only grow, so that they do not tremble while figures come and go.
void RankingPanel::fitColumns()
{
    const int digit = fontMetrics().horizontalAdvance('0');
    for (int line = 0; line < m_model->rowCount(); ++line) {
        for (int column = 0; column < (m_model->hasFigures(line) ? RankingModel::Remark : 1); ++column) {
            const int needed = std::min(m_table->sizeHintForIndex(m_model->index(line, column)).width(), 32 * digit);
            m_table->setColumnWidth(column, std::max(m_table->columnWidth(column), needed + digit));
        }
    }
}

void RankingPanel::spanReasons()
{
    m_table->clearSpans();
    for (int line = 0; line < m_model->rowCount(); ++line) {
        if (!m_model->hasFigures(line))
            m_table->setSpan(line, RankingModel::MaxError, 1, RankingModel::ColumnCount - RankingModel::MaxError);
    }
}

void RankingPanel::selectCurrentArray()
{
    const int current = m_model->rowOf(m_session.current());
    if (current < 0)
        m_table->selectionModel()->clear();
    else if (!m_table->selectionModel()->isRowSelected(current))
        m_table->selectRow(current);
}

void RankingPanel::showArray(int row)
{
    if (OpenArray* array = m_model->arrayAt(row); array != nullptr && array != m_session.current())
        m_session.panes().stepTo(*array);
}

void RankingPanel::goToWorst(int row)
{
    const std::optional<WorstValue> worst = m_model->worstAt(row);
    if (!worst || m_model->arrayAt(row) == nullptr)
        return;
    showArray(row);
    m_navigator.goToWorst(*worst);
}

void RankingPanel::saveCsv()
{
    saveAs(window(), tr("Save the Ranking"), "ranking.csv", tr("CSV files (*.csv)"), m_model->asCsv(),
           std::bind_front(&Session::tellOfSaving, &m_session));
}

} // namespace tb::ui
