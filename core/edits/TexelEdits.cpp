#include "edits/TexelEdits.h"

#include "edits/Clipboard.h"
#include "edits/MipFollowing.h"
#include "edits/StructureEdits.h"
#include "import/Import.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"
#include "model/TexelText.h"
#include "pixels/PixelWork.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Gives the kernel for a piece of the array. `piece` is where the kernel's texels lie in it.
using KernelForPiece = std::function<texel::Kernel(const Region& piece)>;

Result<void> runOnTexels(Change& change, const Region& region, const KernelForPiece& kernelFor, PixelWork& work)
{
    const ArrayRegion target{&change.array(), region};
    return work.modify(target, change.texture().tags, [&](const ArrayRegion& texels) {
        return work.runInPlace(
            texels, [&](const Region& piece) { return kernelFor(matchingPiece(target, texels.region, piece).region); });
    });
}

Result<void> runOnRegions(Change& change, const Regions& regions, const KernelForPiece& kernelFor)
{
    TB_TRY(change.willWrite(regions));
    PixelWork work(change.device(), change.progress());
    for (const Region& region : regions)
        TB_TRY(runOnTexels(change, region, kernelFor, work));
    work.noteLosses(change.array().format().decoded(), change.notes());
    return followInMips(change, regions, work);
}

/// An edit that runs the one kernel that `make` gives for the array's decoded format.
Edit kernelEdit(std::string name, Regions regions, std::function<Result<texel::Kernel>(Format, const Tags&)> make)
{
    return {std::move(name), [regions = std::move(regions), make = std::move(make)](Change& change) -> Result<void> {
                const texel::Kernel kernel = TB_TRY(make(change.array().format().decoded(), change.texture().tags));
                return runOnRegions(change, regions, [&](const Region&) { return kernel; });
            }};
}

texel::Float3 cornerOf(const Region& region)
{
    return {static_cast<float>(region.x), static_cast<float>(region.y), static_cast<float>(region.z)};
}

/// A long slanted dab is painted in short ones, so that the history keeps the line and not the rectangle around it.
Result<void> paintDab(Change& change, const Dab& dab, const texel::Bits& value, unsigned channels, PixelWork& work)
{
    const std::optional<Region> reach = reachOf(dab);
    if (!reach)
        return {};
    std::array sides{reach->size.width, reach->size.height, reach->size.depth};
    std::ranges::sort(sides);
    if (static_cast<float>(sides[1]) > 2 * dab.diameter + 256) {
        const texel::Float3 middle = (dab.from + dab.to) * 0.5F;
        TB_TRY(paintDab(change, {dab.plane, dab.from, middle, dab.diameter}, value, channels, work));
        return paintDab(change, {dab.plane, middle, dab.to, dab.diameter}, value, channels, work);
    }
    TB_TRY(change.willTouch(*reach));
    TB_TRY(runOnTexels(
        change, *reach,
        [&](const Region& piece) {
            return texel::Paint{value, dab.from - cornerOf(piece), dab.to - cornerOf(piece), dab.diameter / 2,
                                channels};
        },
        work));
    return followInMips(change, dab, *reach, work);
}

Result<void> orientRegion(Change& change, const Region& region, texel::Orientation orientation, PixelWork& work)
{
    const Tags& tags = change.texture().tags;
    const Format plain = change.array().format().decoded();
    const size_t together = std::max<size_t>(256 * kMiB / packedLayout(plain, region.size).imageBytes, 1);
    for (size_t first = 0; first < region.size.depth; first += together) {
        ArrayRegion images{&change.array(), region};
        images.region.z += first;
        images.region.size.depth = std::min(together, region.size.depth - first);
        if (change.array().format().isYuv() && checkRegion(change.descriptor(), region)) {
            const ArrayPtr samples = TB_TRY(work.temporary(change.array().format(), images.region.size));
            TB_TRY(work.transform(images, wholeLevel(*samples), {tags}));
            TB_TRY(work.transform(wholeLevel(*samples), images, {tags}, orientation));
            continue;
        }
        const ArrayPtr copy = TB_TRY(work.temporary(plain, images.region.size));
        TB_TRY(work.transform(images, wholeLevel(*copy), {tags}));
        TB_TRY(work.modify(images, tags, [&](const ArrayRegion& texels) {
            return work.transform(wholeLevel(*copy), texels, {tags}, orientation);
        }));
    }
    return {};
}

/// Whole images of the finest level take their coarser ones along, which keeps what was put there by hand.
Regions withCoarserImages(const Change& change, Regions regions)
{
    const Descriptor& descriptor = change.descriptor();
    const Region first = regions.front();
    const bool areImages = descriptor.shape() == Shape::ThreeD
                               ? first == wholeLevel(descriptor)
                               : first == wholeImages(descriptor, 0, first.z, first.size.depth);
    if (regions.size() > 1 || !areImages || !change.rules().mipsFollow)
        return regions;
    for (size_t level = 1; level < descriptor.levelCount(); ++level)
        regions.push_back(first == wholeLevel(descriptor) ? wholeLevel(descriptor, level)
                                                          : wholeImages(descriptor, level, first.z, first.size.depth));
    return regions;
}

