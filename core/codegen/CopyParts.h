#pragma once

// What the copy programs of all APIs have in common.

#include "codegen/CopyProgram.h"

namespace tb {

/// A mip level, or a plane of a video array. Packed memory holds the parts one after another.
struct CopyPart {
    size_t offset = 0;
    size_t rowBytes = 0;
    size_t rows = 0;
    Extent size;   ///< In texels. Its depth counts the images.
    Region texels; ///< What is copied.
    Region bytes;  ///< The same, in bytes across and in rows down.
};

struct CopyProgramPlan {
    CopyTask task;
    std::vector<CopyPart> parts;
    size_t bytes = 0;
    size_t copiedBytes = 0;

    bool isWhole() const { return copiedBytes == bytes; }
    bool hasArray() const { return task.source == MemoryKind::Array || task.target == MemoryKind::Array; }
    bool hasPeer() const { return task.way >= CopyWay::Peer; }
    /// The first comment, with `marker` before each line.
    std::string heading(std::string_view marker) const;
};

/// Puts `depth` times four spaces before each line that is not empty, and ends the last one.
std::string indentLines(std::string_view lines, size_t depth = 1);

std::string cppCopyProgram(const CopyProgramPlan& plan, bool isDriver);
Result<std::string> cupyCopyProgram(const CopyProgramPlan& plan);

} // namespace tb
