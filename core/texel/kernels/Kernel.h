#pragma once

#include "texel/kernels/CubeToPanorama.h"
#include "texel/kernels/Difference.h"
#include "texel/kernels/Fill.h"
#include "texel/kernels/HeightToNormal.h"
#include "texel/kernels/Kaiser.h"
#include "texel/kernels/PanoramaToCube.h"
#include "texel/kernels/Pattern.h"
#include "texel/kernels/Prefilter.h"
#include "texel/kernels/Recode.h"
#include "texel/kernels/Remap.h"
#include "texel/kernels/Reproject.h"
#include "texel/kernels/Resample.h"
#include "texel/kernels/Resize.h"
#include "texel/kernels/Retouch.h"

#include <type_traits>
#include <variant>

// A kernel is a small value with
//     template <class Storage> Bits operator()(const Source<Storage>&, OutputElement, std::uint32_t& clamped) const
// or the same with two sources. A device calls it once for each element of each plane of the target region, plane
// after plane but otherwise in any order, and stores the result. A source may be the target region itself if the kernel
// reads no other element of the plane that it is writing.

namespace tb::texel {

using KernelVariant = std::variant<Fill, Remap, Resize, Halve, KaiserMip, PanoramaToCube, CubeToPanorama, Decode,
                                   EncodeYuv, EncodeBlocks<BlockFamily::Bc1To5>, EncodeBlocks<BlockFamily::Bc6h>,
                                   EncodeBlocks<BlockFamily::Bc7>, Paint, Adjust, Pattern, Difference, Resample,
                                   ProjectNearest, GatherLight, MergeLight, Prefilter, Reproject, HeightToNormal>;

/// A struct, so that headers can name it without including every kernel.
struct Kernel : KernelVariant {
    using KernelVariant::KernelVariant;

    const KernelVariant& alternatives() const { return *this; }
};

/// A kernel that is bound by memory has two steps instead, gather() and finish(), so that a GPU thread can have the
/// loads of several elements under way together.
template <class AnyKernel>
concept GatheringKernel = requires { typename AnyKernel::Gathered; };

template <class AnyKernel, class Storage>
TB_HD Bits computeElement(const AnyKernel& kernel, const Source<Storage>& source, const Source<Storage>& second,
                          OutputElement output, std::uint32_t& clamped)
{
    if constexpr (GatheringKernel<AnyKernel>) {
        const auto load = [&](int x, int y, int z) { return source.storage.load(0, x, y, z); };
        return kernel.finish(kernel.gather(load, output), source.format.encoding, clamped);
    } else if constexpr (std::is_invocable_v<AnyKernel, Source<Storage>, OutputElement, std::uint32_t&>) {
        return kernel(source, output, clamped);
    } else {
        return kernel(source, second, output, clamped);
    }
}

} // namespace tb::texel
