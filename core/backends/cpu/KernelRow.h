#pragma once

#include "cpu/CpuKernels.h"

namespace tb::cpu {

/// Runs a kernel over one row of elements. Takes copies, which the compiler then knows that the stores cannot change.
template <class Kernel>
std::uint32_t runRow(const Kernel kernel, const Operands operands, texel::Site site, int columns)
{
    std::uint32_t clamped = 0;
    for (site.x = 0; site.x < columns; ++site.x)
        operands.target.store(site.plane, site.x, site.y, site.z,
                              texel::computeElement(kernel, operands.source, operands.second, site, clamped));
    return clamped;
}

/// The same bits, and faster for the usual floating-point panorama.
std::uint32_t runRow(texel::PanoramaToCube kernel, Operands operands, texel::Site site, int columns);

// CpuCompress.cpp has these.
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc1To5>, Operands, texel::Site, int);
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc6h>, Operands, texel::Site, int);
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc7>, Operands, texel::Site, int);

} // namespace tb::cpu
