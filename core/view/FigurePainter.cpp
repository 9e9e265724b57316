#include "view/FigurePainter.h"

#include "base/Checked.h"
#include "view/AnnotationPainter.h"
#include "view/OffscreenPainting.h"

#include <QImage>
#include <QPainter>

#include <cmath>

namespace tb {
namespace {

void paintFigureText(QPainter& painter, const Figure::Text& text)
{
    QRectF box(QPointF(text.box.left, text.box.top), QPointF(text.box.right, text.box.bottom));
    painter.save();
    if (text.align == Figure::Text::Upward) {
        painter.translate(box.bottomLeft());
        painter.rotate(-90);
        box = {0, 0, box.height(), box.width()};
    }
    QFont font = offscreenFont(static_cast<int>(std::lround(text.size)));
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    painter.setFont(font);
    const QString line = QString::fromStdString(text.text).simplified();
    painter.drawText(box,
                     Qt::AlignVCenter | Qt::TextDontClip | Qt::TextSingleLine |
                         (text.align == Figure::Text::Left ? Qt::AlignLeft : Qt::AlignHCenter),
                     QFontMetricsF(font).elidedText(line, Qt::ElideMiddle, box.width()));
    painter.restore();
}

void paintFigureCell(QPainter& painter, const Figure::Cell& cell, const DrawnView& drawn, bool hasLabels)
{
    const Frame& frame = drawn.frame;
    const double ratio = cell.composition.pixelRatio;
    painter.save();
    painter.translate(cell.area.left, cell.area.top);
    painter.setClipRect(0, 0, frame.width, frame.height);
    painter.drawImage(
        0, 0, QImage(reinterpret_cast<const uchar*>(frame.pixels()), frame.width, frame.height, QImage::Format_RGB32));
    painter.scale(ratio, ratio);
    painter.setFont(offscreenFont());
    paintAnnotations(painter, hasLabels ? drawn.annotations : withoutLabels(drawn.annotations, cell.composition),
                     ratio);
    painter.restore();
}

} // namespace

Annotations withoutLabels(Annotations annotations, const Composition& composition)
{
    annotations.labels.clear();
    return composition.plot ? annotations : Annotations();
}

Result<Frame> paintFigure(const Figure& figure, std::span<const DrawnView> drawn)
{
    const std::shared_ptr<void> text = TB_TRY(attempting("draw the figure", startText()));
    const size_t bytes = checkedProduct(checkedProduct(figure.width, figure.height), sizeof(texel::Pixel));
    const auto memory = std::make_shared<HostBuffer>(TB_TRY(HostBuffer::allocate(bytes)));
    QImage image(reinterpret_cast<uchar*>(memory->data()), figure.width, figure.height, QImage::Format_RGB32);
    image.fill(figure.background);
    QPainter painter(&image);
    paintAnnotations(painter, {.swatches = figure.swatches}, 1);
    for (size_t index = 0; index < figure.cells.size(); ++index)
        paintFigureCell(painter, figure.cells[index], drawn[index], figure.hasLabels);
    painter.setPen(QColor::fromRgba(figure.ink));
    for (const Figure::Text& each : figure.texts)
        paintFigureText(painter, each);
    return Frame{figure.width, figure.height, memory};
}

} // namespace tb
