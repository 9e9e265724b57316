// The format table owns the driver's numbers, because older headers lack some. Those that this header has must agree.

#include "model/Flags.h"
#include "model/Format.h"

#include <cuda.h>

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

static_assert(flag::kLayered == CUDA_ARRAY3D_LAYERED && flag::kSurface == CUDA_ARRAY3D_SURFACE_LDST &&
              flag::kCubemap == CUDA_ARRAY3D_CUBEMAP && flag::kGather == CUDA_ARRAY3D_TEXTURE_GATHER &&
              flag::kSparse == CUDA_ARRAY3D_SPARSE && flag::kDeferredMapping == CUDA_ARRAY3D_DEFERRED_MAPPING);

} // namespace
} // namespace tb::cuda
