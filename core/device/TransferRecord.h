#pragma once

#include "model/Descriptor.h"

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
    double seconds = 0; ///< Wall clock, until the data has arrived.
    Shape shape = Shape::TwoD;
    Format format;
    Extent size;
};

} // namespace tb
