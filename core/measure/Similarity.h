#pragma once

// How SSIM is cut into pieces, and what it counts.

#include "measure/ArrayPair.h"
#include "texel/Ssim.h"

namespace tb {

/// Some windows of some images, with the texels that they reach.
struct SsimPiece {
    Region centers;
    Region texels;

    /// With this piece's windows.
    texel::SsimPass placed(texel::SsimPass pass) const;
};

bool hasWholeWindows(Extent size);

/// Pieces of about `mostTexels` for the windows within `images`: the whole ones, or with `everyTexel` one around each
/// texel.
std::vector<SsimPiece> ssimPieces(const Region& images, bool everyTexel, size_t mostTexels);

/// All but an alpha that has one value throughout both arrays, as an RGB picture's does.
int similarityChannels(const ArrayPair& pair, const texel::ErrorSums& errors);

/// For texels with these errors. It has no windows yet.
texel::SsimPass ssimPassFor(const ArrayPair& pair, const texel::ErrorSums& errors, int channels, double peak);

/// Over the windows of the parts. With a `map`, whose texels correspond to the first array's, they are those of every
/// texel.
Result<texel::SsimSums> gatherSsim(const ArrayPair& pair, std::span<const Region> parts, const texel::SsimPass& pass,
                                   Array* map = nullptr);

std::optional<double> meanOf(const texel::SsimSums& sums);

} // namespace tb
