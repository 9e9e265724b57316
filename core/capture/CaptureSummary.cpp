// The sentences about a capture and its events.

#include "capture/Capture.h"

#include "capture/KernelSignature.h"
#include "capture/SnapshotValues.h"

#include <map>
#include <set>

namespace tb {
namespace {

constexpr std::string_view kTensorAdvice =
    "To watch a tensor, call tb.show(t, \"name\") from the Python package texelbench.";

std::string failureSentence(const CaptureEvent& event)
{
    std::string text = event.details.empty() ? event.title + "." : fmt::format("{} ({}).", event.title, event.details);
    for (const Problem& problem : event.problems)
        text += " " + std::string(trimmed(problem.message + " " + problem.fix));
    return text;
}

std::string countsSentence(const Capture& capture, size_t snapshots)
{
    const auto buffers = static_cast<size_t>(
        std::ranges::count_if(capture.resources, [](const CapturedResource& each) { return each.buffer.has_value(); }));
    std::vector<std::string> counts;
    if (buffers < capture.resources.size() || buffers == 0)
        counts.push_back(counted(capture.resources.size() - buffers, capture.isShown ? "name" : "array"));
    if (buffers > 0)
        counts.push_back(counted(buffers, "buffer"));
    counts.insert(counts.end(), {counted(capture.events.size(), "event"), counted(snapshots, "snapshot")});
    return fmt::format("{}The capture has {}.", capture.outcome.empty() ? "" : "The program " + capture.outcome + ". ",
                       joinAsSentence(counts));
}

std::string whyEmpty(const Capture& capture)
{
    if (capture.isShown)
        return "Nothing was shown. A program shows a tensor with tb.show(t, \"name\").";
    if (capture.usedCuda)
        return "It started CUDA, but made no array and no buffer.";
    for (const std::string& word : capture.command) {
        const std::string name = Path(word).filename();
        for (const char* tool : {"ncu", "nsys", "nvprof", "compute-sanitizer", "cuda-memcheck"}) {
            if (name == tool)
                return fmt::format(
                    "Nothing was recorded, because {} takes the place of Texelbench's agent: CUPTI serves "
                    "one tool at a time. Run the program without it.",
                    name);
        }
    }
    return fmt::format("Nothing was recorded. The program made no call to CUDA, or the machine has no NVIDIA driver, "
                       "or a tool such as Nsight or compute-sanitizer took the place of the capture. {}",
                       kTensorAdvice);
}

std::string madeNanSentence(const Capture& capture, const MadeNan& nan)
{
    const CaptureEvent& event = capture.events[nan.event];
    const CapturedResource& resource = capture.resources[nan.resource];
    const std::optional<Index> index = capture.indexOfMadeNan();
    return fmt::format("Launch {}, {}({}), made {} that its inputs did not have, in {}. {} at {}. That is event {}.",
                       event.launch.value_or(0), shortKernelName(event.title), argumentsText(event.arguments),
                       nan.count == 1 ? (nan.isNan ? "a NaN" : "an infinity")
                                      : fmt::format("{} {}", nan.count, nan.isNan ? "NaNs" : "infinities"),
                       resource.name +
                           (resource.buffer && !resource.buffer->hasDeclaredType
                                ? fmt::format(", which is guessed to hold {}", typeName(resource.buffer->layout().type))
                                : ""),
                       nan.count == 1 ? "It is" : "The first is",
                       index ? indexText(*index) : fmt::format("byte {}", nan.byte), event.number);
}

Notes nanSentences(const Capture& capture)
{
    if (capture.madeNan)
        return {madeNanSentence(capture, *capture.madeNan)};
    if (capture.isUntilNan && !capture.events.empty())
        return {"No launch that was checked made a NaN or an infinity that its inputs did not have."};
    const auto nan = capture.firstNan();
    if (!nan)
        return {};
    const CaptureEvent& event = capture.events[nan->first];
    const std::string& name = capture.resources[nan->second].name;
    return {capture.isShown ? fmt::format("The first NaN is in {} at step {}, which is event {}.", name, *event.step(),
                                          event.number)
                            : fmt::format("The first NaN is in {} after event {}, {}.", name, event.number,
                                          readableKernelName(event.title))};
}

/// The limits of following buffers, where this capture has met them.
Notes bufferSentences(const Capture& capture)
{
    std::set<size_t> reached;
    std::vector<std::string> unreached;
    bool hasLaunches = false;
    for (const CaptureEvent& event : capture.events) {
        hasLaunches = hasLaunches || event.kind == CaptureEvent::Launch;
        if (event.kind != CaptureEvent::Launch && event.kind != CaptureEvent::Texture)
            continue;
        reached.insert(event.reached.begin(), event.reached.end());
        for (const CapturedSnapshot& snapshot : event.snapshots)
            reached.insert(snapshot.resource);
    }
    bool hasPool = false;
    for (size_t index = 0; index < capture.resources.size(); ++index) {
        const std::optional<CapturedBuffer>& buffer = capture.resources[index].buffer;
        hasPool = hasPool || (buffer && buffer->isInPool);
        if (buffer && !buffer->isInPool && !reached.contains(index))
            unreached.push_back(capture.resources[index].name);
    }
    Notes sentences;
    constexpr std::string_view kLimit = "A buffer that a kernel reaches only through another pointer is not followed";
    if (capture.isUntilNan && hasLaunches)
        sentences.push_back(fmt::format("{}, and nor is a __device__ variable that it uses by name.", kLimit));
    else if (!capture.isUntilNan && hasLaunches && !unreached.empty())
        sentences.push_back(fmt::format(
            "No listed launch has {} among its arguments. {}: what changes in it shows at its next snapshot.",
            joinAsSentence(unreached, 4), kLimit));
    if (hasPool)
        sentences.push_back(
            fmt::format("A framework keeps its tensors in a pool, which does not say where one ends. So each "
                        "such buffer is the range from a pointer on. {}",
                        kTensorAdvice));
    return sentences;
}

} // namespace

std::string argumentsText(const std::vector<CapturedArgument>& arguments)
{
    std::string text;
    for (const CapturedArgument& argument : arguments)
        text += (text.empty() ? "" : ", ") + argument.value;
    return text;
}

std::string CapturedSnapshot::remarks() const
{
    std::vector<std::string> parts;
    if (nans > 0)
        parts.push_back(counted(nans, "NaN"));
    if (infinities > 0)
        parts.push_back(fmt::format("{} infinite", infinities));
    if (unwrittenElements > 0)
        parts.push_back(unwrittenElements == elements
                            ? "never written, or only with what it held"
                            : fmt::format("{} of {} never written", unwrittenElements, elements));
    if (zerosAtEnd > 0)
        parts.push_back((zerosAtEnd < elements ? fmt::format("the last {} of {} ", zerosAtEnd, elements) : "") +
                        "never written, or only with zeros");
    return join(parts, ", ");
}

std::optional<Index> Capture::indexOfMadeNan() const
{
    const CapturedResource& resource = resources[madeNan->resource];
    const std::optional<BufferLayout> layout = resource.buffer ? resource.buffer->layout() : layoutOfArray(resource);
    return layout ? layout->indexAt(madeNan->byte) : std::nullopt;
}

std::string Capture::changesText(const CaptureEvent& event) const
{
    if (event.kind == CaptureEvent::Show) {
        const CapturedSnapshot& snapshot = event.snapshots.front();
        return snapshot.shown->isEmpty  ? "empty"
               : snapshot.hasContents() ? figuresText(snapshot.shown->figures)
                                        : "skipped";
    }
    std::vector<std::string> parts;
    for (const CapturedSnapshot& snapshot : event.snapshots) {
        const char* stored = !snapshot.isFirst                    ? "changed"
                             : event.kind == CaptureEvent::Launch ? "written"
                                                                  : "first seen";
        const std::string remarks = snapshot.remarks();
        parts.push_back(fmt::format("{} {}{}{}", resources[snapshot.resource].name,
                                    snapshot.file.empty() ? "skipped" : stored, remarks.empty() ? "" : ", ", remarks));
    }
    return join(parts, "; ");
}

Notes Capture::summary() const
{
    constexpr size_t kMostFailures = 20;
    std::set<std::string_view> files;
    std::map<std::string, size_t> skipped;
    Notes failures;
    Notes remarks = notes;
    for (const CaptureEvent& event : events) {
        for (const CapturedSnapshot& snapshot : event.snapshots) {
            if (!snapshot.hasContents())
                ++skipped[snapshot.skipped];
            else
                files.insert(snapshot.storedFile().native());
        }
        if (event.kind == CaptureEvent::Failure && failures.size() < kMostFailures &&
            std::ranges::count(failures, failureSentence(event), &Note::text) == 0)
            failures.push_back(failureSentence(event));
        if (event.kind == CaptureEvent::Unrecorded && std::ranges::count(remarks, event.details, &Note::text) == 0)
            remarks.push_back(event.details);
    }
    Notes sentences{countsSentence(*this, files.size())};
    if (resources.empty() && failures.empty() && notes.empty() && (isShown || events.empty()))
        sentences.push_back(whyEmpty(*this));
    for (const Notes& more : {failures, nanSentences(*this)})
        sentences.insert(sentences.end(), more.begin(), more.end());
    for (const auto& [reason, count] : skipped)
        sentences.push_back(fmt::format("Skipped {}, because {}.", counted(count, "snapshot"), reason));
    for (const Notes& more : {bufferSentences(*this), remarks})
        sentences.insert(sentences.end(), more.begin(), more.end());
    return sentences;
}

} // namespace tb
