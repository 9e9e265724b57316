#pragma once

#include "codegen/CodeExport.h"
#include "device/CopyKinds.h"
#include "model/Layout.h"

namespace tb {

enum class CopyWay : std::uint8_t {
    Direct,
    Memset,      ///< Of linear or pitched memory. There is no source.
    Staged,      ///< Between pageable memory and the device, through a ring of pinned chunks.
    Peer,        ///< The source is on a second GPU.
    PeerViaHost, ///< The same, through pageable memory.
};

/// A copy for a program to make.
struct CopyTask {
    Descriptor descriptor;
    MemoryKind source = MemoryKind::Pageable;
    MemoryKind target = MemoryKind::Array;
    CopyWay way = CopyWay::Direct;
    /// What is copied of each level from the first on, with all its images. Only Direct and Memset take less than all.
    std::vector<Region> regions;
    bool asynchronous = false; ///< This and the next apply to Direct.
    bool infersDirection = false;
    Scheduling scheduling = Scheduling::Automatic;
    std::string remark; ///< A line for the first comment.
};

/// A complete program that makes both ends, times the copy, and checks every byte of the target. Fails, with the
/// reason, where the API cannot express the case.
Result<std::string> generateCopyProgram(CodeApi api, CopyTask task);

} // namespace tb
