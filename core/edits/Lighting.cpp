// The edits that make a renderer's lighting from a cube, and turn one.

#include "base/NumberText.h"
#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/Rebuilding.h"
#include "edits/Redefine.h"
#include "import/ImportRequest.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"
#include "pixels/Rotations.h"

#include <cmath>

namespace tb {
namespace {

/// The layout of a picture that can be nothing but a cube. Many photos have the proportions of a cross.
std::optional<CubeLayout> plainCubeLayout(const Descriptor& descriptor)
{
    const auto layout = layoutFromProportions(descriptor.width, descriptor.height);
    const bool isPlain = layout == CubeLayout::Equirect || layout == CubeLayout::HStrip ||
                         layout == CubeLayout::VStrip || texel::isFloat(descriptor.format.decoded().encoding());
    return descriptor.shape() == Shape::TwoD && isPlain ? layout : std::nullopt;
}

std::string whyNotCube(const Descriptor& descriptor)
{
    return isCube(descriptor.shape()) || plainCubeLayout(descriptor) ? "" : "This is for cubemaps and panoramas.";
}

/// The cube that the array is, or becomes.
Result<Descriptor> cubeOf(const EditSubject& subject)
{
    const Descriptor& descriptor = subject.descriptor;
    if (!whyNotCube(descriptor).empty())
        return fail(
            ErrorKind::BadArgument,
            "This takes a cubemap or a panorama, and the array is a {} of {}. Give it the shape cubemap first{}.",
            shapeNoun(descriptor.shape()), sizeText(descriptor),
            descriptor.width == descriptor.height && descriptor.depth == 0
                ? ", with the layout octahedral if it is such a map"
                : "");
    if (isCube(subject.descriptor.shape()))
        return subject.descriptor;
    return TB_TRY(Redefinition{.shape = Shape::Cubemap}.preview(subject)).descriptor.value_or(subject.descriptor);
}

Result<void> checkIsLight(const Tags& tags)
{
    if (tags.content > Content::Data)
        return fail(ErrorKind::BadArgument, "Only light can be filtered this way, and the content is {}.",
                    contentName(tags.content));
    return {};
}

/// Runs an edit of a cube, after making one of a panorama.
Result<void> applyToCube(Change& change, const std::function<Result<void>(Change&)>& edit)
{
    TB_TRY(cubeOf({change.descriptor(), change.texture().tags, change.device().limits()}));
    if (const std::optional<CubeLayout> layout = plainCubeLayout(change.descriptor())) {
        TB_TRY(Redefinition{.shape = Shape::Cubemap}.apply(change));
        change.notes().push_back(fmt::format("The picture is taken as {}, and becomes a cubemap of {}.",
                                             layoutPhrase(*layout), sizeText(change.descriptor())));
        return changeNewArray(change, edit);
    }
    return edit(change);
}

struct PrefilterEdit {
    std::optional<size_t> levels; ///< Otherwise as many as there are, or a full chain where there are none.
    size_t samples = MipRecipe().samples;

    static constexpr EditInfo kInfo{
        .step = "prefilter",
        .title = "Prefilter",
        .help = "Writes a cube's reflections into its mips: level k of N gets the GGX roughness k/(N-1).",
        .action = "prefilter",
        .group = EditInfo::Group::Structure,
        .topic = EditInfo::Topic::Lighting};

    EditParameters parameters()
    {
        return {mipLevelsParameter(levels),
                countParameter("samples=N", "Samples", samples, MipRecipe::kLeastSamples, MipRecipe::kMostSamples)};
    }

    static std::string whyNot(const Descriptor& descriptor) { return whyNotCube(descriptor); }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        TB_TRY(checkIsLight(subject.tags));
        const Descriptor cube = withMipLevels(TB_TRY(cubeOf(subject)), levels);
        // Fewer levels than were asked for would each get another roughness.
        if (levels && levels != kFullMipChain && levels > cube.mipLevels)
            return fail(ErrorKind::BadArgument, "Faces of {} allow {}; you asked for {}.", sizeText(cube),
                        counted(cube.mipLevels, "mip level"), *levels);
        if (cube.levelCount() < 2)
            return fail(
                ErrorKind::BadArgument,
                "Prefiltering needs at least 2 levels, since level 0 stays a mirror, and so faces of at least 2x2.");
        return EditPreview{{}, cube};
    }

    Result<void> apply(Change& change) const
    {
        return applyToCube(change, [this](Change& cube) -> Result<void> {
            TB_TRY(preview({cube.descriptor(), cube.texture().tags, cube.device().limits()}));
            return rebuildMips(cube, withMipLevels(cube.descriptor(), levels),
                               {.filter = MipFilter::Ggx, .samples = samples});
        });
    }
};

struct IrradianceEdit {
    size_t size = 32;

    static constexpr EditInfo kInfo{
        .step = "irradiance",
        .title = "Irradiance",
        .help = "Replaces a cube with its diffuse light: the cosine-weighted mean around each direction.",
        .action = "irradiance",
        .group = EditInfo::Group::Structure,
        .topic = EditInfo::Topic::Lighting};

