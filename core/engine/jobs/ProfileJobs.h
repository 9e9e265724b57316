#pragma once

#include "measure/Profile.h"

#include <variant>

namespace tb {

struct JobContext;

/// The target is the array. A run is of its tensor.
struct ReadProfile {
    std::variant<ProfileLine, ElementRun> along;
    size_t every = 1; ///< Only every Nth sample is kept: six for the same face of each cube.

    Result<ProfileChannels> run(JobContext& context) const;
    bool operator==(const ReadProfile&) const = default;
};

} // namespace tb
