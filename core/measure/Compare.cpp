#include "measure/Compare.h"

#include "measure/Similarity.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/Omissions.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

using texel::ChannelErrors;

Result<WorstValue> locateWorst(const ArrayPair& pair, const Region& slab, double difference)
{
    const ArrayPtr array = TB_TRY(pair.work().temporary({Encoding::F32, 1}, slab.size));
    const Texture differences{array, {}};
    TB_TRY(pair.subtract({.givesError = true}, slab, wholeLevel(*differences.array)));
    const auto isWorst = [&](const texel::RawStatistics& statistics) {
        const texel::ChannelSums& sums = statistics.sums[0];
        return sums.nans + sums.infinities > 0 || sums.highest >= difference;
    };
    const texel::Int3 at = TB_TRY(findFirst(differences, wholeLevel(differences.descriptor()), isWorst, pair.work()))
                               .value_or(texel::Int3{});
    const Region one{slab.level, slab.x + at.x, slab.y + at.y, slab.z + at.z, {}};
    const texel::Double4 a = TB_TRY(pair.values(0, one));
    const texel::Double4 b = TB_TRY(pair.values(1, one));
    int worst = 0;
    for (int c = 1; c < pair.countedChannels(); ++c)
        worst = texel::distanceBetween(a[c], b[c]) > texel::distanceBetween(a[worst], b[worst]) ? c : worst;
    return WorstValue{slab.level, forKernels({one.x, one.y, one.z}), worst, a[worst], b[worst]};
}

Notes comparisonNotes(const ArrayPair& pair, bool isOfEveryLevel)
{
    const Texture& a = pair.texture(0);
    const Texture& b = pair.texture(1);
    const Descriptor& first = a.descriptor();
    const Descriptor& second = b.descriptor();
    Notes notes;
    if (first.shape() != second.shape())
        notes.push_back(fmt::format("A {} is compared with a {}, image by image.", shapeNoun(first.shape()),
                                    shapeNoun(second.shape())));
    if (a.tags.transfer != b.tags.transfer) {
        notes.push_back(fmt::format("One array is {} and the other {}. They are compared {}.",
                                    transferName(a.tags.transfer), transferName(b.tags.transfer),
                                    pair.common() && pair.common()->front().transfer == pair.common()->back().transfer
                                        ? "in linear light"
                                        : "as they are"));
    }
    if (isOfEveryLevel && first.levelCount() != second.levelCount())
        notes.push_back(fmt::format("The arrays have {} and {} mip levels; the {} that both have {} compared.",
                                    first.levelCount(), second.levelCount(), pair.levels(),
                                    pair.levels() == 1 ? "is" : "are"));
    if (pair.plainFormat(0).channels() != pair.plainFormat(1).channels())
        notes.push_back(fmt::format("The array with fewer channels is widened to {}.", pair.channels()));
    if (pair.byCodes() &&
        (texel::isNormalized(pair.plainFormat(0).encoding()) || texel::isNormalized(pair.plainFormat(1).encoding())))
        notes.emplace_back("One format is normalized and the other is not, so their stored codes are compared.");
    return notes;
}

/// For a slab whose values differ somewhere.
Result<void> listDifferingImages(const ArrayPair& pair, const Region& slab, Comparison& comparison)
{
    for (size_t image = slab.z; image < slab.z + slab.size.depth; ++image) {
        if (comparison.differingImages.contains(image))
            continue;
        const Region one{slab.level, slab.x, slab.y, image, {slab.size.width, slab.size.height, 1}};
        if (slab.size.depth == 1 || TB_TRY(pair.errors(one)).over().largest() > 0)
            comparison.differingImages[image] = slab.level;
    }
    return {};
}

/// A comparison with the default peak and without its similarity, and what those are found from.
struct PairFindings {
    ArrayPair pair;
    Comparison comparison;
    std::vector<Region> finestParts;
    texel::ErrorSums finest; ///< Of those parts.
    texel::ErrorSums all;
    double texels = 0;

    /// Rises with the PSNR of the finite pairs, so that a NaN does not make all bases look alike.
    double likeness() const { return comparison.peak / std::sqrt(all.over().sums[ChannelErrors::Squares]); }
};

/// The same sums, as far as the ranges of the two sides go, with the other side as the reference.
texel::ErrorSums withSidesSwapped(texel::ErrorSums sums)
{
    for (ChannelErrors& channel : sums.channels) {
        std::swap(channel.greatest[ChannelErrors::Value], channel.greatest[ChannelErrors::Reference]);
        std::swap(channel.greatest[ChannelErrors::MinusValue], channel.greatest[ChannelErrors::MinusReference]);
    }
    return sums;
}

