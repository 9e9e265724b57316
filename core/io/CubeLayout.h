#pragma once

#include "model/Layout.h"
#include "texel/Orientation.h"

#include <optional>

namespace tb {

/// How the six faces of a cube are stored in images.
enum class CubeLayout : std::uint8_t { Faces, HCross, VCross, HStrip, VStrip, Grid3x2, Equirect, Octahedral };

inline constexpr std::array kCubeLayouts{CubeLayout::Faces,    CubeLayout::HCross,    CubeLayout::VCross,
                                         CubeLayout::HStrip,   CubeLayout::VStrip,    CubeLayout::Grid3x2,
                                         CubeLayout::Equirect, CubeLayout::Octahedral};

/// True for a layout that maps the whole sphere, and so is resampled, where the others hold the faces as they are.
inline bool isProjection(std::optional<CubeLayout> layout)
{
    return layout == CubeLayout::Equirect || layout == CubeLayout::Octahedral;
}

/// False for an equirectangular panorama. Its small mip levels are too coarse to resample: a sun would leak into the
/// faces around it.
inline bool carriesMipLevels(std::optional<CubeLayout> layout)
{
    return layout != CubeLayout::Equirect;
}

/// "h-cross".
std::string_view layoutName(CubeLayout layout);
Result<CubeLayout> parseLayout(std::string_view text);
/// "a horizontal cross".
std::string_view layoutPhrase(CubeLayout layout);

/// The size of the layout's image for faces of `side` texels.
Extent layoutSize(CubeLayout layout, size_t side);

/// How many mip levels of a cube can lie in the same levels of the layout's image. Cells fit only while `side` halves
/// evenly.
size_t levelsInLayout(CubeLayout layout, size_t side);

/// The layout whose proportions an image has exactly; a panorama may be a texel off. A square tells nothing.
std::optional<CubeLayout> layoutFromProportions(size_t width, size_t height);

struct LayoutCell {
    size_t column;
    size_t row;
    texel::Orientation orientation; ///< Its own inverse, so it serves reading and writing.
};

/// Where a face lies, in units of its side. Not for Faces or a projection.
LayoutCell layoutCell(CubeLayout layout, size_t face);

} // namespace tb
