#include "edits/Redefine.h"

#include "edits/Rebuilding.h"
#include "import/ImportRequest.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"
#include "model/Validation.h"
#include "pixels/CubeImages.h"

namespace tb {
namespace {

/// How the images of one shape become those of another.
struct Reshaping {
    enum Way : std::uint8_t { SameImages, InMemoryOrder, ImagesToCubes, CubesToImages };

    Way way = SameImages;
    Extent size; ///< Of the first level afterwards, with all its images.
    CubeLayout layout = CubeLayout::Faces;
};

Result<Reshaping> cubesFromImages(Extent size, std::optional<CubeLayout> named)
{
    const bool isMap = named == CubeLayout::Octahedral && size.width == size.height;
    const auto layout = isMap ? named : layoutFromProportions(size.width, size.height);
    if (!layout || (named && named != layout)) {
        return fail(ErrorKind::BadArgument,
                    "A cube needs six square images, or one with the proportions of {}; the array has {} of {}x{}.",
                    named ? layoutPhrase(*named) : "a cross, a strip or a panorama", counted(size.depth, "image"),
                    size.width, size.height);
    }
    const size_t side = std::max<size_t>(size.width / layoutSize(*layout, 1).width, 1);
    return Reshaping{Reshaping::ImagesToCubes, {side, side, size.depth * kFaces}, *layout};
}

Result<Reshaping> planReshaping(const Descriptor& descriptor, Shape to, std::optional<CubeLayout> layout)
{
    const Shape from = descriptor.shape();
    const Extent size = descriptor.levelExtent(0);
    Reshaping plan{Reshaping::SameImages, size};
    if (layout == CubeLayout::Faces)
        layout.reset();
    if (to == Shape::Linear && size.height * size.depth > 1) {
        plan = {Reshaping::InMemoryOrder, {checkedProduct(size.width, size.height, size.depth), 1, 1}};
    } else if (isCube(to) && (size.width != size.height || size.depth % kFaces != 0 ||
                              (!isCube(from) && layout == CubeLayout::Octahedral))) {
        plan = TB_TRY(cubesFromImages(size, layout));
    } else if (isCube(from) && !isCube(to) && (layout || to == Shape::TwoD || to == Shape::Pitch2D)) {
        plan = {Reshaping::CubesToImages, layoutSize(layout.value_or(CubeLayout::HCross), size.width),
                layout.value_or(CubeLayout::HCross)};
        plan.size.depth = size.depth / kFaces;
    } else if (to == Shape::OneDLayered && size.height > 1 && size.depth == 1) {
        plan = {Reshaping::InMemoryOrder, {size.width, 1, size.height}};
    } else if (from == Shape::OneDLayered && to == Shape::TwoD) {
        plan = {Reshaping::InMemoryOrder, {size.width, size.depth, 1}};
    }
    const size_t mostImages = imagesPerLayer(to);
    if (!isLayered(to) && to != Shape::ThreeD && plan.size.depth > mostImages)
        return fail(ErrorKind::BadArgument, "A {} has {}, and this array makes {}. Delete the other {}s first.",
                    shapeNoun(to), counted(mostImages, "image"), plan.size.depth, layerNoun(from));
    if (isOneDimensional(to) && plan.size.height > 1)
        return fail(ErrorKind::BadArgument,
                    "A {} has images of one row, and this array's have {}. Crop or resize it first.", shapeNoun(to),
                    plan.size.height);
    return plan;
}

/// How many levels of the array become the same levels afterwards.
size_t levelsThatFit(const Reshaping& plan, const Descriptor& before, const Descriptor& after, const Tags& tags)
{
    if (plan.way == Reshaping::InMemoryOrder || (before.shape() == Shape::ThreeD) != (after.shape() == Shape::ThreeD))
        return 1;
    if (plan.way == Reshaping::SameImages)
        return before.levelCount();
    // Prefiltered levels go even into a panorama, because they cannot be made again there.
    if (!carriesMipLevels(plan.layout) && !(plan.way == Reshaping::CubesToImages && tags.isPrefiltered()))
        return 1;
    const size_t side = (plan.way == Reshaping::CubesToImages ? before : after).width;
    return std::min(before.levelCount(), levelsInLayout(plan.layout, side));
}

Result<void> reshapeLevel(const Reshaping& plan, const ArrayRegion& source, const ArrayRegion& target,
                          const ValueHandling& values, PixelWork& work)
{
    if (plan.way == Reshaping::SameImages)
        return work.transform(source, target, values);
    if (plan.way == Reshaping::InMemoryOrder) {
        const Format format = target.array->format();
        const ArrayPtr converted =
            TB_TRY(work.temporary(format.isPlain() ? format : source.array->format().decoded(), source.region.size));
        TB_TRY(work.transform(source, wholeLevel(*converted), format.isPlain() ? values : ValueHandling{values.tags}));
        if (format.isPlain())
            return work.copyInMemoryOrder(wholeLevel(*converted), target);
        const ArrayPtr turned = TB_TRY(work.temporary(converted->format(), target.region.size));
        TB_TRY(work.copyInMemoryOrder(wholeLevel(*converted), wholeLevel(*turned)));
        return work.transform(wholeLevel(*turned), target, values);
    }
    const size_t level = target.region.level;
    for (size_t cube = 0; cube < std::min(source.region.size.depth, target.region.size.depth); ++cube) {
        TB_TRY(plan.way == Reshaping::ImagesToCubes
                   ? gatherCube(wholeImages(*source.array, level, cube),
                                wholeImages(*target.array, level, cube * kFaces, kFaces), plan.layout, {}, values, work)
                   : layOutCube(wholeImages(*source.array, level, cube * kFaces, kFaces),
                                wholeImages(*target.array, level, cube), plan.layout, {}, values, work));
    }
    return {};
}

/// The descriptor may break the limits.
Result<Descriptor> redefined(const Descriptor& descriptor, const Tags& tags, const Redefinition& redefinition,
                             const Limits& limits)
{
    const Shape shape = redefinition.shape.value_or(descriptor.shape());
    const Extent size = TB_TRY(planReshaping(descriptor, shape, redefinition.layout)).size;
    const Flags kept =
        descriptor.flags & ~(flag::kShape | flag::kSurface | flag::kVideo | (shape == Shape::TwoD ? 0 : flag::kGather));
    const bool leavesArrays = isInLinearMemory(shape) && descriptor.memory == Memory::Array;
    const Format keptFormat = leavesArrays ? descriptor.format.decoded().asIntegers() : descriptor.format;
    Descriptor result =
        Descriptor::of(shape, size, size.depth / imagesPerLayer(shape), redefinition.format.value_or(keptFormat),
                       redefinition.flags.value_or(kept) & ~flag::kShape, leavesArrays ? 0 : descriptor.mipLevels);
    if (shape == Shape::Pitch2D)
        result.pitch = redefinition.pitch.value_or(rowBytes(result) == rowBytes(descriptor) ? descriptor.pitch : 0);
    else if (redefinition.pitch)
        return fail(ErrorKind::BadArgument, "Only the shape pitch2d has a pitch.");
    // The number of prefiltered levels sets their roughness.
    if (result.mipLevels > 1 && descriptor.mipLevels == descriptor.fullMipCount() && !tags.isPrefiltered())
        result.mipLevels = kFullMipChain;
    result.mipLevels = std::min(redefinition.mipLevels.value_or(result.mipLevels), result.fullMipCount());
    const bool wantsSurface =
        !redefinition.flags && result.format.isPlain() &&
        (descriptor.has(flag::kSurface) || !descriptor.format.isPlain() || descriptor.memory != Memory::Array);
    return wantsSurface ? withSurfaceWhereLegal(result, limits) : result;
}

/// What the values are read as, and what they are to mean afterwards.
Result<ValueHandling> redefinedValues(Format from, const Tags& tags, Format to, const Redefinition& redefinition,
                                      bool keepValues)
{
    const ConversionOptions options{.normalize = redefinition.normalize,
                                    .keepValues = keepValues && !redefinition.convertsValues};
    const Tags wanted = redefinition.tags.value_or(keepValues ? tags : impliedTags(tags, from, to));
    if (redefinition.tags && from == to && to.row().srgb && !wanted.isSrgb())
        return fail(ErrorKind::BadArgument, "A fetch from {} decodes sRGB color. Change the format to {} first.",
                    to.name(), Format(to.encoding(), to.channels()).name());
    if (!keepValues)
        TB_TRY(checkCanHold(to, wanted));
    ValueHandling values{wanted, options, convertedTags(wanted, from, to, options)};
    if (redefinition.convertsValues) {
        if (!wanted.isColor())
            return fail(ErrorKind::BadArgument, "Only color can be converted, and the content is {}.",
                        contentName(wanted.content));
        // Asking for a conversion says that the values are color, and that their tags are right.
        values.tags = withContent(tags, Content::Color, from);
        values.tags.transfer = tags.transfer;
        values.target->isGuessed = false;
    }
    return values;
}

} // namespace

std::string Redefinition::name() const
{
    if (shape)
        return "Change Shape";
    if (format)
        return fmt::format("{} to {}", format->isBlockCompressed() ? "Compress" : "Convert", format->name());
    return tags ? "Change Tags" : "Change Descriptor";
}

Result<EditPreview> Redefinition::preview(const EditSubject& subject) const
{
    const Descriptor after = TB_TRY(redefined(subject.descriptor, subject.tags, *this, subject.limits));
    const ValueHandling values =
        TB_TRY(redefinedValues(subject.descriptor.format, subject.tags, after.format, *this, false));
    const Tags& target = values.targetTags();
    EditPreview result{.descriptor = after};
    if (tags) {
        result.remark =
            convertsValues ? "The values change, and the picture does not." : "The values stay as they are.";
        if (after == subject.descriptor)
            result.descriptor.reset();
    } else if (target.content != subject.tags.content) {
        result.remark = fmt::format("The content becomes: {}.", contentName(target.content));
    } else if (target.transfer != values.tags.transfer) {
        result.remark = fmt::format("Color is converted to the format's curve: {}.", transferName(target.transfer));
    }
    return result;
}

Result<void> Redefinition::apply(Change& change) const
{
    // A cube's faces have one orientation, so the rows go the right way up first.
    if (Tags upright = change.texture().tags; shape && isCube(*shape) && upright.upright() != texel::Orientation{}) {
        TB_TRY(turnWholeArray(change, upright.upright()));
        upright.orientation.clear();
        change.setTags(upright);
    }
    const Descriptor before = change.descriptor();
    const Tags present = change.texture().tags;
    const Descriptor after = TB_TRY(redefined(before, present, *this, change.device().limits()));
    const Reshaping plan = TB_TRY(planReshaping(before, after.shape(), layout));
    ValueHandling values = TB_TRY(redefinedValues(before.format, present, after.format, *this, change.keepsValues()));
    PixelWork work(change.device(), change.progress());
    if (mayKeepCodes(before.format, values.tags, after.format, values.options))
        values.options.codesFit = TB_TRY(codesFit(change.texture(), after.format, work));
    const bool hasSameImages = plan.way == Reshaping::SameImages;
    // Levels that were filtered as something else are made again, unless they were made by hand.
    const std::optional<MipFilter> refilter =
        filtersAlike(present, values.tags) ? std::nullopt : TB_TRY(work.findMipFilter(change.array(), present));
    const bool keepsBits =
        hasSameImages && changesNoBit(before.format, values.tags, after.format, values.targetTags(), values.options);
    if (tags && !shape && !format && after == before && keepsBits && !refilter) {
        change.setTags(values.targetTags());
        return {};
    }
    // As from bc7 to bc7-srgb. Copies on the device need one format.
    const bool keepsBlocks = keepsBits && before.format != after.format && !before.format.isPlain();
    const auto fill = [&](Array& array, size_t level) {
        const ArrayRegion source = wholeLevel(change.array(), level);
        return keepsBlocks ? work.copyInMemoryOrder(source, wholeLevel(array, level))
                           : reshapeLevel(plan, source, wholeLevel(array, level), values, work);
    };
    Tags result = hasSameImages ? values.targetTags() : withoutGrid(values.targetTags());
    if (shape || format)
        change.leaveTensor();
    // The format that the user names is the precision that they ask for.
    if (format)
        std::erase_if(result.source.omitted,
                      [](const Omission& each) { return each.kind == Omission::Kind::Precision; });
    return rebuildArray(change, after, result, refilter ? 1 : levelsThatFit(plan, before, after, present), work, fill,
                        refilter.value_or(MipFilter::Box));
}

Result<void> redefineAndWrite(Change& change, const Redefinition& redefinition,
                              const std::function<Result<void>(Change&)>& write)
{
    const ArrayPtr before = change.texture().array;
    TB_TRY(redefinition.apply(change));
    return change.texture().array == before ? write(change) : changeNewArray(change, write);
}

} // namespace tb
