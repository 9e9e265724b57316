#include "device/TransferRecord.h"

namespace tb {

std::string_view directionName(Direction direction)
{
    constexpr std::array kNames{"upload", "readback", "array-to-array", "peer-to-peer"};
    return kNames[static_cast<size_t>(direction)];
}

std::string_view copyPathName(CopyPath path)
{
    constexpr std::array kNames{"automatic", "pageable", "staged", "threaded", "device-copy"};
    return kNames[static_cast<size_t>(path)];
}

double gigabytesPerSecond(size_t bytes, double seconds)
{
    return seconds > 0 ? static_cast<double>(bytes) / seconds / 1e9 : 0;
}

} // namespace tb
