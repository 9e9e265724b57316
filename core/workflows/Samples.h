#pragma once

#include "workflows/Recipe.h"

namespace tb {

/// Arrays that the app generates, for trying it without a file.
enum class Sample : std::uint8_t { LabelledCubemap, Volume, LayeredRamp };

inline constexpr std::array kSamples{Sample::LabelledCubemap, Sample::Volume, Sample::LayeredRamp};

/// Computes the texels on the host and uploads them, as loading a file would.
Recipe sampleRecipe(Sample sample);

} // namespace tb
