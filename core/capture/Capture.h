#pragma once

#include "base/Text.h"
#include "capture/CapturedBuffer.h"
#include "capture/Shown.h"
#include "io/InputFile.h"
#include "model/Validation.h"
#include "sampler/Sampler.h"

namespace tb {

struct CapturedResource {
    std::string name;                     ///< "Array 2", "Memory 3", "Buffer 1", or the title of what a program shows.
    std::optional<Descriptor> descriptor; ///< Of an array, or of the memory under a texture.
    std::vector<StepStatistics> figures;  ///< Of what a program shows, for each step of its latest run.
    std::optional<CapturedBuffer> buffer;
};

/// A resource's contents, where they differ from its snapshot before.
struct CapturedSnapshot {
    size_t resource = 0;
    Path file;           ///< Empty if it was skipped, or is held in memory.
    std::string skipped; ///< Completes "because".
    size_t nans = 0;
    size_t nansBefore = 0;
    ShownPtr shown;                   ///< Null unless the program showed it.
    std::optional<BufferBytes> bytes; ///< Of a buffer, whose `file` is a view of them.
    size_t infinities = 0;            ///< Counted only for a buffer.
    bool isFirst = false;             ///< Of its resource.

    /// What nothing has been seen to write, within the buffer's bytes or the array's packed ones.
    std::vector<ByteRuns> unwritten;
    Path unwrittenFile; ///< A mask of that. Empty where no element is unwritten.
    // Counts of elements. They are known for a buffer, and for an array that is partly unwritten.
    size_t elements = 0;
    size_t unwrittenElements = 0;
    size_t zerosAtEnd = 0;

    /// "4 NaNs, 200 of 800 never written". May be empty.
    std::string remarks() const;
    /// Where its bytes lie. A buffer's `file` is only a view of them.
    const Path& storedFile() const { return bytes ? bytes->file : file; }
    bool hasContents() const { return !file.empty() || (shown && shown->elements); }
};

/// One of a kernel, or one kernel of a graph.
struct CapturedArgument {
    struct Target {
        size_t resource;
        size_t offset = 0; ///< In bytes.
    };

    std::string type;            ///< Empty where the kernel's name does not tell.
    std::string value;           ///< "640", "Buffer 2 + 4096", "texture of Array 1".
    std::vector<Target> targets; ///< A structure may have several.
};

std::string argumentsText(const std::vector<CapturedArgument>& arguments);

/// A range that the program has marked with NVTX.
struct CapturedRange {
    std::string name;
    std::optional<size_t> parent;
    size_t depth = 0;
};

/// What a search for the first NaN or infinity has found.
struct MadeNan {
    size_t event = 0; ///< The launch's index.
    size_t resource = 0;
    bool isNan = true;
    size_t byte = 0; ///< Where the first one lies.
    size_t count = 0;
    double time = 0; ///< Of the launch, in its log.
};

struct CaptureEvent {
    enum Kind : std::uint8_t {
        Create,
        Texture,
        Surface,
        Copy,
        Launch,
        Release,
        Destroy,
        End,
        Failure,
        Unrecorded,
        Show,
        Allocate,
        Free,
        Change, ///< Changes were found that no listed event has made.
    };
    static constexpr std::array kKindNames{"create", "texture", "surface",    "copy", "launch",   "release", "destroy",
                                           "end",    "failure", "unrecorded", "show", "allocate", "free",    "change"};

    Kind kind = Create;
    double time = 0; ///< In seconds from the first event.
    int process = 0;
    std::string title;   ///< The call, or the kernel's demangled name.
    std::string details; ///< Its arguments.
    std::optional<size_t> resource;
    std::optional<Sampler> sampler;
    size_t bytes = 0;
    std::optional<double> seconds;
    std::vector<Problem> problems; ///< Why it failed; for a texture, the warnings.
    std::vector<CapturedSnapshot> snapshots;
    size_t number = 0; ///< From 1. It stays when a timeline drops the events before it.
    std::optional<size_t> range;

    std::optional<size_t> launch; ///< From 0 in each process, among those that match the settings' pattern.
    std::vector<CapturedArgument> arguments;
    std::vector<size_t> reached; ///< The resources among the arguments of a launch or a copy, in their order.
    bool isFault = false;        ///< A failure of a kernel, which has the arguments of its launch.
    bool isLeftOut = false;      ///< A launch that is listed only because of a fault.

    /// Empty unless the program showed it.
    std::optional<std::int64_t> step() const
    {
        return kind == Show ? std::optional(snapshots.front().shown->figures.step) : std::nullopt;
    }
};

/// What a program did with its arrays and buffers, from all its processes, in the order of time.
struct Capture {
    Path folder;
    std::vector<std::string> command;
    std::string outcome; ///< "ended with status 0". Empty where Texelbench did not start the program.
    std::string programId;
    std::vector<CapturedResource> resources; ///< The buffers come last.
    std::vector<CapturedRange> ranges;
    std::vector<CaptureEvent> events;
    Notes notes; ///< Where the agent could not work, or the index is cut.
    bool usedCuda = false;
    bool isShown = false;   ///< The programs showed these themselves, and ran without the agent.
    bool endsEarly = false; ///< The program went on after the recording had to end.
    bool isUntilNan = false;
    std::optional<MadeNan> madeNan;

    /// Adds the event, without its number, and the resource if that is new.
    CaptureEvent& addShown(const ShownPtr& shown, size_t resource, bool isPlotted = true);
    /// Of the event with this number, or else of the last one before it, or else 0.
    size_t indexOf(size_t number) const;
    /// The latest snapshot of a resource among the first `count` events, or null.
    const CapturedSnapshot* snapshotAmong(size_t count, size_t resource) const;
    /// That as of an event. A program shows the names of one step one after another, so for what is shown, one of the
    /// event's step counts even where it comes a little later.
    const CapturedSnapshot* snapshotAt(size_t event, size_t resource) const;
    /// The one that an event has replaced. For what is shown, the version before that of snapshotAt().
    const CapturedSnapshot* snapshotBefore(size_t event, size_t resource) const;
    /// That of the latest texture over the resource up to this event, or else of the next. Null if it has none.
    const Sampler* samplerAt(size_t event, size_t resource) const;
    /// The launch of madeNan, or else the first launch or showing after which a resource has more NaNs than before; and
    /// that resource.
    std::optional<std::pair<size_t, size_t>> firstNan() const;
    /// The index of the first event that is a fault of a kernel.
    std::optional<size_t> firstFault() const;
    /// Of madeNan, which must be there. Empty where the layout leaves that byte out.
    std::optional<Index> indexOfMadeNan() const;
    /// "Array 2 changed, 4 NaNs".
    std::string changesText(const CaptureEvent& event) const;
    /// The first sentence has the counts. The rest are the failures, the first NaN, and what was not recorded.
    Notes summary() const;
};

bool isCaptureFolder(const Path& path);
/// Takes the folder or its index. What a crash has cut short is read as far as it goes. It writes the
/// views of buffers that the folder lacks.
Result<Capture> readCapture(const Path& path);

} // namespace tb
