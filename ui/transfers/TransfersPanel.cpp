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
    setTextElideMode(Qt::ElideMiddle);
    header()->setStretchLastSection(false);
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

void TransfersPanel::showEvent(QShowEvent* event)
{
    QTreeView::showEvent(event);
    // Its dock gives it a height only afterwards.
    QTimer::singleShot(0, this, &QTreeView::scrollToBottom);
}

/// The columns of figures keep their widths, and those of words share the rest.
void TransfersPanel::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    int rest = viewport()->width();
    for (const auto& [column, widest] : {std::pair(TransferModel::DirectionColumn, tr("Peer to peer")),
                                         {TransferModel::BytesColumn, "1000 MiB"},
                                         {TransferModel::TimeColumn, "1000 ms"},
                                         {TransferModel::RateColumn, "100.00"},
                                         {TransferModel::PathColumn, "cuda:0, pageable"}}) {
        setColumnWidth(column, fontMetrics().horizontalAdvance(widest) + 10);
        rest -= columnWidth(column);
    }
    rest = std::max(rest, fontMetrics().averageCharWidth() * 50);
    setColumnWidth(TransferModel::PlaceColumn, rest * 38 / 100);
    setColumnWidth(TransferModel::TexelsColumn, rest * 31 / 100);
    setColumnWidth(TransferModel::ArrayColumn, rest * 31 / 100);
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
