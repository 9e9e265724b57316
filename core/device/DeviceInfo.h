#pragma once

// What a device says about itself and its arrays, as plain values.

#include "base/Text.h"
#include "model/MemoryFlags.h"

namespace tb {

struct DeviceInfo {
    std::string id; ///< "cpu", "cuda:0".
    std::string name;
    std::string backend;
    bool emulated = false;          ///< Not a GPU: its limits come from a profile, and its copies are host copies.
    std::vector<std::string> peers; ///< The devices whose memory this one can be given access to.
    std::string pciAddress;         ///< "0000:3b:00.0", or empty.

    /// Pixel work and the texture unit are the CPU code's, also for an OpenCL device.
    bool computesOnHost() const { return backend != "cuda"; }
};

struct MemoryUse {
    size_t free = 0;
    size_t total = 0;
};

/// What OpenCL says of the buffer or image under an array.
struct MemoryObject {
    std::string type; ///< "CL_MEM_OBJECT_BUFFER".
    size_t size = 0;
    size_t offset = 0; ///< Within the parent of a sub-buffer.
    MemoryFlags flags = 0;
    size_t referenceCount = 0;
    std::uintptr_t context = 0;
    std::uintptr_t parent = 0;
    std::string imageFormat; ///< Empty for a buffer.
    Notes remarks;           ///< Where Texelbench has to go a way round.
};

/// A driver's own answer to a descriptor.
enum class Support : std::uint8_t {
    Refused,
    Accepted,
    StandIn, ///< The device lacks the format, and keeps its bits in another.
};

} // namespace tb
