#pragma once

// Two runs of a program, compared launch by launch.

#include "capture/Capture.h"

#include <map>

namespace tb {

/// Which launches and which resources of a second run stand for those of a first.
struct RunAlignment {
    /// The indices of events, in rising order. Either is empty for a launch that the other run lacks.
    std::vector<std::pair<std::optional<size_t>, std::optional<size_t>>> steps;
    std::map<size_t, size_t> resources;

    /// What the second run had of a resource of the first, as of an event of the first. May be null.
    const CapturedSnapshot* counterpart(const Capture& first, const Capture& second, size_t event,
                                        size_t resource) const;
};

/// Launches pair up by their kernels' names, or else by their places. Buffers pair up by the arguments that they are.
RunAlignment alignRuns(const Capture& first, const Capture& second);

/// Reads a second run, and gives its buffers the layouts of their partners in the first, where those fit.
Result<Capture> readSecondRun(const Path& folder, const Capture& first);

struct RunDifference {
    size_t event = 0; ///< Of the first run. Where that lacks the launch, it is the one before.
    std::optional<size_t> resource;
    std::optional<size_t> launch;
    std::string kernel; ///< Empty where no recorded launch is the cause.
    std::string name;
    std::optional<Number> maxAbs; ///< Empty where the two cannot be subtracted.
    std::optional<Index> index;
    std::string sentence;
};

struct RunComparison {
    RunAlignment alignment;
    std::optional<RunDifference> first; ///< Beyond the tolerance.
    bool isIdentical = true;
    size_t launches = 0;    ///< The pairs that were compared.
    Number largest = 0;     ///< Of their differences.
    bool isComplete = true; ///< False where a snapshot was skipped, so that a difference may have gone unseen.
    Notes notes;

    /// The result in a sentence.
    std::string text() const;
};

/// Memory that neither run has written does not count.
Result<RunComparison> compareRuns(const Capture& first, const Capture& second, double tolerance, Progress& progress);

} // namespace tb
