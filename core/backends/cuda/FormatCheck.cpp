// The format table owns the driver's numbers, because older headers lack some. Those that this header has must agree,
// and it must have exactly those that the table gives for its version.

#include "model/DriverVersions.h"
#include "model/Flags.h"
#include "model/Format.h"

#include <cuda.h>

#include <algorithm>

namespace tb::cuda {
namespace {

constexpr bool tableAgrees(std::string_view name, std::uint32_t value)
{
    for (const FormatRow& row : formatTable()) {
        if ((row.driverName == name) != (row.driverValue == value))
            return false;
    }
    return true;
}

#define TB_FORMAT(name) static_assert(tableAgrees(#name, CU_AD_FORMAT_##name));
#include "TB_FORMAT.inc"
#undef TB_FORMAT

constexpr bool headerHas(std::string_view driverName)
{
#define TB_FORMAT(name) std::string_view(#name),
    constexpr std::array kNames{
#include "TB_FORMAT.inc"
    };
#undef TB_FORMAT
    return std::ranges::count(kNames, driverName) > 0;
}

static_assert(std::ranges::all_of(formatTable(), [](const FormatRow& row) {
    return headerHas(row.driverName) == (row.since <= CUDA_VERSION);
}));

#ifdef CUDA_ARRAY3D_VIDEO_ENCODE_DECODE
static_assert(flag::kVideo == CUDA_ARRAY3D_VIDEO_ENCODE_DECODE && kVideoFlagSince <= CUDA_VERSION);
#else
static_assert(kVideoFlagSince > CUDA_VERSION);
#endif

static_assert(flag::kLayered == CUDA_ARRAY3D_LAYERED && flag::kSurface == CUDA_ARRAY3D_SURFACE_LDST &&
              flag::kCubemap == CUDA_ARRAY3D_CUBEMAP && flag::kGather == CUDA_ARRAY3D_TEXTURE_GATHER &&
              flag::kSparse == CUDA_ARRAY3D_SPARSE && flag::kDeferredMapping == CUDA_ARRAY3D_DEFERRED_MAPPING);

} // namespace
} // namespace tb::cuda
