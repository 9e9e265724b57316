#include "device/Pinning.h"

#include "device/CopyEngine.h"
#include "device/Device.h"

#include <algorithm>

namespace tb {

Notes pinningNotes(Device& device)
{
    if (device.info().backend != "cuda" || std::ranges::count(device.copyPaths(), CopyPath::Staged) > 0)
        return {};
    const bool pinsSome = std::ranges::count(device.copyEngine().kinds(), MemoryKind::Pinned) > 0;
    return {fmt::format("The driver of {} refuses to pin {}, so copies go through pageable memory, which is slower.",
                        device.info().id, pinsSome ? "the memory for staged copies" : "host memory")};
}

} // namespace tb
