#include "ui/common/Navigator.h"

#include "ui/state/Frames.h"
#include "view/Drawing.h"

#include <cmath>

namespace tb::ui {

Composition Navigator::composed(const ViewSettings& view) const
{
    const Pane& pane = *m_pane();
    return compose(pane.descriptor(), pane.tags(), view, canvasViewport(m_widget.size(), m_widget.devicePixelRatioF()));
}

void Navigator::zoomBy(double factor, QPointF anchor) const
{
    Pane* pane = m_pane();
    if (pane == nullptr)
        return;
    ViewSettings view = pane->view();
    if (hasCamera(view.mode)) {
        view.fieldOfViewDegrees = std::clamp(view.fieldOfViewDegrees / factor, 0.5, 130.0);
        return pane->setView(view);
    }
    view.fit = true;
    const double fitting = composed(view).view.zoom;
    view = composed(pane->view()).view;
    // Through a sampler, the 256 steps between two texels are worth seeing.
    const double closest = view.throughSampler ? 16384 : 1024;
    const double zoom = std::clamp(view.zoom * factor, std::min({fitting / 4, 1.0, view.zoom}),
                                   std::max({closest, fitting, view.zoom}));
    const QPointF fromCenter = (anchor - QRectF(m_widget.rect()).center()) * m_widget.devicePixelRatioF();
    view.centerX += fromCenter.x() * (1 / view.zoom - 1 / zoom);
    view.centerY += fromCenter.y() * (1 / view.zoom - 1 / zoom);
    view.zoom = zoom;
    view.fit = false;
    pane->setView(view);
}

void Navigator::zoomToActualSize() const
{
    const Pane* pane = m_pane();
    if (pane != nullptr && !hasCamera(pane->view().mode))
        zoomBy(std::exp2(-static_cast<double>(pane->view().level)) / composed(pane->view()).view.zoom,
               QRectF(m_widget.rect()).center());
}

void Navigator::dragBy(QPointF distance) const
{
    Pane* pane = m_pane();
    if (pane == nullptr)
        return;
    ViewSettings view = composed(pane->view()).view;
    if (hasCamera(view.mode)) {
        // Either way the picture follows the hand: the far wall of a cube, and the near side of a volume.
        const double degreesPerPixel =
            (viewModeRow(view.mode).drag == ViewDrag::LookAround ? view.fieldOfViewDegrees : -180) /
            std::min(m_widget.width(), m_widget.height());
        view.yawDegrees = std::remainder(view.yawDegrees - distance.x() * degreesPerPixel, 360);
        view.pitchDegrees = std::clamp(view.pitchDegrees + distance.y() * degreesPerPixel, -90.0, 90.0);
    } else {
        view.centerX -= distance.x() * m_widget.devicePixelRatioF() / view.zoom;
        view.centerY -= distance.y() * m_widget.devicePixelRatioF() / view.zoom;
        view.fit = false;
    }
    pane->setView(view);
}

void Navigator::goTo(const PickedTexel& texel) const
{
    Pane* pane = m_pane();
    if (pane == nullptr)
        return;
    ViewSettings view = centeredOn(pane->descriptor(), texel, composed(pane->view()).view);
    const double zoom = viewModeRow(view.mode).isPlot
                            ? 12
                            : zoomForNumbers(pane->descriptor().format, texel.level, m_widget.devicePixelRatioF());
    view.zoom = std::max(view.zoom, zoom);
    pane->setView(view);
    pane->setPin(texel);
}

void Navigator::goToElement(const Index& index) const
{
    Pane* pane = m_pane();
    if (pane == nullptr || !pane->array().slice() || pane->array().slice()->tensor.shape.size() != index.size())
        return;
    m_session.player().setPlaying(false);
    pane->array().reslice(pane->array().slice()->showing(index).first, [this, pane, index] {
        if (m_pane() != pane || !pane->array().slice())
            return;
        const Region texel = pane->array().slice()->showing(index).second;
        goTo({0, forKernels({texel.x, texel.y, texel.z})});
        pane->setPinnedElement(index);
    });
}

void Navigator::goToWorst(const WorstValue& worst) const
{
    if (worst.index)
        goToElement(*worst.index);
    else
        goTo({worst.level, worst.place});
}

void Navigator::reveal(const PickedTexel& texel) const
{
    Pane* pane = m_pane();
    if (pane == nullptr)
        return;
    pane->setPin(texel);
    if (const Composition now = composed(pane->view()); !now.locate(texel))
        pane->setView(centeredOn(pane->descriptor(), texel, now.view));
}

void Navigator::nudgePin(int across, int down) const
{
    const Pane* pane = m_pane();
    if (pane == nullptr || !pane->pin())
        return;
    const auto [level, from] = *pane->pin();
    const texel::Int3 size = forKernels(pane->descriptor().levelExtent(level));
    texel::Int3 to{std::clamp(from.x + across, 0, size.x - 1), std::clamp(from.y + down, 0, size.y - 1), from.z};
    if (isCube(pane->descriptor().shape())) {
        const int face = from.z % texel::kCubeFaces;
        to = texel::acrossCubeEdge(face, from.x + across, from.y + down, size.x);
        to.z += from.z - face;
    }
    reveal({level, to});
}

} // namespace tb::ui
