#include "edits/LayerInput.h"

#include "base/Text.h"
#include "import/ImportPlan.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"

#include <algorithm>

namespace tb {
namespace {

Extent imageSizeOf(const Descriptor& descriptor, size_t level = 0)
{
    const Extent size = descriptor.levelExtent(level);
    return {size.width, size.height, 1};
}

/// Fills in what follows from the plan's size and layout, for an input with `ownLevels` mip levels.
Result<InputPlan> fittedToSlot(InputPlan plan, size_t ownLevels, const InputSlot& slot, const InputReading& reading)
{
    if (reading.layout && !slot.takesCubes)
        return fail(ErrorKind::BadArgument, "A layout describes a whole cube, not one image.");
    if (reading.yawDegrees != 0 && !isProjection(plan.layout))
        return fail(ErrorKind::BadArgument, "Only a panorama can be turned.");
    if (plan.descriptor.shape() == Shape::ThreeD)
        ownLevels = 1;
    // An input of the array's own size has the named level too.
    if (slot.level < ownLevels && plan.size == imageSizeOf(slot.array) &&
        slot.size == imageSizeOf(slot.array, slot.level)) {
        plan.firstLevel = slot.level;
        plan.size = slot.size;
    }
    plan.needsScaling = !isProjection(plan.layout) && plan.size != slot.size;
    plan.levels = plan.needsScaling ? 1 : std::min(slot.levels, ownLevels - plan.firstLevel);
    return plan;
}

/// The importer reads a whole set in the layout of its first file, and a panorama may have any proportions.
Result<void> checkAllPanoramas(const ImportPlan& plan)
{
    for (const ImportPart& part : plan.parts) {
        const ImagePlacement& placement = part.placements.front();
        const Extent size = orientedSize(placement.from.size, placement.orientation);
        if (layoutFromProportions(size.width, size.height) != CubeLayout::Equirect)
            return fail(ErrorKind::BadArgument, "{} is a panorama, and {} is not. Load one kind at a time.",
                        plan.parts.front().file.name(), part.file.name());
    }
    return {};
}

Result<InputPlan> planFilesAs(ImportRequest request, const InputSlot& slot, const InputReading& reading,
                              const Limits& limits)
{
    Result<ImportPlan> found = planImport(request, limits);
    const bool haveOneSize = found.has_value();
    if (!haveOneSize) {
        ImportRequest sized = request;
        sized.size = {slot.size.width, slot.size.height};
        found = planImport(sized, limits);
    }
    const ImportPlan import = TB_TRY(std::move(found));
    if (import.layout == CubeLayout::Equirect && !reading.layout)
        TB_TRY(checkAllPanoramas(import));
    InputPlan plan{.descriptor = import.descriptor,
                   .layers = import.descriptor.levelExtent(0).depth / slot.imagesPerLayer(),
                   .layout = slot.takesCubes ? import.layout : std::nullopt,
                   .request = std::move(request)};
    if (haveOneSize && !isProjection(plan.layout))
        plan.size = imageSizeOf(import.descriptor);
    // Once they have a size to be scaled to, six crosses would be taken for six faces.
    if (plan.layers > 1)
        plan.request.layout = plan.layout;
    return fittedToSlot(std::move(plan), import.levelsFromFiles, slot, reading);
}

/// The axes of plain data can be read in several ways, so these are tried in turn.
std::vector<std::optional<Shape>> shapesToTry(const InputSlot& slot, const InputReading& reading)
{
    if (slot.takesCubes)
        return {Shape::CubemapLayered};
    if (reading.grid)
        return {Shape::TwoDLayered};
    if (isOneDimensional(slot.array.shape()))
        return {Shape::TwoD, Shape::OneD, Shape::OneDLayered};
    return {Shape::TwoD, std::nullopt, Shape::TwoDLayered};
}

Result<InputPlan> planFiles(const std::vector<Path>& inputs, const InputSlot& slot, const InputReading& reading,
                            const Limits& limits)
{
    constexpr int kPerfect = 3;
    const auto merit = [&](const Result<InputPlan>& plan) {
        if (!plan)
            return -1;
        const bool hasSameChannels =
            plan->descriptor.format.decoded().channels() == slot.array.format.decoded().channels();
        return (plan->needsScaling ? 0 : 2) + (hasSameChannels ? 1 : 0);
    };
    ImportRequest request{inputs};
    request.layout = slot.takesCubes ? reading.layout : std::nullopt;
    // Left to itself, the importer would take any wide picture for a strip.
    request.grid = reading.grid.value_or(kWholePicture);
    request.yawDegrees = reading.yawDegrees;
    request.mirror = reading.mirror;
    std::optional<Result<InputPlan>> best;
    for (const std::optional<Shape>& shape : shapesToTry(slot, reading)) {
        request.shape = shape;
        Result<InputPlan> plan = planFilesAs(request, slot, reading, limits);
        // Of the failures, the last is that of the shape that takes the most.
        if (!best || !*best || merit(plan) > merit(*best))
            best = std::move(plan);
        if (merit(*best) == kPerfect)
            break;
    }
    return std::move(*best);
}

Result<CubeLayout> layoutOfHeld(const Descriptor& held, std::optional<CubeLayout> named)
{
    if (isCube(held.shape()))
        return CubeLayout::Faces;
    const Extent size = held.levelExtent(0);
    const CubeLayout layout =
        named.value_or(layoutFromProportions(size.width, size.height).value_or(CubeLayout::Faces));
    if (layout == CubeLayout::Faces && (size.depth % kFaces != 0 || size.width != size.height))
        return fail(ErrorKind::BadArgument,
                    "A cube needs six square images, or one cross, strip or panorama. The input has {} of {}x{}.",
                    counted(size.depth, "image"), size.width, size.height);
    if (layout == CubeLayout::Faces || isProjection(layout))
        return layout;
    const Extent grid = layoutSize(layout, 1);
    if (layoutSize(layout, size.width / grid.width) != imageSizeOf(held))
        return fail(ErrorKind::BadArgument, "The input is {}x{}, and {} is {} by {} square faces.", size.width,
                    size.height, layoutPhrase(layout), grid.width, grid.height);
    return layout;
}

/// The same as would be taken from a file of it.
size_t fittingLevelsOfHeld(const Descriptor& held, const InputPlan& plan, const InputSlot& slot)
{
    if (plan.layout.value_or(CubeLayout::Faces) == CubeLayout::Faces)
        return held.levelCount();
    const size_t side = plan.size.value_or(slot.size).width;
    if (!carriesMipLevels(plan.layout) || layoutSize(*plan.layout, side) != imageSizeOf(held))
        return 1;
    return std::min(held.levelCount(), levelsInLayout(*plan.layout, side));
}

} // namespace

Result<InputSlot> slotOfPart(const Descriptor& array, const EditPart& part)
{
    if (part.level == kEveryLevel)
        return fail(ErrorKind::BadArgument, "An input replaces one mip level, not all.");
    const Region images = TB_TRY(findTarget(array, part)).regions.front();
    const bool isWholeCube = isCube(array.shape()) && images.size.depth == kFaces && images.z % kFaces == 0;
    if (images.size.depth > 1 && !isWholeCube)
        return fail(ErrorKind::BadArgument, "An input replaces one {}: name it as the layer.",
                    layerNoun(array.shape()));
    return InputSlot{array,
                     images.level,
                     {images.size.width, images.size.height, 1},
                     isWholeCube,
                     part.level || part.rect ? 1 : slotOfNewLayers(array).levels};
}

InputSlot slotOfNewLayers(const Descriptor& array)
{
    // The coarser levels of a volume mix its slices.
    return {array, 0, imageSizeOf(array), isCube(array.shape()),
            array.shape() == Shape::ThreeD ? 1 : array.levelCount()};
}

Result<InputPlan> planInput(const LayerSource& source, const InputSlot& slot, const InputReading& reading,
                            const Limits& limits)
{
    if (const auto* held = std::get_if<Snapshot>(&source))
        return planInput(held->descriptor, slot, reading);
    return planFiles(std::get<std::vector<Path>>(source), slot, reading, limits);
}

Result<InputPlan> planInput(const Descriptor& held, const InputSlot& slot, const InputReading& reading)
{
    InputPlan plan{.descriptor = held, .layers = held.levelExtent(0).depth, .size = imageSizeOf(held)};
    if (slot.takesCubes)
        plan.layout = TB_TRY(layoutOfHeld(held, reading.layout));
    if (plan.layout == CubeLayout::Faces) {
        plan.layers /= kFaces;
    } else if (isProjection(plan.layout)) {
        plan.size.reset();
    } else if (plan.layout) {
        const size_t side = held.width / layoutSize(*plan.layout, 1).width;
        plan.size = {side, side, 1};
    }
    const size_t ownLevels = fittingLevelsOfHeld(held, plan, slot);
    return fittedToSlot(std::move(plan), ownLevels, slot, reading);
}

Result<size_t> checkInputFits(const InputPlan& plan, const InputSlot& slot, const InputReading& reading)
{
    const std::string_view noun = slot.takesCubes ? "cube" : "image";
    if (reading.from >= plan.layers)
        return fail(ErrorKind::BadArgument, "The input has no {} {}: it has {}, counted from 0.", noun, *reading.from,
                    counted(plan.layers, noun));
    if (plan.needsScaling && !reading.scales) {
        const std::string_view images = slot.takesCubes ? "faces" : "images";
        const std::string theirs =
            plan.size ? fmt::format("are {}x{}", plan.size->width, plan.size->height) : "differ in size";
        const std::optional<SliceGrid> grid = fittingGrid(plan, slot);
        return fail(ErrorKind::BadArgument,
                    "The input's {} {}, and here they must be {}x{}. Allow scaling (scale=yes){}.", images, theirs,
                    slot.size.width, slot.size.height,
                    grid ? ", or cut it by a grid of " + gridText(*grid) : " to load it");
    }
    return reading.from ? 1 : plan.layers;
}

std::optional<SliceGrid> fittingGrid(const InputPlan& plan, const InputSlot& slot)
{
    if (isCube(slot.array.shape()) || plan.request.inputs.empty() || plan.layers > 1 || !plan.size ||
        !plan.needsScaling || plan.size->width % slot.size.width != 0 || plan.size->height % slot.size.height != 0)
        return std::nullopt;
    return SliceGrid::full(plan.size->width / slot.size.width, plan.size->height / slot.size.height);
}

bool looksLikeCubes(const std::vector<Path>& inputs, const Limits& limits)
{
    if (const Result<ImportPlan> plan = planImport({inputs}, limits))
        return looksLikeCubes(plan->descriptor);
    std::error_code ignored;
    return inputs.size() != 1 || is_directory(inputs.front(), ignored);
}

bool looksLikeCubes(const Descriptor& held)
{
    return layoutOfHeld(held, std::nullopt).has_value();
}

} // namespace tb
