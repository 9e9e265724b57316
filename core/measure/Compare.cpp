#include "measure/Compare.h"

#include "measure/ComparisonBasis.h"
#include "measure/Readout.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/Omissions.h"
#include "model/Validation.h"

#include "base/Checked.h"
#include "document/Texture.h"
#include "pixels/PixelWork.h"
#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Two arrays, and how their values are brought together.
class ArrayPair {
public:
    /// `bySamples` is for two YUV arrays, and compares Y, U and V instead of the colors.
    ArrayPair(const Texture& first, const Texture& second, PixelWork& work, bool keepValues, bool bySamples = false)
        : m_textures{&first, &second}, m_work(work), m_bySamples(bySamples),
          m_common(keepValues
                       ? std::nullopt
                       : commonMeaning({first.array->format(), second.array->format()}, {first.tags, second.tags}))
    {
    }

    size_t levels() const
    {
        return std::min(m_textures[0]->descriptor().levelCount(), m_textures[1]->descriptor().levelCount());
    }
    int channels() const { return std::max(plainFormat(0).channels(), plainFormat(1).channels()); }
    Format plainFormat(size_t side) const
    {
        return m_bySamples ? Format(Encoding::Unorm16, 4) : m_textures[side]->array->format().decoded();
    }
    bool byCodes() const
    {
        const auto hasNumbers = [&](size_t side) {
            return texel::isInteger(plainFormat(side).encoding()) || m_textures[side]->tags.content == Content::Labels;
        };
        return !m_common && (hasNumbers(0) || hasNumbers(1));
    }
    const std::optional<std::array<Tags, 2>>& common() const { return m_common; }

    /// Over the color channels of the finest level, as they are compared.
    Result<texel::ChannelSums> colorSums(size_t side) const
    {
        texel::ChannelSums all;
        for (const Slab& slab : slabs(0)) {
            const PixelWork::OwnedRegion held = TB_TRY(texels(side, slab.region));
            const texel::RawStatistics statistics = TB_TRY(m_work.device().gatherStatistics(held.part));
            for (int c = 0; c < m_textures[side]->tags.colorChannels(held.part.array->format()); ++c)
                all.merge(statistics.sums[c]);
        }
        return all;
    }

    /// In rising order.
    void leaveOut(std::vector<size_t> images) { m_leftOut = std::move(images); }

    std::vector<Slab> slabs(size_t level) const
    {
        const Descriptor& descriptor = m_textures[0]->descriptor();
        const size_t room = m_work.roomFor(m_work.device().info().computesOnHost() ? 16 * kMiB : 256 * kMiB);
        std::vector<size_t> ends = m_leftOut;
        ends.push_back(descriptor.levelExtent(level).depth);
        std::vector<Slab> all;
        size_t first = 0;
        for (const size_t end : ends) {
            if (end > first)
                std::ranges::copy(splitIntoSlabs({Encoding::F32, channels()},
                                                 wholeImages(descriptor, level, first, end - first), room),
                                  std::back_inserter(all));
            first = end + 1;
        }
        return all;
    }

    Result<void> subtract(const Region& region, const ArrayRegion& target, bool keepsNan = false) const
    {
        const PixelWork::OwnedRegion first = TB_TRY(texels(0, region));
        const PixelWork::OwnedRegion second = TB_TRY(texels(1, region));
        const texel::Difference kernel{byCodes(), target.array->format().channels() == 1, keepsNan};
        TB_TRY(m_work.device().run(kernel, first.part, target, m_work.progress(), second.part));
        return {};
    }

    Result<Texture> differences(const Region& region) const
    {
        const ArrayPtr array = TB_TRY(m_work.temporary({Encoding::F32, channels()}, region.size));
        TB_TRY(subtract(region, wholeLevel(*array)));
        return Texture{array, {}};
    }

    Result<texel::Double4> values(size_t side, const Region& one) const
    {
        const PixelWork::OwnedRegion held = TB_TRY(texels(side, one));
        texel::Bits bits{};
        const Format format = held.part.array->format();
        TB_TRY(m_work.device().readBack(
            held.part, std::as_writable_bytes(std::span(&bits, 1)).first(format.plane(0).bytes), {.logged = false}));
        return texel::comparedValues(format.encoding(), bits, byCodes());
    }

private:
    Result<PixelWork::OwnedRegion> texels(size_t side, const Region& region) const
    {
        const Texture& texture = *m_textures[side];
        if (m_bySamples)
            return m_work.yuvSamples({texture.array.get(), region});
        const texel::Orientation flips = texture.tags.upright().then(m_textures[0]->tags.upright());
        const ArrayRegion source{texture.array.get(), unflipped(texture.descriptor(), region, flips)};
        // Beside floats, the colors of YUV are not rounded.
        const bool asFloats =
            m_common || (source.array->format().isYuv() && texel::isFloat(plainFormat(1 - side).encoding()));
        if (!asFloats && plainFormat(side).channels() == channels() && flips == texel::Orientation{})
            return m_work.plain(source, texture.tags);
        const ArrayPtr converted = TB_TRY(
            m_work.temporary({asFloats ? Encoding::F32 : plainFormat(side).encoding(), channels()}, region.size));
        TB_TRY(m_work.transform(source, wholeLevel(*converted),
                                {texture.tags, {}, m_common ? (*m_common)[side] : texture.tags}, flips));
        return PixelWork::OwnedRegion{wholeLevel(*converted), converted};
    }

