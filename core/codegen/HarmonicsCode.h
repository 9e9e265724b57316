#pragma once

#include "measure/Harmonics.h"

#include <string>

namespace tb {

enum class ShaderLanguage : std::uint8_t { Glsl, Hlsl, Cuda };

/// The coefficients as a constant, and a function that gives the diffuse light around a normal from them.
std::string harmonicsCode(const Harmonics& harmonics, ShaderLanguage language);

} // namespace tb
