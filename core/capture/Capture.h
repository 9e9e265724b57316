#pragma once

#include "base/Text.h"
#include "io/InputFile.h"
#include "model/Validation.h"
#include "sampler/Sampler.h"

namespace tb {

struct CapturedResource {
    std::string name; ///< "Array 2", "Memory 3".
    Descriptor descriptor;
};

/// A resource's contents, where they differ from its snapshot before.
struct CapturedSnapshot {
    size_t resource = 0;
    Path file;           ///< Empty if it was skipped.
    std::string skipped; ///< Completes "because".
    size_t nans = 0;
    size_t nansBefore = 0;
};

struct CaptureEvent {
    enum Kind : std::uint8_t { Create, Texture, Surface, Copy, Launch, Release, Destroy, End, Failure, Unrecorded };
    static constexpr std::array kKindNames{"create",  "texture", "surface", "copy",    "launch",
                                           "release", "destroy", "end",     "failure", "unrecorded"};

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
};

/// What a program did with its arrays, from all its processes, in the order of time.
struct Capture {
    Path folder;
    std::vector<std::string> command;
    std::string outcome; ///< "ended with status 0".
    std::vector<CapturedResource> resources;
    std::vector<CaptureEvent> events;
    Notes notes; ///< Where the agent could not work, or the index is cut.
    bool usedCuda = false;

    /// The latest snapshot of a resource among the first `count` events, or null.
    const CapturedSnapshot* snapshotAmong(size_t count, size_t resource) const;
    /// That of the latest texture over the resource up to this event, or else of the next. Null if it has none.
    const Sampler* samplerAt(size_t event, size_t resource) const;
    /// The first launch after which a resource has more NaNs than before, and that resource.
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
