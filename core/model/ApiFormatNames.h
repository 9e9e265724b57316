#pragma once

#include "base/Error.h"

namespace tb {

/// Our name for a format, and what another name says beyond it.
struct RespelledFormat {
    std::string name;
    bool srgb = false; ///< Of a plain format, where CUDA leaves the curve to the sampler.
    bool blueFirst = false;
    bool bigEndian = false;
};

/// Turns a name of DXGI, Direct3D 9, Vulkan, OpenGL, WebGPU, Metal, NumPy, PyTorch or C into ours, which may have three
/// channels or 64 bits ("f64x3"). Any other comes back in lower case. Fails for those that CUDA has no twin of.
Result<RespelledFormat> respellFormat(std::string_view text);

} // namespace tb