texel::Adjust adjustmentFor(Format format, unsigned channels)
{
    return {.fromValues = makeConversion({Encoding::F32, 4}, format), .channels = channels};
}

} // namespace

std::optional<Region> reachOf(const Dab& dab)
{
    Region reach = dab.plane;
    const auto narrow = [&](size_t& start, size_t& length, float from, float to) {
        const double low = std::max<double>(std::floor(std::min(from, to) - dab.diameter / 2), start);
        const double high = std::min<double>(std::ceil(std::max(from, to) + dab.diameter / 2), start + length);
        if (low >= high)
            return false;
        start = static_cast<size_t>(low);
        length = static_cast<size_t>(high - low);
        return true;
    };
    const bool meets = narrow(reach.x, reach.size.width, dab.from.x, dab.to.x) &&
                       narrow(reach.y, reach.size.height, dab.from.y, dab.to.y) &&
                       narrow(reach.z, reach.size.depth, dab.from.z, dab.to.z);
    return meets ? std::optional(reach) : std::nullopt;
}

Edit fillEdit(Regions regions, std::string value, std::string name, unsigned channels)
{
    return kernelEdit(std::move(name), std::move(regions),
                      [value = std::move(value), channels](Format format, const Tags&) {
                          return parseTexel(format, value).map([&](const texel::Bits& bits) {
                              return channels == 0xF ? texel::Kernel(texel::Fill{{bits}})
                                                     : texel::Kernel(texel::Paint{bits, {}, {}, INFINITY, channels});
                          });
                      });
}

Edit paintEdit(std::vector<Dab> dabs, std::string value, int stroke, unsigned channels)
{
    return {"Paint",
            [dabs = std::move(dabs), value = std::move(value), channels](Change& change) -> Result<void> {
                const texel::Bits bits = TB_TRY(parseTexel(change.array().format().decoded(), value));
                PixelWork work(change.device(), change.progress());
                for (const Dab& dab : dabs)
                    TB_TRY(paintDab(change, dab, bits, channels, work));
                return {};
            },
            stroke};
}

Result<void> checkOrientable(const Descriptor& descriptor, const Regions& regions, texel::Orientation orientation)
{
    const Extent size = regions.front().size;
    if (orientedSize(size, orientation) == size ||
        (regions == wholeArray(descriptor) && !isOneDimensional(descriptor.shape())))
        return {};
    return fail(ErrorKind::BadArgument,
                "A quarter turn needs a square, or a whole array of two dimensions or more; this part is {}x{}.",
                size.width, size.height);
}

Edit orientEdit(Regions parts, texel::Orientation orientation)
{
    const bool isTurn = orientation.transposed || orientation == texel::kHalfTurn;
    return {isTurn ? "Rotate" : "Flip", [named = std::move(parts), orientation](Change& change) -> Result<void> {
                const Regions regions = withCoarserImages(change, named);
                TB_TRY(checkOrientable(change.descriptor(), regions, orientation));
                if (orientedSize(regions.front().size, orientation) != regions.front().size ||
                    (regions == wholeArray(change.descriptor()) && dependsOnGrid(change.texture().tags)))
                    return turnWholeArray(change, orientation);
                TB_TRY(change.willWrite(regions));
                PixelWork work(change.device(), change.progress());
                work.measureCompression();
                for (const Region& region : regions)
                    TB_TRY(orientRegion(change, region, orientation, work));
                work.noteLosses(change.array().format(), change.notes());
                return followInMips(change, regions, work);
            }};
}

Result<texel::ChannelMap> parseSwizzle(Format format, std::string_view letters)
{
    const auto channels = static_cast<size_t>(format.channels());
    if (letters.size() != channels)
        return fail(ErrorKind::BadArgument, "{} has {}, so a swizzle has as many letters; you gave \"{}\".",
                    format.name(), counted(channels, "channel"), letters);
    texel::ChannelMap map{};
    for (size_t c = 0; c < channels; ++c) {
        // The second of two channels may be alpha.
        const char letter = channels == 2 && toLower(letters)[c] == 'a' ? 'g' : toLower(letters)[c];
        const size_t index = std::min(std::string_view("rgba01").find(letter), std::string_view("xyzw").find(letter));
        if (index == std::string_view::npos || (index < 4 && index >= channels))
            return fail(ErrorKind::BadArgument, "A swizzle of {} takes the letters \"{}\", 0 and 1; you gave \"{}\".",
                        format.name(), std::string_view("rgba", channels), letters);
        map[static_cast<int>(c)] = static_cast<int>(index);
    }
    return map;
}

Edit swizzleEdit(Regions regions, std::string letters)
{
    return kernelEdit("Swizzle", std::move(regions), [letters = std::move(letters)](Format format, const Tags&) {
        return parseSwizzle(format, letters).map([&](const texel::ChannelMap& map) {
            return texel::Kernel(texel::Remap{makeConversion(format, format, {.channels = map}), {}});
        });
    });
}

