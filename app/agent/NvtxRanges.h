#pragma once

#include <memory>
#include <optional>
#include <string>

namespace tb::agent {

struct NvtxRange {
    std::string name;
    std::shared_ptr<NvtxRange> parent;
    int depth = 0;
    std::optional<size_t> id; ///< Of its line, once the log has one.
};

/// The latest that this thread has pushed, or else the latest that any thread has started. Null outside all ranges.
std::shared_ptr<NvtxRange> currentRange();

} // namespace tb::agent
