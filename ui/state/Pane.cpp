#include "ui/state/Pane.h"

#include "engine/jobs/ViewJobs.h"
#include "view/FetchPlace.h"

namespace tb::ui {
namespace {

std::optional<Slicing> slicingOf(const OpenArray& array)
{
    return array.slice() ? std::optional(array.slice()->slicing) : std::nullopt;
}

} // namespace

Pane::Pane(Engine& engine, OpenArray& array, const ViewSettings& view)
    : m_engine(engine), m_array(array), m_view(view), m_sampledLevel(view.throughSampler ? view.level : 0),
      m_slicing(slicingOf(array)), m_sourceSwitches(array.state().sourceSwitches)
{
    connect(&array, &OpenArray::redefined, this, &Pane::fitToArray);
    connect(&array, &OpenArray::contentsChanged, this, &Pane::noteContentsChanged);
    connect(&array, &OpenArray::settled, this, [this] {
        if (!awaitsRange())
            refreshAutoRange();
    });
    connect(&array, &OpenArray::settled, this, &Pane::refreshImageRanges);
}

void Pane::keepFetchInView(const ViewSettings& before)
{
    const bool showsOther = m_view.mode != before.mode || m_view.level != before.level ||
                            m_view.layer != before.layer || m_view.face != before.face;
    if (showsOther && m_view.point == before.point)
        moveFetchToShownImage(descriptor(), m_view);
    // Through the sampler it is the call that chooses a level, so choosing one changes the call.
    if (m_view.throughSampler && std::exchange(m_sampledLevel, m_view.level) != m_view.level) {
        FetchCall& call = m_view.sampling.method.call;
        call = call == FetchCall::Surface ? call : FetchCall::Lod;
        m_view.point.lod = static_cast<float>(m_view.level);
    }
}

void Pane::setView(const ViewSettings& view)
{
    const ViewSettings before = std::exchange(m_view, withSpacing(descriptor(), tags(), fittedTo(descriptor(), view)));
    keepFetchInView(before);
    const bool hasOtherPercentiles = m_view.percentiles != before.percentiles;
    if (m_view.autoRange != before.autoRange || m_view.rangeHolds != before.rangeHolds || hasOtherPercentiles) {
        m_heldFor.reset();
        refreshAutoRange();
    }
    if (m_view.rangesEachImage != before.rangesEachImage || hasOtherPercentiles) {
        m_view.imageRanges = nullptr;
        refreshImageRanges();
    }
    if (before != m_view) {
        keepMarkersInView(before);
        Q_EMIT viewChanged();
    }
}

void Pane::changeView(const std::function<void(ViewSettings&)>& change)
{
    ViewSettings view = m_view;
    change(view);
    setView(view);
}

Region Pane::shownRegion() const
{
    return wholeImages(descriptor(), m_view.level, shownImage(descriptor(), m_view));
}

void Pane::keepMarkersInView(const ViewSettings& before)
{
    const Region image = shownRegion();
    if (image.level == before.level && image.z == shownImage(descriptor(), before))
        return;
    if (m_pin) {
        const auto scaled = [&](int place, size_t length) {
            return std::min((static_cast<size_t>(place) << m_pin->level) >> image.level, length - 1);
        };
        m_pin = {image.level, forKernels({scaled(m_pin->place.x, image.size.width),
                                          scaled(m_pin->place.y, image.size.height), image.z})};
    }
    if (m_selection && m_selection->level != image.level)
        m_selection.reset();
    else if (m_selection && m_selection->size.depth == 1)
        m_selection->z = image.z;
    Q_EMIT markersChanged();
}

void Pane::setPin(const std::optional<PickedTexel>& pin)
{
    if (pin)
        changeView([&](ViewSettings& view) { chooseImageOf(descriptor(), *pin, view); });
    m_pinnedElement.reset();
    if (std::exchange(m_pin, pin) != pin)
        Q_EMIT markersChanged();
}

void Pane::setSelection(const std::optional<Region>& selection)
{
    if (selection && viewModeRow(m_view.mode).subject != ViewSubject::ThreeSlices)
        changeView([&](ViewSettings& view) {
            chooseImageOf(descriptor(), {selection->level, forKernels({selection->x, selection->y, selection->z})},
                          view);
        });
    if (std::exchange(m_selection, selection) != selection)
        Q_EMIT markersChanged();
}

void Pane::setSeams(std::optional<SeamReport> seams)
{
    m_seams = std::move(seams);
    Q_EMIT markersChanged();
}

void Pane::setFetch(std::optional<FetchExplanation> fetch)
{
    m_fetch = std::move(fetch);
    Q_EMIT markersChanged();
}

void Pane::fitToArray(const Descriptor& old)
{
    if (old.levelExtent(0) != descriptor().levelExtent(0) || old.levelCount() != descriptor().levelCount()) {
        m_pin.reset();
        m_selection.reset();
    }
    m_view.fit = m_view.fit || old.size() != descriptor().size();
    if (old.shape() != descriptor().shape())
        m_view.mode = defaultView(descriptor()).mode;
    if (typeRange(old.format) != typeRange(descriptor().format)) {
        m_view.autoRange = m_view.autoRange || texel::isInteger(old.format.encoding()) ||
                           texel::isInteger(descriptor().format.encoding());
        m_view.range.reset();
        m_array.setThumbnailRange({});
    }
    if (m_array.slice() && old.format.channels() != descriptor().format.channels())
        m_view.channels =
            descriptor().format.channels() == 4 && tags().alpha == Alpha::None ? 7 : ViewSettings().channels;
    if (old.size() != descriptor().size())
        m_view.imageRanges = nullptr;
    m_view = withSpacing(descriptor(), tags(), m_view);
    m_seams.reset();
    m_fetch.reset();
    const ViewSettings before =
        std::exchange(m_view, fittedTo(descriptor(), withSamplingFor(descriptor(), old, m_view)));
    // The fetch may have started afresh, in the image and level that a new view shows.
    if (m_view.point != before.point) {
        moveFetchToShownImage(descriptor(), m_view);
        m_sampledLevel = 0;
        keepFetchInView(m_view);
    }
}

void Pane::noteContentsChanged()
{
    m_seams.reset();
    const bool isOtherVersion =
        std::exchange(m_sourceSwitches, m_array.state().sourceSwitches) != m_array.state().sourceSwitches;
    if ((std::exchange(m_slicing, slicingOf(m_array)) != m_slicing || isOtherVersion) && m_array.isIdle())
        refreshAutoRange(true);
}

void Pane::refreshAutoRange(bool isAwaited)
{
    const std::optional<SliceInfo>& slice = m_array.slice();
    const auto heldFor = m_view.rangeHolds && slice
                             ? std::optional(std::pair(m_array.state().edits, slice->slicing.part))
                             : std::nullopt;
    if (!m_view.autoRange || (heldFor && heldFor == m_heldFor))
        return;
    m_awaitedRanges += isAwaited ? 1 : 0;
    const auto adopt = [this, heldFor, isAwaited](const Result<std::optional<ValueRange>>& range) {
        m_awaitedRanges -= isAwaited ? 1 : 0;
        const std::optional<ValueRange> before = m_view.range;
        if (range && m_view.autoRange) {
            m_heldFor = heldFor;
            changeView([&](ViewSettings& view) { view.range = *range; });
            m_array.setThumbnailRange(*range);
        }
        if (isAwaited && m_view.range == before)
            Q_EMIT viewChanged();
    };
    m_engine.run(m_array.target(), FindAutoRange{m_view}, {}, this, adopt);
}

void Pane::refreshImageRanges()
{
    if (!m_view.rangesEachImage)
        return;
    m_engine.run(m_array.target(), FindImageRanges{m_view}, {}, this, [this](const auto& ranges) {
        if (ranges && m_view.rangesEachImage && (*ranges)->size() == descriptor().levelExtent(0).depth)
            changeView([&](ViewSettings& view) { view.imageRanges = *ranges; });
    });
}

} // namespace tb::ui
