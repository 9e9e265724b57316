#pragma once

#include <cstddef>

namespace tb {

/// Bytes that this process can still use without swapping or passing its container's limit.
size_t availableHostMemory();

/// Asks for huge pages under a large block, which makes its first touch several times faster.
void preferHugePages(void* data, size_t size);

/// Gives the system the pages of freed blocks, of which the C library may keep hundreds of MiB for each thread.
void returnFreedMemory();

} // namespace tb