Result<texel::Double4> parseFactors(Format format, const Tags& tags, std::string_view text, double neutral)
{
    const std::vector<double> numbers = TB_TRY(parseChannelNumbers(format, text));
    texel::Double4 factors{{neutral, neutral, neutral, neutral}};
    // The fourth channel of a file with three is only there because CUDA needs it.
    const bool sparesLast =
        numbers.size() == 1 && (tags.alpha != Alpha::None || tags.grayAlpha || tags.source.channels == 3);
    for (int c = 0; c < (sparesLast ? tags.colorChannels(format) : format.channels()); ++c) {
        factors[c] = numbers[static_cast<size_t>(c) % numbers.size()];
        if (!std::isfinite(factors[c]))
            return fail(ErrorKind::BadArgument, "A scale or bias must be finite; you gave {}.", text);
    }
    return factors;
}

Edit scaleBiasEdit(Regions regions, std::string scale, std::string bias, unsigned channels)
{
    return kernelEdit("Scale and Bias", std::move(regions),
                      [scale = std::move(scale), bias = std::move(bias),
                       channels](Format format, const Tags& tags) -> Result<texel::Kernel> {
                          texel::Adjust adjust = adjustmentFor(format, channels);
                          adjust.scale = TB_TRY(parseFactors(format, tags, scale, 1));
                          adjust.bias = TB_TRY(parseFactors(format, tags, bias, 0));
                          return adjust;
                      });
}

Edit replaceNanEdit(Regions regions, std::string value, bool infinitiesToo, unsigned channels)
{
    return kernelEdit(
        "Replace NaN", std::move(regions),
        [value = std::move(value), infinitiesToo, channels](Format format, const Tags&) -> Result<texel::Kernel> {
            const texel::Bits bits = TB_TRY(parseTexel(format, value));
            texel::Adjust adjust = adjustmentFor(format, channels);
            adjust.replacesNan = true;
            adjust.replacesInfinity = infinitiesToo;
            adjust.replacement = texel::unpack<double>(format.encoding(), bits);
            return adjust;
        });
}

Result<texel::PatternKind> parsePattern(std::string_view name)
{
    const auto* found = std::ranges::find(kPatternNames, toLower(name));
    if (found == kPatternNames.end())
        return fail(ErrorKind::BadArgument, "\"{}\" is not a pattern. The patterns are {}.", name,
                    joinAsSentence({kPatternNames.begin(), kPatternNames.end()}));
    return static_cast<texel::PatternKind>(found - kPatternNames.begin());
}

Edit patternEdit(Regions regions, PatternChoice pattern)
{
    return {"Fill with Pattern", [regions = std::move(regions), pattern](Change& change) {
                const Descriptor& descriptor = change.descriptor();
                const Format format = descriptor.format.decoded();
                texel::Conversion conversion = makeConversion({Encoding::F32, 4}, format, {.normalize = true});
                if (pattern.kind == texel::PatternKind::Coordinates)
                    conversion.fromUnit = {{1, 1, 1, 1}};
                return runOnRegions(change, regions, [&](const Region& piece) {
                    return texel::Pattern{
                        pattern.kind,
                        conversion,
                        change.texture().tags.colorChannels(format),
                        forKernels({piece.x, piece.y, piece.z}),
                        forKernels(descriptor.levelExtent(piece.level)),
                        static_cast<int>(piece.level),
                        static_cast<int>(std::clamp<size_t>(pattern.cellSize >> piece.level, 1, kGiB)),
                        static_cast<std::uint32_t>(pattern.seed),
                        pattern.channels};
                });
            }};
}

Edit inLevelAlone(Edit edit)
{
    edit.apply = [apply = std::move(edit.apply)](Change& change) {
        change.setRules({.mipsFollow = false});
        return apply(change);
    };
    return edit;
}

Edit loadImageEdit(Path path, size_t level, size_t image, bool scale)
{
    return {"Load Image", [path = std::move(path), level, image, scale](Change& change) -> Result<void> {
                const ArrayRegion target = wholeImages(change.array(), level, image);
                TB_TRY(checkRegion(change.descriptor(), target.region));
                const Extent size = target.region.size;
                ImportRequest request{{path}};
                request.shape = Shape::TwoD;
                request.mipLevels = 0;
                request.keepValues = change.rules().keepValues;
                if (scale)
                    request.size = {size.width, size.height};
                const ImportPlan plan = TB_TRY(planImport(request, change.device().limits()));
                if (plan.descriptor.size() != size) {
                    return fail(ErrorKind::BadArgument,
                                "{} is {}, and the image that it would replace is {}x{}. Allow scaling to load it.",
                                path.filename().string(), sizeText(plan.descriptor), size.width, size.height);
                }
                const LoadedArray loaded = TB_TRY(runImport(plan, change.device(), change.progress()));
                change.notes() = loaded.notes;
                return pasteInto(change, loaded.texture, target.region);
            }};
}

} // namespace tb
