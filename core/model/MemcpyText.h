#pragma once

// What each API calls a copy and its numbers. All but parseMemcpyCall() need a copy that checkMemcpyEnds() accepts.

#include "base/Error.h"
#include "model/Memcpy.h"

namespace tb {

/// "cudaMemcpy2DToArray".
std::string memcpyCallName(const Memcpy& copy);

struct MemcpyCall {
    MemcpyApi api;
    /// The source's and the target's, where the name says them. Host stands for any linear memory in the runtime's.
    std::optional<std::array<MemcpyMemory, 2>> memories;
};

/// Takes any letter case, and the variants that count alike: Async, Peer, Unaligned and _v2.
Result<MemcpyCall> parseMemcpyCall(std::string_view name);

/// "extent.width", "srcXInBytes", "spitch".
std::string memcpyFieldName(const Memcpy& copy, MemcpyField field);
/// What it counts, in the singular: "byte", "texel", "block row", "face".
std::string memcpyFieldUnit(const Memcpy& copy, MemcpyField field);
/// "slice", "layer", "face", or "image" for a shape that has only one.
std::string_view memcpyImageNoun(const Descriptor& array);
/// "the source array", "level 2 of the destination array", "host memory".
std::string memcpyEndName(const Memcpy& copy, size_t end);

/// "width=2048 height=512 spitch=2048". Positions of 0 are left out.
std::string memcpyArgumentsText(const Memcpy& copy);
/// For a copy that is valid: how much it moves, and then a sentence about each end.
std::vector<std::string> memcpyCoverageText(const Memcpy& copy);

} // namespace tb
