#include "LzfFilter.h"

#include "Lzf.h"

#include <hdf5.h>

#include <algorithm>
#include <cstdint>
#include <span>

namespace tb {
namespace {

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