Result<PairFindings> comparePair(const ArrayPair& pair, const ComparisonRequest& request)
{
    PairFindings found{pair, {request.region ? 1 : pair.levels()}};
    Comparison& comparison = found.comparison;
    comparison.absentImages = request.listing.value_or(ImageListing()).absentImages;
    const std::vector<Region> parts = pair.parts(request.region, comparison.absentImages);
    if (parts.empty() && request.region)
        return fail(ErrorKind::BadArgument, "The other array does not have this image.");
    const size_t finestLevel = request.region.value_or(Region()).level;
    std::ranges::copy_if(parts, std::back_inserter(found.finestParts),
                         [&](const Region& part) { return part.level == finestLevel; });
    const Descriptor& descriptor = pair.texture(0).descriptor();
    const bool listsImages = request.listing && descriptor.levelExtent(0).depth > 1;
    Region worstSlab;
    const auto compareSlab = [&](const Region& slab) -> Result<void> {
        const texel::ErrorSums sums = TB_TRY(pair.errors(slab, request.reference));
        const double largest = sums.over().largest();
        if (largest > found.all.over().largest())
            worstSlab = slab;
        if (listsImages && largest > 0 && (slab.level == 0 || descriptor.shape() != Shape::ThreeD))
            TB_TRY(listDifferingImages(pair, slab, comparison));
        found.all.merge(sums);
        if (slab.level == finestLevel)
            found.finest.merge(sums);
        found.texels += static_cast<double>(slab.size.width * slab.size.height * slab.size.depth);
        return {};
    };
    TB_TRY(pair.forEachSlab(parts, compareSlab));
    const auto rootMeanSquare = [&](int channels) {
        const ChannelErrors errors = found.all.over((1U << channels) - 1);
        return std::isinf(errors.largest())
                   ? errors.largest()
                   : std::sqrt(errors.sums[ChannelErrors::Squares] / (found.texels * channels));
    };
    const ChannelErrors total = found.all.over();
    comparison.largestFinite = total.largestFinite();
    comparison.rmse = rootMeanSquare(pair.countedChannels());
    comparison.colorRmse = rootMeanSquare(pair.colorChannels(0));
    comparison.peak = pair.peakOf(request.reference == 1 ? found.finest : withSidesSwapped(found.finest));
    if (total.largest() > 0) {
        const WorstValue worst = TB_TRY(locateWorst(pair, worstSlab, total.largest()));
        comparison.worst = worst;
        comparison.maxAbs = texel::distanceBetween(worst.first, worst.second);
    }
    return found;
}

/// Where nothing says which basis is meant, it is the one on which the whole arrays are most alike.
Result<PairFindings> compareOnBestBasis(const Texture& first, const Texture& second, const ComparisonRequest& request,
                                        PixelWork& work)
{
    const auto compare = [&](ComparisonBasis basis, const ComparisonRequest& asked) -> Result<PairFindings> {
        PairFindings found = TB_TRY(comparePair({first, second, work, basis}, asked));
        found.comparison.basis = basis;
        return found;
    };
    const std::vector<ComparisonBasis> others = otherBases(first, second);
    if (request.basis != ComparisonBasis::Meaning || others.empty())
        return compare(request.basis, request);
    ComparisonRequest ofWhole = request;
    ofWhole.region.reset();
    PairFindings best = TB_TRY(compare(ComparisonBasis::Meaning, ofWhole));
    for (const ComparisonBasis basis : others) {
        if (!best.comparison.worst)
            break;
        PairFindings found = TB_TRY(compare(basis, ofWhole));
        if (found.likeness() > best.likeness())
            best = std::move(found);
    }
    return request.region ? compare(best.comparison.basis, request) : std::move(best);
}