    std::array<const Texture*, 2> m_textures;
    PixelWork& m_work;
    bool m_bySamples;
    std::optional<std::array<Tags, 2>> m_common;
    std::vector<size_t> m_leftOut;
};

double largestDifference(const texel::RawStatistics& statistics)
{
    double largest = 0;
    for (const texel::ChannelSums& sums : statistics.sums)
        largest = std::max(largest, sums.infinities > 0 ? INFINITY : sums.highest);
    return largest;
}

Result<WorstValue> locateWorst(const ArrayPair& pair, const Region& slab, double difference, PixelWork& work)
{
    const Texture differences = TB_TRY(pair.differences(slab));
    const auto isWorst = [&](const texel::RawStatistics& statistics) {
        return largestDifference(statistics) >= difference;
    };
    const texel::Int3 at =
        TB_TRY(findFirst(differences, wholeLevel(differences.descriptor()), isWorst, work)).value_or(texel::Int3{});
    const Region one{slab.level, slab.x + at.x, slab.y + at.y, slab.z + at.z, {}};
    const texel::Double4 a = TB_TRY(pair.values(0, one));
    const texel::Double4 b = TB_TRY(pair.values(1, one));
    int worst = 0;
    for (int c = 1; c < pair.channels(); ++c)
        worst = texel::distanceBetween(a[c], b[c]) > texel::distanceBetween(a[worst], b[worst]) ? c : worst;
    return WorstValue{slab.level, forKernels({one.x, one.y, one.z}), worst, a[worst], b[worst]};
}

Result<double> peakOf(const ArrayPair& pair)
{
    const Encoding a = pair.plainFormat(0).encoding();
    const Encoding b = pair.plainFormat(1).encoding();
    if (pair.byCodes())
        return std::max(texel::fullScaleCode(a, 0), texel::fullScaleCode(b, 0));
    if (!pair.common() && !(texel::isFloat(a) && texel::isFloat(b)))
        return 1;
    double peak = INFINITY;
    for (size_t side = 0; side < 2 && peak > 1; ++side) {
        const texel::ChannelSums sums = TB_TRY(pair.colorSums(side));
        peak = std::min(peak, std::max({sums.highest, -sums.lowest, 1.0}));
    }
    return peak;
}

