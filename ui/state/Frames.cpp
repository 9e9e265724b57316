#include "ui/state/Frames.h"

#include "ui/widgets/Theme.h"

#include <QtMath>

namespace tb::ui {

Viewport canvasViewport(QSize size, double pixelRatio)
{
    return {qCeil(size.width() * pixelRatio), qCeil(size.height() * pixelRatio), pixelRatio, qRound(10 * pixelRatio),
            canvasColor().rgb()};
}

QImage toImage(const Frame& frame)
{
    using Owner = std::shared_ptr<const HostBuffer>;
    return {reinterpret_cast<const uchar*>(frame.pixels()),
            frame.width,
            frame.height,
            QImage::Format_RGB32,
            [](void* owner) { delete static_cast<Owner*>(owner); },
            new Owner(frame.memory)};
}

} // namespace tb::ui
