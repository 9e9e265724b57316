#include "measure/Statistics.h"

#include "base/Checked.h"
#include "document/Texture.h"
#include "model/RegionBounds.h"
#include "pixels/PixelWork.h"

namespace tb {
namespace {

/// Cuts about `most` texels off the end of a region at which a search begins, and returns them. They are whole images,
/// or rows where it has one image, or texels where it has one row. The rest may be empty.
Region takeFront(Region& region, size_t most, SearchOrder order)
{
    const auto [start, length] = region.size.depth > 1    ? std::pair(&Region::z, &Extent::depth)
                                 : region.size.height > 1 ? std::pair(&Region::y, &Extent::height)
                                                          : std::pair(&Region::x, &Extent::width);
    const size_t each = texelsIn(region) / region.size.*length;
    Region front = region;
    front.size.*length = std::clamp<size_t>(most / each, 1, region.size.*length);
    region.size.*length -= front.size.*length;
    if (order == SearchOrder::Forward)
        region.*start += front.size.*length;
    else
        front.*start += region.size.*length;
    return front;
}

} // namespace

Result<texel::RawStatistics> gatherStatistics(const Texture& texture, const Region& region, texel::Binning binning,
                                              PixelWork& work)
{
    Device& device = work.device();
    // Small on the CPU device, so that frames get their turn between slabs.
    const Format decoded = texture.array->format().decoded();
    const size_t most = std::min(device.info().computesOnHost() ? 8 * kMiB : kGiB, packedBytes(decoded, region.size));
    const std::vector<Slab> slabs =
        splitIntoSlabs(decoded, region, texture.array->format().isPlain() ? most : work.roomFor(most));
    texel::RawStatistics total;
    for (size_t index = 0; index < slabs.size(); ++index) {
        TB_TRY(work.progress().advance(static_cast<double>(index), static_cast<double>(slabs.size())));
        const PixelWork::OwnedRegion texels =
            TB_TRY(work.plain({texture.array.get(), slabs[index].region}, texture.tags));
        total.merge(TB_TRY(device.gatherStatistics(texels.part, binning)));
    }
    return total;
}

Result<bool> codesFit(const Texture& texture, Format integers, PixelWork& work)
{
    const Encoding own = texture.array->format().decoded().encoding();
    const double scale = texel::isNormalized(own) ? texel::fullScaleCode(own, 0) : 1;
    const texel::ChannelSums sums =
        TB_TRY(gatherStatistics(texture, wholeLevel(texture.descriptor()), {}, work)).sums[0];
    return sums.lowest >= 0 && std::round(sums.highest * scale) <= texel::fullScaleCode(integers.encoding(), 0);
}

Result<std::optional<texel::Int3>> findFirst(const Texture& texture, Region region,
                                             const std::function<bool(const texel::RawStatistics&)>& holds,
                                             PixelWork& work, SearchOrder order)
{
    // Pieces that double find a near texel without a pass over all the others.
    for (size_t most = 1 << 16; texelsIn(region) > 0; most *= 2) {
        Region piece = takeFront(region, most, order);
        if (!holds(TB_TRY(gatherStatistics(texture, piece, {}, work))))
            continue;
        // Halving the images, then the rows, then the columns costs as much as one more pass.
        while (texelsIn(piece) > 1) {
            const Region front = takeFront(piece, texelsIn(piece) / 2, order);
            if (holds(TB_TRY(gatherStatistics(texture, front, {}, work))))
                piece = front;
        }
        return forKernels({piece.x, piece.y, piece.z});
    }
    return std::nullopt;
}

Result<Statistics> computeStatistics(const Texture& texture, const Region& region, bool withHistogram, Device& device,
                                     Progress& progress)
{
    progress.beginStage("Measuring");
    PixelWork work(device, progress);
    const Format plain = texture.array->format().decoded();
    const texel::RawStatistics raw = TB_TRY(gatherStatistics(texture, region, {}, work));

    Statistics statistics;
    texel::ChannelSums colors;
    for (int c = 0; c < texture.tags.colorChannels(plain); ++c)
        colors.merge(raw.sums[c]);
    if (colors.lowest <= colors.highest)
        statistics.range = {colors.lowest, colors.highest};
    texel::RawStatistics counted;
    if (withHistogram && statistics.range) {
        const double span = colors.highest > colors.lowest ? colors.highest - colors.lowest : 1;
        counted = TB_TRY(gatherStatistics(texture, region, {colors.lowest, texel::kHistogramBins / span}, work));
    }
    for (int c = 0; c < plain.channels(); ++c) {
        const texel::ChannelSums& sums = raw.sums[c];
        const size_t finite = texelsIn(region) - sums.nans - sums.infinities;
        const auto ifAny = [finite](double value) {
            return finite > 0 ? value : std::numeric_limits<double>::quiet_NaN();
        };
        const auto count = static_cast<double>(std::max<size_t>(finite, 1));
        const double mean = sums.sum / count;
        double variance = sums.lowest < sums.highest ? sums.sumOfSquares / count - mean * mean : 0;
        // Far from 0, that difference cancels all its digits, and takes another pass.
        if (sums.lowest < sums.highest && variance < 1e-7 * mean * mean)
            variance = TB_TRY(gatherStatistics(texture, region, {mean, 0}, work)).sums[c].sumOfSquares / count;
        statistics.channels.push_back({ifAny(sums.lowest),
                                       ifAny(sums.highest),
                                       ifAny(mean),
                                       ifAny(std::sqrt(variance)),
                                       sums.nans,
                                       sums.infinities,
                                       {}});
        if (withHistogram && c < texture.tags.colorChannels(plain))
            statistics.channels.back().histogram.assign(std::begin(counted.counts[c]), std::end(counted.counts[c]));
    }
    return statistics;
}

} // namespace tb
