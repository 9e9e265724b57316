#pragma once

#include "cpu/CpuKernels.h"

namespace tb::cpu {

/// The elements that are computed between two looks at whether the work is cancelled.
constexpr int kLongestRun = 256;

/// Runs a kernel over a row's elements from `output` up to `end`, at most kLongestRun. Takes copies, which the
/// compiler then knows that the stores cannot change.
template <class Kernel>
std::uint32_t runRow(const Kernel kernel, const Operands operands, texel::OutputElement output, int end)
{
    std::uint32_t clamped = 0;
    for (; output.x < end; ++output.x)
        operands.target.store(output.plane, output.x, output.y, output.z,
                              texel::computeElement(kernel, operands.source, operands.second, output, clamped));
    return clamped;
}

std::uint32_t runRow(texel::PanoramaToCube kernel, Operands operands, texel::OutputElement output, int end);

// CpuCompress.cpp has these.
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc1To5>, Operands, texel::OutputElement,
                                     int);
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc6h>, Operands, texel::OutputElement,
                                     int);
extern template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc7>, Operands, texel::OutputElement, int);

} // namespace tb::cpu
