#include "PaneDriving.h"

#include "ui/canvas/PaneTitle.h"

#include <QMimeData>

namespace tb::test {

void openRamp(Workbench& bench, const QString& name, size_t side, float offset, size_t layers)
{
    std::vector<float> values(side * side * layers);
    for (size_t index = 0; index < values.size(); ++index) {
        const size_t layer = index / (side * side);
        values[index] = offset + static_cast<float>(layer * 100 + index % side);
    }
    bench.open(Descriptor::of(layers > 1 ? Shape::TwoDLayered : Shape::TwoD, {side, side}, layers, {Encoding::F32, 1}),
               values, name);
}

ui::Pane& paneAt(Workbench& bench, size_t index)
{
    return *bench.session().panes().all().at(index);
}

ui::Canvas& canvasAt(Workbench& bench, size_t index)
{
    return *bench.canvases().all().at(index);
}

QStringList paneTitles(Workbench& bench)
{
    QStringList titles;
    for (size_t index = 0; index < bench.session().panes().all().size(); ++index)
        titles << dynamic_cast<ui::PaneTitle&>(bench.find<QWidget>(QString("paneTitle%1").arg(index + 1))).title();
    return titles;
}

QPoint placeIn(const ui::Canvas& canvas, int x, int y, double within)
{
    const ScreenPoint at = pointAt(canvas.shown().layer().panels.front(),
                                   {static_cast<float>(x + within), static_cast<float>(y + within), 0});
    return {qFloor(at.x), qFloor(at.y)};
}

QColor colorIn(ui::Canvas& canvas, int x, int y)
{
    return canvas.picture().pixelColor(placeIn(canvas, x, y, 0.12));
}

void dropRow(Workbench& bench, int row, ui::Canvas& canvas, QPointF share)
{
    const ui::ArrayListModel& arrays = bench.session().arrays();
    const std::unique_ptr<QMimeData> data(arrays.mimeData({arrays.index(row)}));
    const QPointF at(share.x() * canvas.width(), share.y() * canvas.height());
    QDragEnterEvent enter(at.toPoint(), Qt::CopyAction, data.get(), Qt::LeftButton, {});
    QDropEvent dropped(at, Qt::CopyAction, data.get(), Qt::LeftButton, {});
    QCoreApplication::sendEvent(&canvas, &enter);
    QCoreApplication::sendEvent(&canvas, &dropped);
    bench.settle();
}

} // namespace tb::test
