#include "capture/Capture.h"

#include <algorithm>
#include <map>
#include <set>

namespace tb {
namespace {

constexpr std::string_view kTensorAdvice =
    "To watch a tensor, save it with np.save(\"t.npy\", t.detach().float().cpu().numpy()) and open t.npy: Texelbench "
    "reloads it whenever it changes.";

std::string failureSentence(const CaptureEvent& event)
{
    std::string text = fmt::format("{} ({}).", event.title, event.details);
    for (const Problem& problem : event.problems)
        text += " " + std::string(trimmed(problem.message + " " + problem.fix));
    return text;
}

} // namespace

const CapturedSnapshot* Capture::snapshotAmong(size_t count, size_t resource) const
{
    while (count-- > 0) {
        if (const auto found = std::ranges::find(events[count].snapshots, resource, &CapturedSnapshot::resource);
            found != events[count].snapshots.end())
            return &*found;
    }
    return nullptr;
}

const Sampler* Capture::samplerAt(size_t event, size_t resource) const
{
    const Sampler* found = nullptr;
    for (size_t index = 0; index < events.size() && (index <= event || found == nullptr); ++index) {
        if (const CaptureEvent& each = events[index];
            each.kind == CaptureEvent::Texture && each.resource == resource && each.sampler)
            found = &*each.sampler;
    }
    return found;
}

std::optional<std::pair<size_t, size_t>> Capture::firstNan() const
{
    for (size_t index = 0; index < events.size(); ++index) {
        for (const CapturedSnapshot& snapshot : events[index].snapshots) {
            if (events[index].kind == CaptureEvent::Launch && snapshot.nans > snapshot.nansBefore)
                return std::pair(index, snapshot.resource);
        }
    }
    return std::nullopt;
}

std::string Capture::changesText(const CaptureEvent& event) const
{
    std::vector<std::string> parts;
    for (const CapturedSnapshot& snapshot : event.snapshots) {
        const bool isFirst = snapshotAmong(&event - events.data(), snapshot.resource) == nullptr;
        const char* stored = isFirst ? "first seen" : "changed";
        parts.push_back(fmt::format("{} {}{}", resources[snapshot.resource].name,
                                    snapshot.file.empty() ? "skipped" : stored,
                                    snapshot.nans > 0 ? ", " + counted(snapshot.nans, "NaN") : ""));
    }
    return join(parts, "; ");
}

Notes Capture::summary() const
{
    constexpr size_t kMostFailures = 20;
    std::set<Path> files;
    std::map<std::string, size_t> skipped;
    Notes failures;
    Notes remarks = notes;
    for (const CaptureEvent& event : events) {
        for (const CapturedSnapshot& snapshot : event.snapshots) {
            if (snapshot.file.empty())
                ++skipped[snapshot.skipped];
            else
                files.insert(snapshot.file);
        }
        if (event.kind == CaptureEvent::Failure && failures.size() < kMostFailures &&
            std::ranges::count(failures, failureSentence(event), &Note::text) == 0)
            failures.push_back(failureSentence(event));
        if (event.kind == CaptureEvent::Unrecorded && std::ranges::count(remarks, event.details, &Note::text) == 0)
            remarks.push_back(event.details);
    }
    Notes sentences{fmt::format("The program {}. The capture has {}, {} and {}.", outcome,
                                counted(resources.size(), "array"), counted(events.size(), "event"),
                                counted(files.size(), "snapshot"))};
    if (resources.empty() && failures.empty() && notes.empty())
        sentences.push_back(fmt::format(
            "{} {}",
            usedCuda ? "It made no CUDA arrays or textures, as most PyTorch code does not: tensors are plain memory."
                     : "The agent was not loaded: the program did not use CUDA, or it ran under a tool such as Nsight "
                       "or compute-sanitizer, which takes the agent's place.",
            kTensorAdvice));
    sentences.insert(sentences.end(), failures.begin(), failures.end());
    if (const auto nan = firstNan())
        sentences.push_back(fmt::format("The first NaN is in {} after event {}, {}.", resources[nan->second].name,
                                        nan->first + 1, events[nan->first].title));
    for (const auto& [reason, count] : skipped)
        sentences.push_back(fmt::format("Skipped {}, because {}.", counted(count, "snapshot"), reason));
    sentences.insert(sentences.end(), remarks.begin(), remarks.end());
    return sentences;
}

} // namespace tb