    EditParameters parameters() { return {countParameter("size=N", "Face size", size, 1)}; }

    static std::string whyNot(const Descriptor& descriptor) { return whyNotCube(descriptor); }

    Descriptor sized(Descriptor cube) const
    {
        cube.mipLevels = 0;
        return withSize(cube, {size, size, 1});
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        TB_TRY(checkIsLight(subject.tags));
        return EditPreview{{}, sized(TB_TRY(cubeOf(subject)))};
    }

    Result<void> apply(Change& change) const
    {
        TB_TRY(checkIsLight(change.texture().tags));
        return applyToCube(change, [this](Change& cube) {
            const Tags tags = withoutGrid(cube.texture().tags);
            PixelWork work(cube.device(), cube.progress());
            return rebuildArray(
                cube, sized(cube.descriptor()), tags, 1, work, [&](Array& array, size_t) -> Result<void> {
                    for (size_t first = 0; first < array.descriptor().depth; first += kFaces)
                        TB_TRY(work.irradiance(wholeImages(cube.array(), 0, first, kFaces),
                                               wholeImages(array, 0, first, kFaces), filterTags(cube, tags)));
                    return {};
                });
        });
    }
};

Result<texel::Float3> parseTurnAxis(std::string_view text)
{
    const std::string name = toLower(text);
    if (const Result<size_t> face = parseFace(name.size() == 1 ? "+" + name : name))
        return texel::faceToDirection(static_cast<int>(*face), 0, 0);
    std::vector<float> numbers;
    for (const std::string& word : splitNumbers(text, 3).value_or(std::vector<std::string>()))
        numbers.push_back(static_cast<float>(parseReal(word).value_or(NAN)));
    if (numbers.size() != 3 || !std::isnormal(std::hypot(numbers[0], numbers[1], numbers[2])))
        return fail(ErrorKind::BadArgument, "\"{}\" is no axis. Give x, y or z, or a direction such as 1,1,0.", text);
    return texel::Float3{numbers[0], numbers[1], numbers[2]};
}

struct TurnEdit {
    std::string axis = "y";
    double degrees = 90;
    std::optional<size_t> layer;

    static constexpr EditInfo kInfo{
        .step = "turn",
        .title = "Turn Cube",
        .help =
            "Turns a cube about x, y, z or a direction such as 1,1,0. A positive angle about y takes +Z towards +X.",
        .action = "turnCube",
        .group = EditInfo::Group::Structure,
        .topic = EditInfo::Topic::Lighting};

    EditParameters parameters()
    {
        return {textParameter("AXIS", "Axis", axis), realParameter("DEGREES", "Degrees", degrees),
                optionalParameter("layer=CUBE", layer, "Cube", "All", EditParameter::Control::Layer)};
    }

    static std::string whyNot(const Descriptor& descriptor) { return whyNotCube(descriptor); }

    Result<texel::Rotation> toSource() const { return rotationAbout(TB_TRY(parseTurnAxis(axis)), -degrees); }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        const Descriptor cube = TB_TRY(cubeOf(subject));
        TB_TRY(checkLayer(cube, layer.value_or(0)));
        EditPreview result{onlyMovesTexels(TB_TRY(toSource()))
                               ? (cube.format.isBlockCompressed()
                                      ? "The texels change places, and are compressed again."
                                      : "The texels only change places.")
                               : "The texels are resampled, which blurs them a little."};
        if (!isLayered(cube.shape()))
            result.unused.emplace_back("Cube");
        return result;
    }

    /// Each level is turned on its own, so that levels from any source stay what they were.
    Result<void> apply(Change& change) const
    {
        const texel::Rotation rotation = TB_TRY(toSource());
        return applyToCube(change, [&](Change& cube) -> Result<void> {
            const Descriptor descriptor = cube.descriptor();
            TB_TRY(checkLayer(descriptor, layer.value_or(0)));
            const Tags tags = cube.texture().tags;
            PixelWork work(cube.device(), cube.progress());
            const auto turnLevel = [&](Array& array, size_t level) -> Result<void> {
                for (size_t index = 0; index < layerCount(descriptor); ++index) {
                    const ArrayRegion from = wholeImages(cube.array(), level, index * kFaces, kFaces);
                    const ArrayRegion to{&array, from.region};
                    TB_TRY(layer.value_or(index) == index ? work.reproject(from, to, {filterTags(cube, tags)}, rotation)
                                                          : cube.device().copy(from, to, {.logged = false}));
                }
                return {};
            };
            const bool remakesMips = tags.mips && !onlyMovesTexels(rotation);
            return rebuildArray(cube, descriptor, tags, remakesMips ? 1 : descriptor.levelCount(), work, turnLevel);
        });
    }
};

} // namespace

std::vector<EditKind> lightingEdits()
{
    return {kindOf<PrefilterEdit>(), kindOf<IrradianceEdit>(), kindOf<TurnEdit>()};
}

} // namespace tb
