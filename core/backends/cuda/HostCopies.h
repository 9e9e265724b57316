#pragma once

// Kinds of memcpy that choose which of the processor's caches holds the result.

#include <cstddef>

namespace tb::cuda {

/// Into none. An ordinary store first reads the line that it replaces, which halves the speed of a large copy, and the
/// C library avoids that only for blocks of many megabytes.
void copyPastCache(std::byte* to, const std::byte* from, size_t bytes);

/// Into the one that the cores share, from which a GPU reads fastest. Where the processor has no instruction for that,
/// it is copyPastCache().
void copyToSharedCache(std::byte* to, const std::byte* from, size_t bytes);

} // namespace tb::cuda
