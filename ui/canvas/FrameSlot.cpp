#include "ui/canvas/FrameSlot.h"

#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

#include "base/Parallel.h"
#include "engine/jobs/ViewJobs.h"
#include "ui/state/Frames.h"
#include "view/AnnotationPainter.h"
#include <QPainter>
#include <QtMath>

namespace tb::ui {

FrameSlot::FrameSlot(Engine& engine) : m_engine(engine)
{
    m_lingering.setSingleShot(true);
    connect(&m_lingering, &QTimer::timeout, this, [this] {
        m_image = {};
        Q_EMIT arrived();
    });
}

void FrameSlot::request(const ShownContents& shown, QSize size, double pixelRatio)
{
    const PaneContents& contents = shown.contents;
    const auto composed = [&](double ratio) { return compose(contents, canvasViewport(size, ratio)); };
    if (!isVolumeRendering(contents.view.mode) || !shown.isOnHost)
        return draw(shown.sources, {composed(pixelRatio)});
    // The CPU device traces a coarse picture first, and a finer one if the view has stayed as it is.
    const Extent level = contents.descriptor.levelExtent(contents.view.level);
    const double stepsPerPixel =
        0.4 * static_cast<double>(std::clamp<size_t>(std::max({level.width, level.height, level.depth}), 16, 1024));
    const auto ratioFor = [&](double stepsPerCore) {
        return std::min(pixelRatio, std::sqrt(stepsPerCore * static_cast<double>(hardwareThreads()) / stepsPerPixel /
                                              size.width() / size.height()));
    };
    std::vector compositions{composed(ratioFor(2e6))};
    if (ratioFor(2e7) > ratioFor(2e6))
        compositions.push_back(composed(ratioFor(2e7)));
    draw(shown.sources, compositions);
}

void FrameSlot::draw(const JobTarget& sources, const std::vector<Composition>& compositions)
{
    const int serial = ++m_askedSerial;
    // Replies wait for this thread with their pixels, so a burst of requests is sent as its last one alone.
    QMetaObject::invokeMethod(this, [=, this] { send(serial, sources, compositions); }, Qt::QueuedConnection);
}

void FrameSlot::send(int serial, const JobTarget& sources, const std::vector<Composition>& compositions)
{
    if (serial != m_askedSerial)
        return;
    const DrawFrame request{compositions.front()};
    m_engine.peek(sources, request, this, [this, serial, sources, compositions](const Result<DrawnView>& drawn) {
        if (serial < m_shownSerial)
            return;
        m_shownSerial = serial;
        m_lingering.stop();
        m_sources = sources;
        m_shown = compositions.front();
        m_shown.annotations = drawn ? drawn->annotations : Annotations();
        m_image = drawn ? toImage(drawn->frame) : QImage();
        m_failure = drawn ? QString() : toQt(drawn.error().message());
        m_seconds = drawn ? drawn->frame.seconds : 0;
        if (isSettled() && compositions.size() > 1)
            draw(sources, {compositions.begin() + 1, compositions.end()});
        Q_EMIT arrived();
    });
}

void FrameSlot::clear()
{
    m_shownSerial = ++m_askedSerial;
    m_shown = {.pixelRatio = m_shown.pixelRatio};
    m_sources = {};
    if (!m_image.isNull() && !m_lingering.isActive())
        m_lingering.start(std::chrono::milliseconds(300));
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
