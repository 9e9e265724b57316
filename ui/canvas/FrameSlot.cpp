#include "ui/canvas/FrameSlot.h"

#include "ui/canvas/Overlay.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

#include "base/Parallel.h"
#include <QPainter>
#include <QtMath>

namespace tb::ui {

Viewport canvasViewport(QSize size, double pixelRatio)
{
    return {qCeil(size.width() * pixelRatio), qCeil(size.height() * pixelRatio), pixelRatio, qRound(10 * pixelRatio),
            canvasColor().rgb()};
}

void FrameSlot::request(const Showing& showing, QSize size, double pixelRatio)
{
    if (!isVolumeRendering(showing.view.mode) || !showing.worker->info().computesOnHost())
        return draw(showing, size, pixelRatio, pixelRatio);
    // The CPU device traces a coarse picture first, and a finer one if the view has stayed as it is.
    const Extent level = showing.texture.descriptor().levelExtent(showing.view.level);
    const double stepsPerPixel =
        0.4 * static_cast<double>(std::clamp<size_t>(std::max({level.width, level.height, level.depth}), 16, 1024));
    const auto ratioFor = [&](double steps) {
        return std::min(pixelRatio, std::sqrt(steps / stepsPerPixel / size.width() / size.height()));
    };
    const auto cores = static_cast<double>(hardwareThreads());
    draw(showing, size, ratioFor(2e6 * cores), ratioFor(2e7 * cores));
}

void FrameSlot::draw(const Showing& showing, QSize size, double pixelRatio, double finerRatio)
{
    const int serial = ++m_askedSerial;
    const Composition composition =
        compose(showing.texture.descriptor(), showing.texture.tags, showing.view, canvasViewport(size, pixelRatio));
    m_jobs.request(
        *showing.worker, this, this,
        [texture = showing.texture, composition](Device& device) { return drawView(texture, composition, device); },
        [=, this](const Result<DrawnView>& drawn) {
            if (serial < m_shownSerial)
                return;
            m_shownSerial = serial;
            m_shown = composition;
            m_shown.annotations = drawn ? drawn->annotations : Annotations();
            m_image = drawn ? toImage(drawn->frame) : QImage();
            m_failure = drawn ? QString() : toQt(drawn.error().message());
            m_seconds = drawn ? drawn->frame.seconds : 0;
            if (isSettled() && finerRatio > pixelRatio)
                draw(showing, size, finerRatio, finerRatio);
            Q_EMIT arrived();
        });
}

void FrameSlot::clear()
{
    m_shownSerial = ++m_askedSerial;
    m_shown = {};
    m_image = {};
    m_failure.clear();
}

void FrameSlot::paint(QPainter& painter, const QRect& area) const
{
    // The ratio is not given to the image, because that would copy its pixels.
    const QRectF target(QPointF(), QSizeF(m_image.size()) / m_shown.pixelRatio);
    if (!target.contains(area))
        painter.fillRect(area, canvasColor());
    painter.setRenderHint(QPainter::SmoothPixmapTransform, isVolumeRendering(m_shown.view.mode));
    painter.drawImage(target, m_image);
    painter.setPen(Qt::white);
    painter.drawText(area.adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, m_failure);
    paintAnnotations(painter, m_shown.annotations, m_shown.pixelRatio);
}

} // namespace tb::ui
