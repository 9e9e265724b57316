#include "ui/widgets/Grid.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>

namespace tb::ui {

Grid::Grid(const char* objectName, const QString& accessibleName)
{
    named(this, objectName, accessibleName);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    setWordWrap(false);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    addCopyAction(this);
}

void Grid::start(const QStringList& columnTitles, const QStringList& rowTitles)
{
    setRowCount(0);
    setColumnCount(static_cast<int>(columnTitles.size()));
    setRowCount(static_cast<int>(rowTitles.size()));
    setHorizontalHeaderLabels(columnTitles);
    setVerticalHeaderLabels(rowTitles);
    verticalHeader()->setVisible(!rowTitles.isEmpty());
}

QTableWidgetItem* Grid::put(int row, int column, const QString& text, const QString& toolTip, const QColor& tint)
{
    setRowCount(std::max(rowCount(), row + 1));
    auto* item = new QTableWidgetItem(text);
    item->setTextAlignment(Qt::AlignCenter);
    if (!toolTip.isEmpty())
        item->setToolTip(asPlainTooltip(toolTip));
    if (tint.isValid())
        item->setBackground(tint);
    setItem(row, column, item);
    return item;
}

QPixmap Grid::picture() const
{
    QTableView whole;
    whole.setModel(model());
    whole.setFrameShape(NoFrame);
    whole.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    whole.setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    whole.verticalHeader()->setHidden(verticalHeader()->isHidden());
    whole.verticalHeader()->setDefaultSectionSize(verticalHeader()->defaultSectionSize());
    for (int column = 0; column < columnCount(); ++column)
        whole.setColumnWidth(column, columnWidth(column));
    whole.resize(viewport()->x() + horizontalHeader()->length(), viewport()->y() + verticalHeader()->length());
    return whole.grab();
}

void Grid::addRow(const QStringList& cells)
{
    for (int column = 0, row = rowCount(); column < cells.size(); ++column)
        put(row, column, cells[column]);
}

} // namespace tb::ui
