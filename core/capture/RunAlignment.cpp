#include "capture/RunComparison.h"

#include "capture/BufferViews.h"

#include <set>

namespace tb {
namespace {

/// The events that a run is compared at.
std::vector<size_t> stepsOf(const Capture& capture)
{
    std::vector<size_t> steps;
    for (size_t index = 0; index < capture.events.size(); ++index) {
        const CaptureEvent& event = capture.events[index];
        if ((event.kind == CaptureEvent::Launch && !event.isLeftOut) || event.kind == CaptureEvent::Show)
            steps.push_back(index);
    }
    return steps;
}

/// The fewest steps to pass over in each run until the two go on alike.
std::pair<size_t, size_t> findResumption(const std::function<bool(size_t, size_t)>& areAlike)
{
    constexpr size_t kMostPassed = 200;
    // Two in a row are asked for first, since a loop brings one kernel again soon.
    for (const size_t run : {2, 1}) {
        for (size_t passed = 1; passed <= kMostPassed; ++passed) {
            // A kernel that has another name takes the same place in both.
            for (size_t turn = 0; turn <= passed; ++turn) {
                const size_t inFirst = (passed / 2 + turn) % (passed + 1);
                if (areAlike(inFirst, passed - inFirst) && areAlike(inFirst + run - 1, passed - inFirst + run - 1))
                    return {inFirst, passed - inFirst};
            }
        }
    }
    return {1, 1};
}

void pairResources(const Capture& first, const Capture& second, RunAlignment& alignment)
{
    std::set<size_t> taken;
    const auto pair = [&](size_t own, size_t other) {
        if (first.resources[own].buffer.has_value() == second.resources[other].buffer.has_value() &&
            !taken.contains(other) && alignment.resources.emplace(own, other).second)
            taken.insert(other);
    };
    for (const auto& [own, other] : alignment.steps) {
        const bool isPair = own && other && first.events[*own].reached.size() == second.events[*other].reached.size();
        for (size_t index = 0; isPair && index < first.events[*own].reached.size(); ++index)
            pair(first.events[*own].reached[index], second.events[*other].reached[index]);
    }
    std::map<std::string, size_t> byName;
    const auto nameOf = [](const CapturedResource& each) { return each.buffer ? each.buffer->key : each.name; };
    for (size_t other = 0; other < second.resources.size(); ++other)
        byName[nameOf(second.resources[other])] = other;
    for (size_t own = 0; own < first.resources.size(); ++own) {
        if (const auto other = byName.find(nameOf(first.resources[own])); other != byName.end())
            pair(own, other->second);
    }
}

} // namespace

RunAlignment alignRuns(const Capture& first, const Capture& second)
{
    const std::vector<size_t> own = stepsOf(first);
    const std::vector<size_t> other = stepsOf(second);
    RunAlignment alignment;
    size_t a = 0;
    size_t b = 0;
    const auto areAlike = [&](size_t aheadInFirst, size_t aheadInSecond) {
        const size_t i = a + aheadInFirst;
        const size_t j = b + aheadInSecond;
        return i >= own.size() || j >= other.size()
                   ? i >= own.size() && j >= other.size() && i - own.size() == j - other.size()
                   : first.events[own[i]].title == second.events[other[j]].title;
    };
    while (a < own.size() || b < other.size()) {
        const bool hasBoth = a < own.size() && b < other.size();
        auto [inFirst, inSecond] = !hasBoth         ? std::pair(own.size() - a, other.size() - b)
                                   : areAlike(0, 0) ? std::pair<size_t, size_t>(1, 1)
                                                    : findResumption(areAlike);
        inFirst = std::min(inFirst, own.size() - a);
        inSecond = std::min(inSecond, other.size() - b);
        const bool pairsUp = inFirst == inSecond && (areAlike(0, 0) || !first.isShown);
        for (size_t count = 0; count < inFirst; ++count)
            alignment.steps.emplace_back(own[a++], pairsUp ? std::optional(other[b++]) : std::nullopt);
        for (size_t count = 0; count < inSecond && !pairsUp; ++count)
            alignment.steps.emplace_back(std::nullopt, other[b++]);
    }
    pairResources(first, second, alignment);
    return alignment;
}

Result<Capture> readSecondRun(const Path& folder, const Capture& first)
{
    Capture second = TB_TRY(readCapture(folder));
    bool hasOtherLayouts = false;
    const RunAlignment alignment = alignRuns(first, second);
    for (const auto& [own, other] : alignment.resources) {
        const std::optional<CapturedBuffer>& model = first.resources[own].buffer;
        std::optional<CapturedBuffer>& buffer = second.resources[other].buffer;
        if (model && model->layout() != buffer->layout() && (model->bytes == buffer->bytes || model->isInPool) &&
            checkLayout(model->layout(), buffer->bytes)) {
            buffer->chosen = model->layout();
            hasOtherLayouts = true;
        }
    }
    if (hasOtherLayouts)
        applyLayouts(second);
    return second;
}

const CapturedSnapshot* RunAlignment::counterpart(const Capture& first, const Capture& second, size_t event,
                                                  size_t resource) const
{
    const auto paired = resources.find(resource);
    if (paired == resources.end())
        return nullptr;
    // A launch stands for its partner. Any other event stands for all that happened up to the next launch.
    size_t count = second.events.size();
    for (const auto& [own, other] : steps) {
        if (own && other && *own >= event) {
            count = *other + (*own == event ? 1 : 0);
            break;
        }
    }
    return first.snapshotAt(event, resource) != nullptr ? second.snapshotAmong(count, paired->second) : nullptr;
}

} // namespace tb
