#pragma once

#include "cpu/CpuKernels.h"

namespace tb::cpu {

/// The elements that are computed between two looks at whether the work is cancelled.
constexpr int kLongestRun = 256;

/// Runs a kernel over a row's elements from the site up to `end`, at most kLongestRun. Takes copies, which the compiler
/// then knows that the stores cannot change.
template <class Kernel>
std::uint32_t runRow(const Kernel kernel, const Operands operands, texel::Site site, int end)
{
    std::uint32_t clamped = 0;
    for (; site.x < end; ++site.x)
        operands.target.store(site.plane, site.x, site.y, site.z,
                              texel::computeElement(kernel, operands.source, operands.second, site, clamped));
    return clamped;
}

std::uint32_t runRow(texel::PanoramaToCube kernel, Operands operands, texel::Site site, int end);

// CpuCompress.cpp has these.
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc1To5>, Operands, texel::Site, int);
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc6h>, Operands, texel::Site, int);
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc7>, Operands, texel::Site, int);

} // namespace tb::cpu