Notes comparisonNotes(const ArrayPair& pair, const Texture& a, const Texture& b)
{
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
    if (first.levelCount() != second.levelCount())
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

/// `differences` are those of `slab`, and not all zero.
Result<void> listDifferingImages(const Texture& differences, const Region& slab, Device& device, Comparison& comparison)
{
    for (size_t index = 0; index < slab.size.depth; ++index) {
        if (comparison.differingImages.contains(slab.z + index))
            continue;
        if (slab.size.depth > 1) {
            const texel::RawStatistics ofImage =
                TB_TRY(device.gatherStatistics(wholeImages(*differences.array, 0, index)));
            if (largestDifference(ofImage) == 0)
                continue;
        }
        comparison.differingImages[slab.z + index] = slab.level;
    }
    return {};
}

Result<Comparison> comparePair(ArrayPair pair, const Texture& first, PixelWork& work,
                               const std::optional<ImageListing>& listing)
{
    Comparison comparison{pair.levels()};
    comparison.absentImages = listing.value_or(ImageListing()).absentImages;
    pair.leaveOut(comparison.absentImages);
    const bool listsImages = listing && first.descriptor().levelExtent(0).depth > 1;
    texel::RawStatistics total;
    double texels = 0;
    Region worstSlab;
    for (size_t level = 0; level < pair.levels(); ++level) {
        const std::vector<Slab> slabs = pair.slabs(level);
        for (const Slab& slab : slabs) {
            TB_TRY(
                work.progress().advance(static_cast<double>(&slab - slabs.data()), static_cast<double>(slabs.size())));
            const Texture differences = TB_TRY(pair.differences(slab.region));
            const texel::RawStatistics statistics =
                TB_TRY(work.device().gatherStatistics(wholeLevel(*differences.array)));
            if (largestDifference(statistics) > largestDifference(total))
                worstSlab = slab.region;
            if (listsImages && largestDifference(statistics) > 0 &&
                (level == 0 || first.descriptor().shape() != Shape::ThreeD))
                TB_TRY(listDifferingImages(differences, slab.region, work.device(), comparison));
            total.merge(statistics);
            texels += static_cast<double>(slab.region.size.width * slab.region.size.height * slab.region.size.depth);
        }
    }
    const auto rootMeanSquare = [&](int channels) {
        double sum = 0;
        for (int c = 0; c < channels; ++c)
            sum += total.sums[c].infinities > 0 ? INFINITY : total.sums[c].sumOfSquares;
        return std::sqrt(sum / (texels * channels));
    };
    for (const texel::ChannelSums& sums : total.sums)
        comparison.largestFinite = std::max(comparison.largestFinite, sums.highest);
    comparison.rmse = rootMeanSquare(pair.channels());
    comparison.colorRmse = rootMeanSquare(first.tags.colorChannels({Encoding::F32, pair.channels()}));
    comparison.peak = TB_TRY(peakOf(pair));
    if (largestDifference(total) > 0) {
        const WorstValue worst = TB_TRY(locateWorst(pair, worstSlab, largestDifference(total), work));
        comparison.worst = worst;
        comparison.maxAbs = texel::distanceBetween(worst.first, worst.second);
    }
    return comparison;
}

} // namespace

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
                                 bool keepValues, const std::optional<ImageListing>& listing)
{
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    progress.beginStage("Comparing");
    PixelWork work(device, progress);
    Comparison comparison = TB_TRY(comparePair({first, second, work, keepValues}, first, work, listing));
    // Where nothing says which of two readings is meant, it is the one under which the arrays are alike.
    if (!keepValues && comparison.worst && hasTwoReadings(first, second)) {
        Comparison asTheyAre = TB_TRY(comparePair({first, second, work, true}, first, work, listing));
        keepValues = asTheyAre.psnr() > comparison.psnr();
        comparison = keepValues ? std::move(asTheyAre) : std::move(comparison);
    }
    comparison.notes = comparisonNotes({first, second, work, keepValues}, first, second);
    const Format format = first.array->format();
    if (!comparison.worst && format.isYuv() && format == second.array->format() &&
        first.tags.yuvColor() == second.tags.yuvColor()) {
        Comparison ofSamples = TB_TRY(comparePair({first, second, work, true, true}, first, work, listing));
        ofSamples.notes = {"The colors are equal but the samples are not, so the figures are of Y, U and V."};
        comparison = ofSamples.worst ? std::move(ofSamples) : std::move(comparison);
    }
    comparison.keptValues = keepValues;
    comparison.coversEveryLevel = first.descriptor().levelCount() == second.descriptor().levelCount();
    comparison.mismatches = geometryMismatches(first.tags, second.tags);
    for (const bool isOfFirst : {true, false}) {
        for (const Omission& omission : missingValues((isOfFirst ? first : second).tags))
            comparison.uncompared.push_back({isOfFirst, omission.kind,
                                             fmt::format("{} also has {}", isOfFirst ? "A" : "B", omission.what),
                                             omission.remedy});
    }
    if (!comparison.uncompared.empty() && haveEqualSources(first.tags.source, second.tags.source))
        comparison.uncompared.clear();
    return comparison;
}

Result<double> comparedRange(const Texture& first, const Texture& second, Device& device, Progress& progress,
                             bool keepValues)
{
    PixelWork work(device, progress);
    const ArrayPair pair(first, second, work, keepValues);
    const texel::ChannelSums sums = TB_TRY(pair.colorSums(0));
    const Encoding encoding = pair.plainFormat(0).encoding();
    const double scale = pair.byCodes() && texel::isNormalized(encoding) ? texel::fullScaleCode(encoding, 0) : 1;
    return sums.highest > sums.lowest ? (sums.highest - sums.lowest) * scale : 1;
}

Result<Texture> differenceArray(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                bool keepValues)
{
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    PixelWork work(device, progress);
    const ArrayPair pair(first, second, work, keepValues);
    Descriptor descriptor = first.descriptor();
    descriptor.format = {Encoding::F32, 1};
    descriptor.flags &= flag::kShape;
    const ArrayPtr array = TB_TRY(device.create(withSurfaceWhereLegal(descriptor, device.limits())));
    for (size_t level = 0; level < pair.levels(); ++level) {
        for (const Slab& slab : pair.slabs(level)) {
            TB_TRY(progress.advance(progress.fraction(), 1));
            TB_TRY(pair.subtract(slab.region, {array.get(), slab.region}, true));
        }
    }
    return Texture{array, {}};
}

} // namespace tb
