#include "view/FigureFraming.h"

#include "view/Sheet.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

ScreenRect partInSight(const ViewSettings& view, const Viewport& viewport)
{
    const double across = viewport.width / view.zoom / 2;
    const double down = viewport.height / view.zoom / 2;
    return {view.centerX - across, view.centerY - down, view.centerX + across, view.centerY + down};
}

} // namespace

Framing::Framing(const FigurePane& pane)
    : m_contents(pane.contents), m_seenIn(pane.seenIn), m_part{0, 0, 1.0 * m_seenIn.width, 1.0 * m_seenIn.height}
{
    ViewSettings& view = m_contents.view;
    const ViewModeRow& mode = viewModeRow(view.mode);
    // One image's own range can have a color bar.
    if (const size_t image = shownImage(m_contents.descriptor, view);
        view.rangesEachImage && view.imageRanges && mode.subject == ViewSubject::OneImage && !view.throughSampler &&
        view.imageRanges->size() == m_contents.descriptor.levelExtent(view.level).depth) {
        view.range = (*view.imageRanges)[image];
        view.rangesEachImage = false;
    }
    // Unless it is magnified, a volume stays within a circle.
    if (isVolumeRendering(view.mode) && view.fieldOfViewDegrees >= ViewSettings().fieldOfViewDegrees)
        m_part = {0, 0, 1, 1};
    if (mode.layOut == nullptr || mode.isPlot)
        return;

    const ScreenPoint size = sizeOfSheet(mode.layOut(m_contents.descriptor, view));
    const ScreenRect sheet{0, 0, size.x, size.y};
    m_seenZoom = view.fit ? 0 : view.zoom;
    // A sampler also shows what lies beyond the array.
    if (view.throughSampler) {
        m_part = partInSight(tb::compose(m_contents, m_seenIn).view, m_seenIn);
        return;
    }
    const ScreenRect seen = view.fit ? sheet : partInSight(view, m_seenIn);
    m_part = {std::max(seen.left, sheet.left), std::max(seen.top, sheet.top), std::min(seen.right, sheet.right),
              std::min(seen.bottom, sheet.bottom)};
    if (m_part.left >= m_part.right || m_part.top >= m_part.bottom)
        m_part = seen.left < seen.right && seen.top < seen.bottom ? seen : sheet;
}

bool Framing::isRectangle() const
{
    const ViewModeRow& mode = viewModeRow(m_contents.view.mode);
    return mode.layOut == nullptr || mode.subject == ViewSubject::OneImage ||
           mode.layOut(m_contents.descriptor, m_contents.view).size() == 1;
}

double Framing::shareAt(double seenShare) const
{
    const ViewModeRow& mode = viewModeRow(m_contents.view.mode);
    if (mode.isPlot)
        return seenShare;
    if (mode.layOut == nullptr)
        return std::clamp(0.5 + (seenShare - 0.5) * m_seenIn.width / m_seenIn.height / aspect(), 0.0, 1.0);
    const ScreenRect seen = partInSight(tb::compose(m_contents, m_seenIn).view, m_seenIn);
    return std::clamp((std::lerp(seen.left, seen.right, seenShare) - m_part.left) / (m_part.right - m_part.left), 0.0,
                      1.0);
}

void Framing::showSamePartOfPlot(const Viewport& viewport, PaneContents& contents) const
{
    const ScreenRect seen = tb::compose(contents, m_seenIn).plot.value_or(m_part);
    const ScreenRect now = tb::compose(contents, viewport).plot.value_or(m_part);
    ViewSettings& view = contents.view;
    const double left = view.centerX + (seen.left - m_seenIn.width / 2.0) / view.zoom;
    view.zoom *= (now.right - now.left) / (seen.right - seen.left);
    view.centerX = left - (now.left - viewport.width / 2.0) / view.zoom;
}

Composition Framing::compose(double height, double unit, texel::Pixel paper) const
{
    PaneContents contents = m_contents;
    ViewSettings& view = contents.view;
    const ViewModeRow& mode = viewModeRow(view.mode);
    // Rounding down leaves no seam of the background.
    const auto pixels = [](double length) { return std::max(static_cast<int>(length + 1e-6), 1); };
    // The inks of plots, and the glow of volumes, are made for a dark ground.
    Viewport viewport{.width = pixels(height * aspect()),
                      .height = pixels(height),
                      .pixelRatio = unit,
                      .background = mode.isPlot || isVolumeRendering(view.mode) ? kDarkPaper : paper,
                      .hasLegend = false};
    // The axes in the corner of a small pane would hide much of it.
    if (hasCamera(view.mode))
        viewport.pixelRatio = std::clamp(height / 700, 0.6 * unit, unit);
    if (mode.isPlot && !view.fit) {
        showSamePartOfPlot(viewport, contents);
    } else if (mode.layOut != nullptr && !mode.isPlot) {
        view.fit = false;
        view.zoom = height / (m_part.bottom - m_part.top);
        view.centerX = (m_part.left + m_part.right) / 2;
        view.centerY = (m_part.top + m_part.bottom) / 2;
        // Texels that had room for their numbers keep them, as long as those can be read.
        if (m_seenZoom > 0)
            viewport.pixelRatio = std::clamp(m_seenIn.pixelRatio * view.zoom / m_seenZoom, 0.6 * unit, unit);
    }
    return tb::compose(contents, viewport);
}

} // namespace tb
