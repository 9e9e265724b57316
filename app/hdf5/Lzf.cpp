#include "Lzf.h"

#include <hdf5.h>

#include <algorithm>
#include <cstdint>
#include <span>

namespace tb {
namespace {

/// Returns the bytes written, or 0 where the input is damaged or gives too many.
size_t expandLzf(std::span<const std::uint8_t> input, std::span<std::uint8_t> output)
{
    size_t written = 0;
    for (size_t at = 0; at < input.size();) {
        const size_t control = input[at++];
        // Either up to 32 literal bytes follow, or the place of earlier ones to repeat.
        const bool isLiteral = control < 32;
        const bool isLong = control >> 5 == 7;
        const size_t following = isLiteral ? control + 1 : 1 + static_cast<size_t>(isLong);
        if (following > input.size() - at)
            return 0;
        const size_t length = isLiteral ? following : (control >> 5) + (isLong ? input[at] : 0) + 2;
        const size_t distance = isLiteral ? 0 : ((control & 31) << 8) + input[at + following - 1] + 1;
        if (length > output.size() - written || distance > written)
            return 0;
        for (size_t index = 0; index < length; ++index, ++written)
            output[written] = isLiteral ? input[at + index] : output[written - distance];
        at += following;
    }
    return written;
}

/// h5py stores a chunk's size as the filter's third value.
size_t lzfFilter(unsigned /*flags*/, size_t count, const unsigned* values, size_t bytes, size_t* capacity,
                 void** buffer)
{
    // Three bytes repeat at most 264. A checksum may come before the filter.
    const size_t most = std::min<size_t>(bytes * 88, count > 2 && values[2] != 0 ? size_t{values[2]} + 64 : SIZE_MAX);
    auto* expanded = static_cast<std::uint8_t*>(H5allocate_memory(most, false));
    if (expanded == nullptr)
        return 0;
    const size_t written = expandLzf({static_cast<const std::uint8_t*>(*buffer), bytes}, {expanded, most});
    H5free_memory(*buffer);
    *buffer = expanded;
    *capacity = most;
    return written;
}

} // namespace

void registerLzfFilter()
{
    constexpr H5Z_filter_t kLzf = 32000;
    const H5Z_class2_t filter{H5Z_CLASS_T_VERS, kLzf, 0, 1, "lzf", nullptr, nullptr, lzfFilter};
    H5Zregister(&filter);
}

} // namespace tb
