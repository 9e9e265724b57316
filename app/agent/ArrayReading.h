#pragma once

#include "app/agent/Watched.h"
#include "model/HostImage.h"

namespace tb::agent {

/// Fails for an array whose texels cannot be copied out.
Result<void> checkReadable(const Descriptor& descriptor);
/// Adds the copies of all levels, packed, to a stream.
Result<void> enqueueRead(const TrackedArray& resource, const Block& to, CUstream stream);
/// As it is now, in its context. It waits for none of the program's streams.
Result<void> readArray(const TrackedArray& resource, const HostImage& image);

} // namespace tb::agent
