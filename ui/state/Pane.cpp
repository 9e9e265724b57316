#include "ui/state/Pane.h"

#include "ui/state/Comparer.h"
#include "ui/state/OverlaySource.h"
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
      m_slicing(slicingOf(array)), m_sourceSwitches(array.state().sourceSwitches),
      m_ownRange(view.autoRange ? view.range : std::nullopt), m_rangeReceiver(std::make_unique<QObject>())
{
    connect(this, &Pane::viewChanged, this, &Pane::shownChanged);
    // Edits go to the pane's own array, which must then be in sight.
    connect(&array, &OpenArray::summaryChanged, this, [this] {
        if (m_chosen == PaneShows::Reference && m_array.isBeingEdited())
            show(PaneShows::Values);
    });
    connect(&array, &OpenArray::redefined, this, &Pane::fitToArray);
    connect(&array, &OpenArray::contentsChanged, this, &Pane::noteContentsChanged);
    connect(&array, &OpenArray::settled, this, [this] {
        if (m_tonedFor)
            refreshHiddenValueRange();
        else if (m_awaitedRanges == 0)
            refreshAutoRange();
    });
    connect(&array, &OpenArray::settled, this, &Pane::refreshImageRanges);
}

Pane::~Pane()
{
    holdMap(std::nullopt);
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
    followRangeSettings(before);
    if (m_map && before.channels != m_view.channels)
        followComparer();
    if (before != m_view) {
        keepMarkersInView(before);
        Q_EMIT viewReplaced(before);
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
    const auto inImage = [&](size_t level, texel::Int3 place) {
        const auto scaled = [&](int at, size_t length) {
            return std::min((static_cast<size_t>(at) << level) >> image.level, length - 1);
        };
        return forKernels({scaled(place.x, image.size.width), scaled(place.y, image.size.height), image.z});
    };
    if (m_pin)
        m_pin = {image.level, inImage(m_pin->level, m_pin->place)};
    if (m_line && m_line->from.z == m_line->to.z)
        m_line = {image.level, inImage(m_line->level, m_line->from), inImage(m_line->level, m_line->to)};
    else if (m_line && m_line->level != image.level)
        m_line.reset();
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

void Pane::setLine(const std::optional<ProfileLine>& line)
{
    if (line && viewModeRow(m_view.mode).subject != ViewSubject::ThreeSlices)
        changeView([&](ViewSettings& view) { chooseImageOf(descriptor(), {line->level, line->from}, view); });
    if (std::exchange(m_line, line) != line)
        Q_EMIT markersChanged();
}

void Pane::mirrorMarkers(const Pane& leader, const PaneLinks& links)
{
    const ViewedArray from = leader.viewed();
    const ViewedArray own = viewed();
    const auto before = std::tuple(m_pin, m_selection, m_line);
    const auto same = [&](const PickedTexel& texel) { return sameTexel(from, texel, own, links.slice); };
    m_pin = leader.m_pin ? std::optional(same(*leader.m_pin)) : std::nullopt;
    if (const std::optional<ProfileLine>& line = leader.m_line; links.position) {
        m_selection = leader.m_selection ? sameRegion(from, *leader.m_selection, own, links.slice) : std::nullopt;
        m_line = line ? std::optional(ProfileLine{m_view.level, same({line->level, line->from}).place,
                                                  same({line->level, line->to}).place})
                      : std::nullopt;
    }
    if (std::get<0>(before) != m_pin)
        m_pinnedElement.reset();
    if (before != std::tie(m_pin, m_selection, m_line))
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
        m_line.reset();
    }
    // The comparison starts afresh, and brings the errors' tone back if it still can. Nobody may see the view before
    // it fits.
    const bool wasToned = m_tonedFor.has_value();
    {
        const QSignalBlocker blocker(this);
        switchTone(std::nullopt);
    }
    m_view.fit = m_view.fit || old.size() != descriptor().size();
    if (old.shape() != descriptor().shape())
        m_view.mode = defaultView(descriptor()).mode;
    if (typeRange(old.format) != typeRange(descriptor().format)) {
        m_view.autoRange = m_view.autoRange || texel::isInteger(old.format.encoding()) ||
                           texel::isInteger(descriptor().format.encoding());
        m_view.range.reset();
        m_ownRange.reset();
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
    if (wasToned)
        Q_EMIT toneSwitched();
}

void Pane::noteContentsChanged()
{
    m_seams.reset();
    const bool isOtherVersion =
        std::exchange(m_sourceSwitches, m_array.state().sourceSwitches) != m_array.state().sourceSwitches;
    if ((std::exchange(m_slicing, slicingOf(m_array)) != m_slicing || isOtherVersion) && m_array.isIdle() &&
        !m_tonedFor)
        refreshAutoRange(true);
    Q_EMIT shownChanged();
}

} // namespace tb::ui
