#pragma once

#include "model/Descriptor.h"

#include <array>
#include <optional>
#include <vector>

namespace tb {

/// The sizes that can be solved for. A cube's side is its width, and its layers are cubes.
enum class Dimension : std::uint8_t { Width, Height, Depth, Layers };
inline constexpr std::array kDimensions{Dimension::Width, Dimension::Height, Dimension::Depth, Dimension::Layers};

bool hasDimension(Shape shape, Dimension dimension);
/// "width", "side", "cubes".
std::string_view dimensionName(Shape shape, Dimension dimension);

/// A kind of array whose sizes are wanted.
struct SizeQuestion {
    Shape shape = Shape::TwoD;
    Format format;
    Flags flags = 0;
    size_t mipLevels = 0; ///< A size that has fewer levels gets its full chain.
    size_t pitch = 0;
    /// By Dimension. Those without a value are solved for, and those that the shape lacks are ignored.
    std::array<std::optional<size_t>, kDimensions.size()> fixed{};
    /// One whole number for each side, none of which may then be fixed; or empty.
    std::vector<size_t> proportions;

    std::optional<size_t>& operator[](Dimension dimension) { return fixed[static_cast<size_t>(dimension)]; }
};

/// As SizeQuestion::mipLevels, more than any size has.
constexpr size_t kEveryMipLevel = 64;

/// The kind of an array, with nothing fixed. A full mip chain stays full at every size.
SizeQuestion questionLike(const Descriptor& descriptor);
/// "16:9" or "2x2x1".
Result<std::vector<size_t>> parseProportions(std::string_view text);

} // namespace tb
