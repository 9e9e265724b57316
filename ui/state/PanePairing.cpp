// What a Pane shows of other arrays: a comparison, and an overlay.

#include "sampler/SamplerRules.h"
#include "ui/state/Comparer.h"
#include "ui/state/OverlaySource.h"
#include "ui/state/Pane.h"

#include <cmath>

namespace tb::ui {

Comparer* Pane::comparer() const
{
    return m_comparer;
}

void Pane::setComparer(Comparer* comparer)
{
    if (comparer != m_comparer) {
        if (m_comparer)
            m_comparer->disconnect(this);
        switchTone(std::nullopt);
        m_comparer = comparer;
        if (comparer != nullptr) {
            connect(comparer, &Comparer::changed, this, &Pane::followComparer);
            connect(comparer, &Comparer::compared, this, [this] {
                if (m_tonedFor)
                    refreshErrorRange();
            });
        }
    }
    followComparer();
}

PaneShows Pane::shows() const
{
    if (!m_comparer || !m_comparer->isComparable())
        return PaneShows::Values;
    const bool hasFailed = (m_comparer->findings() && !*m_comparer->findings()) ||
                           (m_map && errorMapArray() == nullptr && m_comparer->whyNoMap() != nullptr);
    return m_chosen == PaneShows::Errors && hasFailed ? PaneShows::Values : m_chosen;
}

std::optional<ErrorView> Pane::shownErrors() const
{
    return shows() == PaneShows::Errors ? std::optional(m_errorView) : std::nullopt;
}

Errors Pane::errors() const
{
    const bool hasFindings = m_comparer && m_comparer->findings() && *m_comparer->findings();
    return {static_cast<texel::ErrorMeasure>(m_errorView),
            hasFindings ? (*m_comparer->findings())->basis : ComparisonBasis::Meaning};
}

void Pane::show(PaneShows shows, ErrorView error)
{
    if (shows == m_chosen && error == m_errorView)
        return;
    const PaneShows before = std::exchange(m_chosen, shows);
    m_errorView = error;
    followComparer();
    Q_EMIT choiceChanged(before);
}

void Pane::takeChoiceOf(const Pane& other)
{
    m_leftErrorTone = other.m_tonedFor ? std::pair(*other.m_tonedFor, other.m_view) : other.m_leftErrorTone;
    if (std::exchange(m_wipe, other.m_wipe) != other.m_wipe)
        Q_EMIT shownChanged();
    show(other.m_chosen, other.m_errorView);
}

void Pane::dropChoice()
{
    m_chosen = PaneShows::Values;
    m_leftErrorTone.reset();
}

void Pane::setWipe(double share)
{
    m_wipe = std::clamp(share, 0.0, 1.0);
    Q_EMIT shownChanged();
    Q_EMIT choiceChanged(m_chosen);
}

const ArrayState* Pane::errorMapArray() const
{
    return m_map && m_mapHolder ? m_mapHolder->arrayOf(*m_map) : nullptr;
}

void Pane::holdMap(const std::optional<ErrorMap>& map)
{
    Comparer* holder = map ? m_comparer.data() : nullptr;
    if (map == m_map && holder == m_mapHolder)
        return;
    if (m_map && m_mapHolder)
        m_mapHolder->releaseMap(*m_map);
    m_map = map;
    m_mapHolder = holder;
    if (holder != nullptr)
        holder->holdMap(*map);
}

void Pane::followComparer()
{
    const OpenArray* second = m_comparer ? m_comparer->second() : nullptr;
    holdMap(m_chosen == PaneShows::Errors && second != nullptr
                ? ErrorMap::of(m_errorView, m_view.channels, m_array.slice(), second->slice())
                : std::nullopt);
    switchTone(shownErrors());
    if (m_tonedFor == ErrorView::Ssim)
        refreshErrorRange();
    if (m_tonedFor && m_comparer && m_comparer->findings() && *m_comparer->findings()) {
        const bool hasNonFinite = !std::isfinite((*m_comparer->findings())->maxAbs);
        if (std::exchange(m_marksNonFinite, hasNonFinite) != hasNonFinite)
            m_view.marks = withErrorTone(m_view, *m_tonedFor, hasNonFinite).marks;
    }
    Q_EMIT shownChanged();
}

void Pane::switchTone(std::optional<ErrorView> error)
{
    if (error == m_tonedFor)
        return;
    if (m_tonedFor)
        m_leftErrorTone = {*m_tonedFor, m_view};
    else
        m_valueTone = m_view;
    ViewSettings tone = m_valueTone;
    if (error && m_leftErrorTone && m_leftErrorTone->first == error) {
        tone = m_leftErrorTone->second;
    } else if (error) {
        tone = withErrorTone(m_valueTone, *error, m_marksNonFinite);
    }
    if (error && tone.autoRange)
        tone.range.reset();
    copyTone(tone, m_view);
    m_tonedFor = error;

    m_engine.cancel(m_errorRangeJob);
    m_rangeReceiver = std::make_unique<QObject>();
    m_awaitedRanges = 0;
    m_heldFor.reset();
    m_ownRange.reset();
    m_sharedRange.reset();
    refreshAutoRange();
    refreshImageRanges();
    Q_EMIT toneSwitched();
    Q_EMIT viewChanged();
}

ViewSettings Pane::valueView() const
{
    ViewSettings view = m_view;
    if (m_tonedFor)
        copyTone(m_valueTone, view);
    return view;
}

void Pane::setValueView(ViewSettings view)
{
    if (m_tonedFor) {
        m_valueTone = view;
        copyTone(m_view, view);
    }
    setView(view);
}

void Pane::restoreView(ViewSettings view)
{
    view.sampling = fittedTo(descriptor(), view.sampling);
    // The first change moves the fetch along with the level.
    setValueView(view);
    setValueView(view);
}

Format Pane::shownFormat() const
{
    return m_tonedFor ? differenceFormat() : descriptor().format;
}

Tags Pane::shownTags() const
{
    if (!m_tonedFor)
        return tags();
    Tags ofErrors;
    ofErrors.content = Content::Data;
    ofErrors.spacing = tags().spacing;
    return ofErrors;
}

ViewedArray Pane::viewed() const
{
    ViewedArray viewed{descriptor(), shownTags(), m_view};
    // Errors have the array's channels, of which the view chooses those that count.
    if (m_tonedFor)
        viewed.descriptor.format = Format(Encoding::F32, descriptor().format.decoded().channels());
    return viewed;
}

void Pane::resetTone()
{
    changeView([this](ViewSettings& view) {
        const ViewSettings kept = view;
        copyTone(m_tonedFor ? withErrorTone({}, *m_tonedFor, m_marksNonFinite) : ViewSettings(), view);
        view.checkerboard = kept.checkerboard;
        view.rangeHolds = kept.rangeHolds;
        if (!m_tonedFor)
            view.marks = kept.marks;
    });
}

void Pane::setOverlay(const std::optional<PaneOverlay>& overlay)
{
    const OpenArray* before = m_overlay ? m_overlay->array : nullptr;
    m_overlay = overlay;
    if (!overlay) {
        m_overlaySource.reset();
    } else if (overlay->array != before) {
        m_overlaySource = std::make_unique<OverlaySource>(m_engine, m_array, *overlay->array);
        connect(m_overlaySource.get(), &OverlaySource::changed, this, &Pane::shownChanged);
    }
    Q_EMIT shownChanged();
}

void Pane::noteViewOf(const OpenArray& array)
{
    if (m_overlay && m_overlay->array == &array && m_overlay->look.style == OverlayStyle::HeatMap)
        Q_EMIT shownChanged();
}

} // namespace tb::ui
