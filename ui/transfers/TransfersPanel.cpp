#include "ui/transfers/TransfersPanel.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/TableText.h"

#include <QAction>
#include <QHeaderView>
#include <QPainter>
#include <QTimer>

namespace tb::ui {

TransfersPanel::TransfersPanel(TransferModel& transfers)
{
    named(this, "transfers", tr("Transfers"));
    setModel(&transfers);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    const QStringList widest{tr("Array to array"), "1000 MiB",           "1000 ms", "1000.00",
                             tr("on the device"),  tr("cpu (host copy)")};
    for (int column = 0; column < widest.size(); ++column)
        header()->resizeSection(column, fontMetrics().horizontalAdvance(widest[column]) + 20);
    addCopyAction(this);
    auto* clear = new QAction(tr("Clear"), this);
    connect(clear, &QAction::triggered, &transfers, &TransferModel::clear);
    addAction(clear);

    // Scrolling lays out every row, so a burst of entries shares one scroll.
    auto* follow = new QTimer(this);
    follow->setSingleShot(true);
    connect(follow, &QTimer::timeout, this, &QTreeView::scrollToBottom);
    connect(&transfers, &TransferModel::rowsInserted, follow, [follow] { follow->start(20); });
}

void TransfersPanel::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(viewport()->rect(), Qt::AlignCenter,
                     tr("Each upload, readback and copy is listed here with its time."));
}

} // namespace tb::ui
