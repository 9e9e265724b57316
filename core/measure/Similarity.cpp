#include "measure/Similarity.h"

#include <algorithm>

namespace tb {

texel::SsimPass SsimPiece::placed(texel::SsimPass pass) const
{
    pass.left = static_cast<int>(centers.x - texels.x);
    pass.top = static_cast<int>(centers.y - texels.y);
    pass.width = static_cast<int>(centers.size.width);
    pass.height = static_cast<int>(centers.size.height);
    return pass;
}

bool hasWholeWindows(Extent size)
{
    return std::min(size.width, size.height) >= texel::kSsimSide;
}

std::vector<SsimPiece> ssimPieces(const Region& images, bool everyTexel, size_t mostTexels)
{
    if (!everyTexel && !hasWholeWindows(images.size))
        return {};
    constexpr size_t kReach = texel::kSsimReach;
    // Both keep a piece within what any device allows an array, and the first keeps it many rows high.
    constexpr size_t kMostColumns = 4096;
    constexpr size_t kMostRowsOrImages = 2000;
    const auto [width, height, depth] = images.size;
    const size_t inset = everyTexel ? 0 : kReach;
    const size_t columns = std::min(width, kMostColumns);
    const size_t rows = std::clamp<size_t>(mostTexels / columns, 1, std::min(height, kMostRowsOrImages));
    const size_t together = std::clamp<size_t>(mostTexels / (columns * rows), 1, kMostRowsOrImages);

    std::vector<SsimPiece> pieces;
    for (size_t z = 0; z < depth; z += together) {
        for (size_t y = inset; y < height - inset; y += rows) {
            for (size_t x = inset; x < width - inset; x += columns) {
                const Extent size{std::min(columns, width - inset - x), std::min(rows, height - inset - y),
                                  std::min(together, depth - z)};
                const size_t left = x - std::min(x, kReach);
                const size_t top = y - std::min(y, kReach);
                const Extent reached{std::min(x + size.width + kReach, width) - left,
                                     std::min(y + size.height + kReach, height) - top, size.depth};
                pieces.push_back({{images.level, images.x + x, images.y + y, images.z + z, size},
                                  {images.level, images.x + left, images.y + top, images.z + z, reached}});
            }
        }
    }
    return pieces;
}

int similarityChannels(const ArrayPair& pair, const texel::ErrorSums& errors)
{
    const int colors = std::max(pair.colorChannels(0), pair.colorChannels(1));
    const texel::ChannelErrors& last = errors.channels[pair.channels() - 1];
    const bool isBlank = last.largest() == 0 && last.lowest(true) == last.highest(true) &&
                         last.sums[texel::ChannelErrors::NonFinite] == 0;
    return isBlank ? colors : pair.countedChannels();
}

texel::SsimPass ssimPassFor(const ArrayPair& pair, const texel::ErrorSums& errors, int channels, double peak)
{
    texel::SsimPass pass{.channels = channels, .byCodes = pair.byCodes(), .peak = peak};
    for (int c = 0; c < channels; ++c) {
        const texel::ChannelErrors& own = errors.channels[c];
        const double lowest = std::min(own.lowest(false), own.lowest(true));
        const double highest = std::max(own.highest(false), own.highest(true));
        pass.centers[c] = lowest <= highest ? std::clamp(0.0, lowest, highest) : 0;
    }
    return pass;
}

Result<texel::SsimSums> gatherSsim(const ArrayPair& pair, std::span<const Region> parts, const texel::SsimPass& pass,
                                   Array* map)
{
    const size_t most = pair.texelsAtOnce();
    std::vector<SsimPiece> pieces;
    for (const Region& part : parts)
        std::ranges::copy(ssimPieces(part, map != nullptr, most), std::back_inserter(pieces));
    texel::SsimSums sums;
    for (size_t index = 0; index < pieces.size(); ++index) {
        TB_TRY(pair.work().progress().advance(static_cast<double>(index), static_cast<double>(pieces.size())));
        const SsimPiece& piece = pieces[index];
        const PixelWork::OwnedRegion first = TB_TRY(pair.texels(0, piece.texels));
        const PixelWork::OwnedRegion second = TB_TRY(pair.texels(1, piece.texels));
        const ArrayRegion target{map, piece.centers};
        sums.merge(TB_TRY(pair.work().device().gatherSsim(first.part, second.part, piece.placed(pass), target)));
    }
    return sums;
}

std::optional<double> meanOf(const texel::SsimSums& sums)
{
    return sums.windows > 0 ? std::optional(sums.sum / sums.windows) : std::nullopt;
}

} // namespace tb
