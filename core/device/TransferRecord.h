#pragma once

#include "model/Layout.h"

#include <memory>

namespace tb {

enum class Direction : std::uint8_t { Upload, ReadBack, ArrayToArray, PeerToPeer };

/// How bytes travel between host memory and an array.
enum class CopyPath : std::uint8_t {
    Automatic,  ///< The fastest way for ordinary memory of this size.
    Pageable,   ///< One plain call: cuMemcpy3D, or memcpy on one thread.
    Staged,     ///< Through a pool of pinned chunks, on several threads and streams.
    Threaded,   ///< The CPU device's memcpy on several threads.
    DeviceCopy, ///< Through a second OpenCL buffer, for memory that the host may not touch.
};

/// "upload", "readback", "array-to-array", "peer-to-peer".
std::string_view directionName(Direction direction);
std::string_view copyPathName(CopyPath path);

/// Payload bytes per second, in units of 10^9.
double gigabytesPerSecond(size_t bytes, double seconds);

struct TransferRecord {
    Direction direction = Direction::Upload;
    CopyPath path = CopyPath::Pageable; ///< The one taken. Meaningless between arrays.
    size_t bytes = 0;
    double seconds = 0;    ///< Wall clock, until the data has arrived.
    Descriptor descriptor; ///< This and the rest are of the array that was read back, or else written.
    Region region;
    std::shared_ptr<const std::uint32_t> owner; ///< Array::owner().
};

/// The level and the images, in the shape's words: "level 2, cube 1, face -Y", "slices 0 to 15". Empty for an array
/// that has one of each.
std::string placeText(const Descriptor& descriptor, const Region& region);

} // namespace tb
