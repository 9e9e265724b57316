#include "device/Pieces.h"

#include "base/Checked.h"
#include "texel/kernels/Kernel.h"

#include <algorithm>

namespace tb {
namespace {

void cutInto(std::vector<Region>& pieces, const Region& region, const std::function<bool(const Region&)>& fits)
{
    if ((region.size.depth == 1 && region.size.height <= kPieceRows) || fits(region)) {
        pieces.push_back(region);
        return;
    }
    const bool cutsImages = region.size.depth > 1;
    const auto start = cutsImages ? &Region::z : &Region::y;
    const auto length = cutsImages ? &Extent::depth : &Extent::height;
    Region first = region;
    Region second = region;
    first.size.*length = roundUp(region.size.*length / 2, cutsImages ? 1 : kPieceRows);
    second.*start += first.size.*length;
    second.size.*length -= first.size.*length;
    cutInto(pieces, first, fits);
    cutInto(pieces, second, fits);
}

template <class... Kernels>
bool isOneOf(const texel::KernelVariant& kernel)
{
    return (std::holds_alternative<Kernels>(kernel) || ...);
}

/// How a filter lays a target over its source. The regions may be parts of the wholes that are scaled.
struct Scaling {
    texel::Int3 sourceWhole, targetWhole;
    texel::Int3 sourceCorner{}, targetCorner{};
    int reach = 0; ///< In target texels, beyond the one that is computed.
};

Region scaledSource(const Scaling& scaling, Extent source, const Region& piece)
{
    Region under = piece;
    const auto scale = [&](size_t Region::* start, size_t Extent::* length, int texel::Int3::* axis) {
        const std::int64_t from = scaling.sourceWhole.*axis;
        const std::int64_t to = scaling.targetWhole.*axis;
        std::int64_t first = static_cast<std::int64_t>(piece.*start) + scaling.targetCorner.*axis;
        std::int64_t end = first + static_cast<std::int64_t>(piece.size.*length);
        // One more at each end covers the rounding, and the neighbour that an enlargement blends with.
        if (from != to) {
            first = (first - scaling.reach) * from / to - 1;
            end = (end + scaling.reach) * from / to + 2;
        }
        const auto within = [&](std::int64_t at) {
            return static_cast<size_t>(std::clamp<std::int64_t>(at - scaling.sourceCorner.*axis, 0,
                                                                static_cast<std::int64_t>(source.*length)));
        };
        under.*start = within(first);
        under.size.*length = within(end) - under.*start;
    };
    scale(&Region::x, &Extent::width, &texel::Int3::x);
    scale(&Region::y, &Extent::height, &texel::Int3::y);
    scale(&Region::z, &Extent::depth, &texel::Int3::z);
    return under;
}

} // namespace

std::vector<Region> cutIntoPieces(const Region& region, const std::function<bool(const Region&)>& fits)
{
    std::vector<Region> pieces;
    cutInto(pieces, region, fits);
    return pieces;
}

Region sourceOfPiece(texel::Orientation orientation, Extent size, const Region& piece)
{
    Region from = piece;
    from.x = orientation.flipX ? size.width - piece.x - piece.size.width : piece.x;
    from.y = orientation.flipY ? size.height - piece.y - piece.size.height : piece.y;
    if (orientation.transposed) {
        std::swap(from.x, from.y);
        std::swap(from.size.width, from.size.height);
    }
    return from;
}

Region sourceOfPiece(const texel::Kernel& kernel, Extent source, Extent target, const Region& piece)
{
    using namespace texel;
    const KernelVariant& any = kernel.alternatives();
    Scaling scaling{forKernels(source), forKernels(target)};
    if (const auto* remap = std::get_if<Remap>(&any))
        return sourceOfPiece(remap->orientation, target, piece);
    if (isOneOf<PanoramaToCube, CubeToPanorama, ProjectNearest, Reproject, Prefilter>(any))
        return {piece.level, 0, 0, 0, source};
    if (isOneOf<GatherLight, MergeLight, HeightToNormal>(any))
        return {piece.level, 0, 0, piece.z, {source.width, source.height, piece.size.depth}};
    if (const auto* resample = std::get_if<Resample>(&any))
        scaling = {resample->sourceWhole, resample->targetWhole, resample->sourceCorner, resample->targetCorner};
    if (const auto* kaiser = std::get_if<KaiserMip>(&any)) {
        scaling.reach = kKaiserReach;
        if (kaiser->wraps)
            return {piece.level, 0, 0, 0, source};
        if (kaiser->isCube) {
            const size_t first = piece.z / kFaces * kFaces;
            return {piece.level,
                    0,
                    0,
                    first,
                    {source.width, source.height, roundUp(piece.z + piece.size.depth, kFaces) - first}};
        }
    }
    // The other kernels scale with the box filter, or read the place that they write.
    return scaledSource(scaling, source, piece);
}

} // namespace tb
