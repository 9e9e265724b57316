#pragma once

// What a running program has shown with one call.

#include "model/Descriptor.h"
#include "model/Tags.h"
#include "model/ValueRange.h"
#include "tensor/Tensor.h"

namespace tb {

/// Of all numbers of a tensor, or of an array's first level. The three values are NaN where none is finite.
struct StepStatistics {
    std::int64_t step = 0;
    double lowest = NAN;
    double highest = NAN;
    double mean = NAN;
    size_t nans = 0;
    size_t infinities = 0;
};

/// How the program wants it read and drawn. What it does not say is empty.
struct ShowSettings {
    std::string axes;
    std::string content;
    std::string colorMap;
    std::string scale;
    std::optional<ValueRange> range;
    std::optional<double> exposure;

    bool operator==(const ShowSettings&) const = default;
};

/// Counts the calls that wait for the user, from 1.
enum class BreakpointId : std::uint64_t { None }; // NOLINT(performance-enum-size): it counts up

struct Shown {
    std::string name;       ///< As the program gave it.
    std::string title;      ///< The name, with what tells it from the same name in another process.
    size_t resource = 0;    ///< One for each title, in the order in which they first came.
    bool beginsRun = false; ///< It is the first under this name from its run.
    size_t run = 0;         ///< The same for a program and the children that it starts. Not stored.
    int process = 0;
    double time = 0;      ///< In seconds of the system's monotonic clock.
    std::string summary;  ///< "f32 (3, 64, 64)".
    bool isEmpty = false; ///< An axis has the length 0.
    StepStatistics figures;
    ShowSettings settings;
    /// Empty where it was skipped, or is in a file. For a CUDA array it has the packed bytes of all levels.
    std::optional<Tensor> elements;
    std::optional<Descriptor> array;
    std::string skipped; ///< Completes "because".
    BreakpointId breakpoint = BreakpointId::None;

    size_t bytes() const { return elements ? elements->info().bytes() : 0; }
};

using ShownPtr = std::shared_ptr<const Shown>;

/// "3 NaNs, from -1.5 to 2, mean 0.25".
std::string figuresText(const StepStatistics& figures);

} // namespace tb
