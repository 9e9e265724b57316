// The automatic ranges of a Pane.

#include "engine/jobs/ViewJobs.h"
#include "ui/state/Comparer.h"
#include "ui/state/Pane.h"

namespace tb::ui {

bool Pane::holdsFrameBack() const
{
    if (shownErrors() != m_tonedFor || (shows() != PaneShows::Values && m_comparer->isAligning()))
        return true;
    if (!m_tonedFor)
        return m_awaitedRanges > 0;
    return !m_comparer->jobTarget() || !m_comparer->findings() || (m_map && errorMapArray() == nullptr) ||
           (m_view.autoRange && !m_view.range && !m_ownRange);
}

void Pane::followRangeSettings(const ViewSettings& before)
{
    const bool hasOtherPercentiles = m_view.percentiles != before.percentiles;
    const bool hasOtherErrors = m_tonedFor && (m_view.channels != before.channels || m_view.scale != before.scale);
    if (m_view.autoRange != before.autoRange)
        m_ownRange.reset();
    if (m_view.autoRange != before.autoRange || m_view.rangeHolds != before.rangeHolds || hasOtherPercentiles ||
        hasOtherErrors || (m_view.autoRange && !m_view.range && before.range)) {
        m_heldFor.reset();
        refreshAutoRange();
    }
    if (m_view.rangesEachImage != before.rangesEachImage || hasOtherPercentiles) {
        m_view.imageRanges = nullptr;
        refreshImageRanges();
    }
}

void Pane::setSharedRange(const std::optional<ValueRange>& range)
{
    if (std::exchange(m_sharedRange, range) == range || !m_view.autoRange || !m_ownRange)
        return;
    m_view.range = range ? range : m_ownRange;
    Q_EMIT viewChanged();
}

void Pane::fixRanges(bool ofValues)
{
    const auto fix = [](ViewSettings& view) { view.autoRange = view.autoRange && !view.range; };
    if (m_tonedFor && ofValues)
        fix(m_valueTone);
    if (m_tonedFor || ofValues)
        changeView(fix);
}

void Pane::adoptRange(const std::optional<ValueRange>& range)
{
    const bool wasAwaited = holdsFrameBack();
    const std::optional<ValueRange> before = m_view.range;
    m_ownRange = range.value_or(typeRange(shownFormat()));
    Q_EMIT ownRangeChanged();
    m_view.range = m_sharedRange ? m_sharedRange : range;
    if (m_view.range != before || wasAwaited)
        Q_EMIT viewChanged();
}

void Pane::refreshAutoRange(bool isAwaited)
{
    if (m_tonedFor)
        return refreshErrorRange();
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
            adoptRange(*range);
            m_array.setThumbnailRange(*range);
        }
        if (isAwaited && m_view.range == before)
            Q_EMIT viewChanged();
    };
    m_engine.run(m_array.target(), FindAutoRange{m_view}, {}, m_rangeReceiver.get(), adopt);
}

/// While errors are shown, the thumbnail and valueView() still need it.
void Pane::refreshHiddenValueRange()
{
    if (!m_valueTone.autoRange || m_valueTone.rangeHolds)
        return;
    m_engine.run(m_array.target(), FindAutoRange{m_valueTone}, {}, this, [this](const auto& range) {
        if (range && m_tonedFor && m_valueTone.autoRange) {
            m_valueTone.range = *range;
            m_array.setThumbnailRange(*range);
        }
    });
}

void Pane::refreshErrorRange()
{
    if (!m_view.autoRange || !m_comparer || !m_comparer->jobTarget() || !m_comparer->findings() ||
        !*m_comparer->findings())
        return;
    m_engine.cancel(m_errorRangeJob);
    m_rangeReceiver = std::make_unique<QObject>();
    const auto adopt = [this](const Result<std::optional<ValueRange>>& range) {
        if (!range && range.error().kind == ErrorKind::Cancelled)
            QMetaObject::invokeMethod(this, [this] { refreshAutoRange(); }, Qt::QueuedConnection);
        else if (m_view.autoRange)
            adoptRange(range.value_or(std::nullopt));
    };
    if (m_tonedFor != ErrorView::Ssim) {
        m_errorRangeJob =
            m_engine.run(*m_comparer->jobTarget(), FindErrorRange{m_view, errors()}, {}, m_rangeReceiver.get(), adopt);
    } else if (const ArrayState* map = errorMapArray()) {
        m_errorRangeJob = m_engine.run({{map->id}}, FindAutoRange{m_view}, {}, m_rangeReceiver.get(), adopt);
    }
}

void Pane::refreshImageRanges()
{
    if (!m_view.rangesEachImage || m_tonedFor)
        return;
    m_engine.run(m_array.target(), FindImageRanges{m_view}, {}, m_rangeReceiver.get(), [this](const auto& ranges) {
        if (ranges && m_view.rangesEachImage && (*ranges)->size() == descriptor().levelExtent(0).depth)
            changeView([&](ViewSettings& view) { view.imageRanges = *ranges; });
    });
}

} // namespace tb::ui
