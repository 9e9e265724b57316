#pragma once

#include <cstddef>

namespace tb {

/// Bytes that this process can still use without swapping or passing its container's limit.
size_t availableHostMemory();

/// Asks for huge pages under a large block, which makes its first touch several times faster.
void preferHugePages(void* data, size_t size);

} // namespace tb
