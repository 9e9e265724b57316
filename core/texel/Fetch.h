#pragma once

#include "texel/Portable.h"
#include "texel/TexelFormat.h"

namespace tb::texel {

/// The family of CUDA functions that a kernel reads with, as tex2D, tex2DLod, tex2DGrad, tex2Dgather and surf2Dread.
enum class FetchCall : std::uint8_t { Plain, Lod, Grad, Gather, Surface };

struct FetchMethod {
    FetchCall call = FetchCall::Plain;
    int component = 0;          ///< The channel that Gather collects.
    bool clampsSurface = false; ///< Beyond a surface: cudaBoundaryModeClamp, else cudaBoundaryModeZero.
    bool operator==(const FetchMethod&) const = default;
};

/// The arguments of one call. Those that the shape or the call lacks are ignored.
struct FetchPoint {
    Float3 at{};   ///< A coordinate or a direction. For a surface, whole texels, with the slice or face as z.
    int index = 0; ///< The layer or cube, or the element of linear memory.
    float lod = 0; ///< For a surface, the level that it was made for.
    Float3 dx{};   ///< The gradients, dPdx and dPdy.
    Float3 dy{};
    bool operator==(const FetchPoint&) const = default;
};

/// A coordinate of a surface as the int that its call takes. Far ones stay beyond every surface without overflowing.
TB_HD int surfaceIndex(float coordinate)
{
    return floorToInt(clampTo(coordinate, -0x1p24F, 0x1p24F));
}

} // namespace tb::texel