Result<PairFindings> compareFully(const Texture& first, const Texture& second, const ComparisonRequest& request,
                                  PixelWork& work)
{
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    if (request.region) {
        TB_TRY(checkTexels(first.descriptor(), *request.region));
        TB_TRY(checkTexels(second.descriptor(), *request.region));
    }
    work.progress().beginStage("Comparing");
    PairFindings found = TB_TRY(compareOnBestBasis(first, second, request, work));
    Comparison& comparison = found.comparison;
    comparison.notes = comparisonNotes(found.pair, !request.region);
    const Format format = first.array->format();
    if (!comparison.worst && format.isYuv() && format == second.array->format() &&
        first.tags.yuvColor() == second.tags.yuvColor()) {
        PairFindings ofSamples = TB_TRY(comparePair({first, second, work, ComparisonBasis::Stored, true}, request));
        ofSamples.comparison.notes = {
            "The colors are equal but the samples are not, so the figures are of Y, U and V."};
        ofSamples.comparison.basis = comparison.basis;
        if (ofSamples.comparison.worst)
            found = std::move(ofSamples);
    }
    comparison.coversEveryLevel =
        !request.region && first.descriptor().levelCount() == second.descriptor().levelCount();
    comparison.mismatches = geometryMismatches(first.tags, second.tags);
    for (const bool isOfFirst : {true, false}) {
        for (const Omission& omission : missingValues((isOfFirst ? first : second).tags))
            comparison.uncompared.push_back({isOfFirst, omission.kind,
                                             fmt::format("{} also has {}", isOfFirst ? "A" : "B", omission.what),
                                             omission.remedy});
    }
    if (!comparison.uncompared.empty() && haveEqualSources(first.tags.source, second.tags.source))
        comparison.uncompared.clear();
    return found;
}

Result<Similarity> similarityOf(const PairFindings& found)
{
    const ArrayPair& pair = found.pair;
    const int counted = similarityChannels(pair, found.all);
    const ChannelErrors errors = found.all.over((1U << counted) - 1);
    const double pairs = found.texels * counted - errors.sums[ChannelErrors::NonFinite];
    Similarity similarity{{},
                          pairs > 0 ? errors.sums[ChannelErrors::RelativeSquares] / pairs : NAN,
                          static_cast<size_t>(errors.sums[ChannelErrors::NonFinite]),
                          static_cast<size_t>(pairs)};
    if (found.finestParts.empty() || !hasWholeWindows(found.finestParts.front().size))
        return similarity;
    if (found.finest.over().largest() == 0 && similarity.nonFinite == 0) {
        similarity.ssim = 1;
        return similarity;
    }
    pair.work().progress().beginStage("Measuring the SSIM");
    const texel::SsimPass pass =
        ssimPassFor(pair, found.finest, similarityChannels(pair, found.finest), found.comparison.peak);
    similarity.ssim = meanOf(TB_TRY(gatherSsim(pair, found.finestParts, pass)));
    return similarity;
}

} // namespace

void Similarity::addPairsOf(const Similarity& other)
{
    nonFinite += other.nonFinite;
    if (other.pairs == 0)
        return;
    const double share = static_cast<double>(other.pairs) / static_cast<double>(pairs + other.pairs);
    relativeMse = (pairs > 0 ? relativeMse * (1 - share) : 0) + other.relativeMse * share;
    pairs += other.pairs;
}

double Comparison::psnr() const
{
    return 20 * std::log10(peak / rmse);
}

double Comparison::colorPsnr() const
{
    return 20 * std::log10(peak / colorRmse);
}

Result<void> checkComparable(const Descriptor& first, const Descriptor& second)
{
    for (size_t level = 0; level < std::min(first.levelCount(), second.levelCount()); ++level) {
        const Extent a = first.levelExtent(level);
        const Extent b = second.levelExtent(level);
        if (a != b) {
            return fail(ErrorKind::BadArgument, "The extents differ{}: {}x{}x{} against {}x{}x{}.",
                        level > 0 ? fmt::format(" in mip level {}", level) : "", a.width, a.height, a.depth, b.width,
                        b.height, b.depth);
        }
    }
    return {};
}

Result<Comparison> compareArrays(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                 ComparisonBasis basis, const std::optional<ImageListing>& listing)
{
    PixelWork work(device, progress);
    return TB_TRY(compareFully(first, second, {.basis = basis, .listing = listing}, work)).comparison;
}

Result<Comparison> measureComparison(const Texture& first, const Texture& second, const ComparisonRequest& request,
                                     Device& device, Progress& progress)
{
    PixelWork work(device, progress);
    PairFindings found = TB_TRY(compareFully(first, second, request, work));
    Comparison& comparison = found.comparison;
    if (request.peakIsRange) {
        const auto [lowest, highest] = extremesOf(found.finest, found.pair.colorChannels(request.reference), true);
        comparison.peak = highest > lowest ? highest - lowest : 1;
    }
    comparison.peak = request.peak.value_or(comparison.peak);
    comparison.similarity = TB_TRY(similarityOf(found));
    return comparison;
}

} // namespace tb
