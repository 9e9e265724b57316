#pragma once

#include "base/Progress.h"
#include "model/Layout.h"

#include <array>

namespace tb {

class Device;
struct Texture;

/// A cube's radiance in the first nine real spherical harmonics, which are orthonormal: red, green and blue for each.
/// They are in the cube's own axes and in the order of kHarmonicNames, all with positive signs.
using Harmonics = std::array<std::array<double, 3>, 9>;
inline constexpr std::array kHarmonicNames{"1", "y", "z", "x", "xy", "yz", "3z^2-1", "xz", "x^2-y^2"};

/// What each of those polynomials is multiplied by.
std::array<double, 9> harmonicFactors();

/// Of linear light in which white is 1, with each texel weighed by its solid angle. Gray gives three equal numbers.
/// Fails for values that are no light, or not finite.
Result<Harmonics> projectOnHarmonics(const Texture& texture, size_t level, size_t cube, Device& device,
                                     Progress& progress);

/// Call it after a change of format has clamped values. Where prefiltered levels then hold more light than the finest,
/// it says so in the texture's recipe.
Result<void> markClampedLight(Texture& texture, Device& device, Progress& progress);

} // namespace tb
