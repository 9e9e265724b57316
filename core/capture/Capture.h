#pragma once

#include "base/Text.h"
#include "capture/Shown.h"
#include "io/InputFile.h"
#include "model/Validation.h"
#include "sampler/Sampler.h"

namespace tb {

struct CapturedResource {
    std::string name;                     ///< "Array 2", "Memory 3", or the title of what a program shows.
    std::optional<Descriptor> descriptor; ///< Empty for what a program shows, which may change from step to step.
    std::vector<Figures> figures;         ///< Of that, for each step of its latest run.
};

/// A resource's contents, where they differ from its snapshot before.
struct CapturedSnapshot {
    size_t resource = 0;
    Path file;           ///< Empty if it was skipped, or is held in memory.
    std::string skipped; ///< Completes "because".
    size_t nans = 0;
    size_t nansBefore = 0;
    ShownPtr shown; ///< Null unless the program showed it.

    bool hasContents() const { return !file.empty() || (shown && shown->elements); }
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
        Show
    };
    static constexpr std::array kKindNames{"create",  "texture", "surface", "copy",       "launch", "release",
                                           "destroy", "end",     "failure", "unrecorded", "show"};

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

    /// Empty unless the program showed it.
    std::optional<std::int64_t> step() const
    {
        return kind == Show ? std::optional(snapshots.front().shown->figures.step) : std::nullopt;
    }
};

/// What a program did with its arrays, from all its processes, in the order of time.
struct Capture {
    Path folder;
    std::vector<std::string> command;
    std::string outcome; ///< "ended with status 0". Empty where Texelbench did not start the program.
    std::vector<CapturedResource> resources;
    std::vector<CaptureEvent> events;
    Notes notes; ///< Where the agent could not work, or the index is cut.
    bool usedCuda = false;
    bool isShown = false; ///< The programs showed these themselves, and ran without the agent.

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
    /// The first launch or showing after which a resource has more NaNs than before, and that resource.
    std::optional<std::pair<size_t, size_t>> firstNan() const;
    /// "Array 2 changed, 4 NaNs".
    std::string changesText(const CaptureEvent& event) const;
    /// The first sentence has the counts. The rest are the failures, the first NaN, and what was not recorded.
    Notes summary() const;
};

bool isCaptureFolder(const Path& path);
/// Takes the folder or its index. What a crash has cut short is read as far as it goes.
Result<Capture> readCapture(const Path& path);

} // namespace tb
