#include "ui/batch/BatchTable.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QHeaderView>

#include <algorithm>

namespace tb::ui {
namespace {

constexpr int kBatchResultColumn = 2;

} // namespace

BatchTable::BatchTable() : QTableWidget(0, kBatchResultColumn + 1)
{
    named(this, "batchFiles", tr("The files of the batch"));
    setHorizontalHeaderLabels({tr("Input"), tr("Output"), tr("Result")});
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setVerticalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setAlternatingRowColors(true);
}

void BatchTable::showPlan(const BatchPlan& plan)
{
    m_saved = m_failed = 0;
    setRowCount(0);
    setRowCount(static_cast<int>(plan.conversions.size()));
    for (int row = 0; row < rowCount(); ++row) {
        const Conversion& conversion = plan.conversions[row];
        setItem(row, 0, new QTableWidgetItem(fromPath(conversion.input.inputs.front().filename())));
        setItem(row, 1, new QTableWidgetItem(fromPath(conversion.output.path.filename())));
    }
    for (const size_t index : plan.existing)
        setItem(static_cast<int>(index), kBatchResultColumn, new QTableWidgetItem(tr("The output exists already.")));
    const int letter = fontMetrics().averageCharWidth();
    for (int column = 0; column < kBatchResultColumn; ++column)
        setColumnWidth(column, std::clamp(sizeHintForColumn(column) + 2 * letter, 16 * letter, 32 * letter));
}

void BatchTable::showOutcome(const FileOutcome& outcome)
{
    const int row = static_cast<int>(outcome.index);
    if (row >= rowCount())
        return;
    auto* cell = new QTableWidgetItem(outcome.result ? tr("Saved. %1").arg(toQt(notesText(outcome.result->notes)))
                                                     : toQt(outcome.result.error().message()));
    cell->setToolTip(asPlainTooltip(cell->text()));
    setItem(row, kBatchResultColumn, cell);
    if (outcome.result) {
        ++m_saved;
        return;
    }
    cell->setForeground(severityColor(Severity::Error));
    verticalHeader()->moveSection(verticalHeader()->visualIndex(row), m_failed++);
    resizeRowToContents(row);
}

void BatchTable::resizeEvent(QResizeEvent* event)
{
    QTableWidget::resizeEvent(event);
    for (int place = 0; place < m_failed; ++place)
        resizeRowToContents(verticalHeader()->logicalIndex(place));
}

} // namespace tb::ui
