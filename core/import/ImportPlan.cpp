#include "import/ImportPlan.h"

#include "import/Arrangement.h"
#include "import/ImportMeaning.h"
#include "import/InputSet.h"
#include "import/InputStamps.h"
#include "import/StandIn.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"
#include "model/Omissions.h"
#include "model/Validation.h"
#include "pixels/PixelWork.h"
#include "tensor/Slice.h"

#include <algorithm>

namespace tb {
namespace {

Result<Extent> commonImageSize(const Arrangement& arrangement)
{
    const ImportPart& first = arrangement.parts.front();
    const Extent size = arrangement.imageSizeOf(first);
    for (const ImportPart& part : arrangement.parts) {
        const Extent other = arrangement.imageSizeOf(part);
        if (isCube(arrangement.shape) && other.width != other.height) {
            return fail(ErrorKind::UnsupportedFile,
                        "Cubemap faces must be square, and {} is {}x{}. Give a size to scale it to.", part.file.name(),
                        other.width, other.height);
        }
        if (other != size) {
            return fail(ErrorKind::UnsupportedFile,
                        "The images differ in size: {} is {}x{}, and {} is {}x{}. Give a size to scale them all to.",
                        first.file.name(), size.width, size.height, part.file.name(), other.width, other.height);
        }
    }
    if (isOneDimensional(arrangement.shape) && size.height > 1) {
        return fail(ErrorKind::BadArgument,
                    "A 1D array has one row, and {} has {}. Give a size to average them into one.", first.file.name(),
                    size.height);
    }
    return size;
}

/// A width alone is a cube's side; for other shapes it keeps the proportions.
Result<Extent> chooseSize(const ImportRequest& request, const Arrangement& arrangement)
{
    const std::vector<size_t>& given = request.size;
    if (given.empty()) {
        const Extent size = TB_TRY(commonImageSize(arrangement));
        return Extent{size.width, size.height, arrangement.images};
    }
    if (std::ranges::count(given, 0) > 0)
        return fail(ErrorKind::IllegalDescriptor, "A size is at least 1 along each axis.");
    if (given.size() == 3 && arrangement.shape != Shape::ThreeD)
        return fail(ErrorKind::BadArgument, "Only a 3D array has a depth. Give the count of layers on its own.");
    const Extent natural = arrangement.imageSizeOf(arrangement.parts.front());
    const size_t proportional = checkedAdd(checkedProduct(given[0], natural.height), natural.width / 2) / natural.width;
    const size_t impliedHeight = isCube(arrangement.shape) ? given[0] : std::max<size_t>(proportional, 1);
    const Extent size{given[0], given.size() > 1 ? given[1] : impliedHeight,
                      given.size() > 2 ? given[2] : arrangement.images};
    if (size.depth != arrangement.images && arrangement.parts.size() > 1) {
        return fail(ErrorKind::BadArgument, "The files give {}, not {}. Only a volume in one file is scaled in depth.",
                    counted(arrangement.images, "slice"), size.depth);
    }
    return size;
}

/// A size may also be what tells the cells of a grid, so the user is told where it scales them instead.
void noteScaledCells(const Arrangement& arrangement, Extent size, Notes& notes)
{
    const Extent cell = arrangement.imageSizeOf(arrangement.parts.front());
    if (!arrangement.grid || size == Extent{cell.width, cell.height, arrangement.images})
        return;
    notes.push_back(fmt::format("The {} of {}x{} are scaled to {} of {}x{}.", counted(arrangement.images, "cell"),
                                cell.width, cell.height, size.depth, size.width, size.height));
}

/// Returns the count of layers or cubes, and drops the images that a smaller count leaves out.
Result<size_t> chooseLayers(const ImportRequest& request, Arrangement& arrangement, Notes& notes)
{
    const Shape shape = arrangement.shape;
    const size_t found = arrangement.images / imagesPerLayer(shape);
    const std::string_view unit = isCube(shape) ? "cube" : "layer";
    if (!isLayered(shape)) {
        if (request.layers.value_or(1) != 1)
            return fail(ErrorKind::BadArgument, "The shape {} has no layers.", shapeName(shape));
        if (found > 1 && shape != Shape::ThreeD) {
            return fail(ErrorKind::BadArgument, "The input has {}, and the shape {} holds one. Use {}-layered.",
                        counted(found, isCube(shape) ? "cube" : "image"), shapeName(shape),
                        shape == Shape::Pitch2D ? "2d" : shapeName(shape));
        }
        return 1;
    }
    const size_t layers = request.layers.value_or(found);
    if (layers == 0)
        return fail(ErrorKind::IllegalDescriptor, "A layered array has at least 1 {}.", unit);
    if (layers != found) {
        notes.push_back(
            fmt::format("The input has {}; {}.", counted(found, unit),
                        layers > found ? "the rest stay zero" : fmt::format("loading stops after {}", layers)));
    }
    const size_t kept = std::min(layers, found) * imagesPerLayer(shape);
    for (ImportPart& part : arrangement.parts) {
        std::erase_if(part.placements, [&](const ImagePlacement& placement) { return placement.targetImage >= kept; });
        for (ImagePlacement& placement : part.placements)
            placement.from.size.depth = std::min(placement.from.size.depth, kept - placement.targetImage);
    }
    std::erase_if(arrangement.parts, [](const ImportPart& part) { return part.placements.empty(); });
    return layers;
}

/// Puts the parts of the levels that have files of their own after those of the finest.
Result<void> addCoarserLevels(const ImportRequest& request, Arrangement& arrangement)
{
    Notes ignored;
    for (Arrangement& coarser : arrangement.coarser)
        TB_TRY(chooseLayers(request, coarser, ignored));
    TB_TRY(checkLevelSizes(arrangement));
    for (Arrangement& coarser : arrangement.coarser)
        std::ranges::move(coarser.parts, std::back_inserter(arrangement.parts));
    return {};
}

/// The mip levels of a file that still fit: 0 once images are cropped, scaled or restacked in depth.
size_t fittingMipLevels(const ImportPlan& plan, const ImportPart& part)
{
    const Descriptor& stored = part.file.decoder.descriptor;
    if (!carriesMipLevels(plan.layout) ||
        (plan.descriptor.shape() == Shape::ThreeD) != (stored.shape() == Shape::ThreeD))
        return 0;
    const ImagePlacement& first = part.placements.front();
    const size_t side = plan.descriptor.width;
    const Extent size = orientedSize(stored.size(), first.orientation);
    if (plan.layout == CubeLayout::Octahedral)
        return size == layoutSize(*plan.layout, side) ? stored.mipLevels : 0;
    if (!plan.layout || (first.from.size.width == stored.width && first.from.size.height == stored.size().height))
        return size == plan.descriptor.size() ? stored.mipLevels : 0;
    return first.from.size.width == side ? std::min(stored.mipLevels, levelsInLayout(*plan.layout, side)) : 0;
}

/// The mip levels that fit in every file. A level that has files of its own is scaled from those.
size_t inheritedMipLevels(const ImportPlan& plan)
{
    if (plan.levelFiles > 0)
        return plan.parts.back().level + 1;
    size_t levels = kFullMipChain;
    for (const ImportPart& part : plan.parts)
        levels = std::min(levels, fittingMipLevels(plan, part));
    return levels;
}

/// The most levels that any file has, whether they fit or not. A full chain stays full.
size_t mostMipLevels(const ImportPlan& plan)
{
    if (plan.levelFiles > 0)
        return std::min(plan.levelFiles, plan.descriptor.fullMipCount());
    size_t levels = 0;
    for (const ImportPart& part : plan.parts) {
        const Decoder& decoder = part.file.decoder;
        const size_t own = std::max(decoder.descriptor.mipLevels, decoder.unusableMipLevels);
        levels = std::max(levels, own > 1 && own >= decoder.descriptor.fullMipCount() ? kFullMipChain : own);
    }
    return std::min(levels, plan.descriptor.fullMipCount());
}

/// The recipe that any of the files' levels were made by, and that the array's are then to follow.
std::optional<MipRecipe> inheritedRecipe(const ImportPlan& plan)
{
    std::optional<MipRecipe> recipe;
    for (const ImportPart& part : plan.parts) {
        const Decoder& decoder = part.file.decoder;
        if (decoder.tags.mips && (!recipe || decoder.tags.mips->outshinesFinest) &&
            std::max({decoder.descriptor.levelCount(), decoder.unusableMipLevels, plan.levelFiles}) > 1)
            recipe = decoder.tags.mips;
    }
    return plan.descriptor.levelCount() > 1 ? recipe : std::nullopt;
}

/// False where the files' levels are not what the recipe gives this array, in which their number sets their roughness.
bool levelsSuitRecipe(const ImportRequest& request, const ImportPlan& plan, const MipRecipe& recipe)
{
    // Prefiltered faces hold light from their neighbours.
    if (recipe.isPrefiltered() && (request.faces != kFacesAsFound || !request.cubes.empty()))
        return false;
    return std::ranges::all_of(plan.parts, [&](const ImportPart& part) {
        const Decoder& decoder = part.file.decoder;
        std::optional<MipRecipe> own = decoder.tags.mips;
        if (own)
            own->outshinesFinest = recipe.outshinesFinest;
        return own == recipe && (!recipe.isPrefiltered() || std::max(decoder.descriptor.levelCount(),
                                                                     plan.levelFiles) == plan.descriptor.levelCount());
    });
}

/// Returns the recipe for the tags.
std::optional<MipRecipe> chooseMips(const ImportRequest& request, ImportPlan& plan)
{
    const size_t inherited = inheritedMipLevels(plan);
    const bool canHaveMips = plan.descriptor.memory == Memory::Array && !plan.descriptor.format.isYuv();
    const size_t wanted = request.mipLevels.value_or(canHaveMips ? mostMipLevels(plan) : 0);
    Descriptor& descriptor = plan.descriptor;
    descriptor.mipLevels = std::min(wanted, descriptor.fullMipCount());
    plan.levelsFromFiles = std::clamp<size_t>(inherited, 1, descriptor.levelCount());
    const std::optional<MipRecipe> recipe = inheritedRecipe(plan);
    if (recipe && !levelsSuitRecipe(request, plan, *recipe))
        plan.levelsFromFiles = 1;
    std::erase_if(plan.parts, [&](const ImportPart& part) { return part.level >= plan.levelsFromFiles; });
    if (wanted > descriptor.mipLevels && wanted != kFullMipChain) {
        plan.notes.push_back(fmt::format("A size of {} has {}, so {} is clamped to that.", sizeText(descriptor),
                                         counted(descriptor.mipLevels, "mip level"), wanted));
    }
    if (!request.mipLevels && mostMipLevels(plan) > descriptor.levelCount())
        plan.notes.emplace_back("This array can have no mip levels, so the input's were left out.");
    else if (recipe && recipe->isPrefiltered() && isCube(descriptor.shape()) &&
             plan.levelsFromFiles < descriptor.levelCount())
        plan.notes.emplace_back("The mip levels are prefiltered again.");
    else if (!request.mipLevels && !(recipe && recipe->isPrefiltered()) &&
             plan.levelsFromFiles < descriptor.levelCount())
        plan.notes.push_back(fmt::format(
            "The input's mip levels do not fit this array, so those from {} on are made anew.", plan.levelsFromFiles));
    return recipe;
}

/// True where every texel of the array is one of the files' own, in its place within its image.
bool onlyCopiesTexels(const ImportPlan& plan)
{
    const Descriptor& descriptor = plan.descriptor;
    const auto copies = [&](const ImportPart& part) {
        return storesSameBits(part.file.decoder.descriptor.format, descriptor.format) &&
               std::ranges::all_of(part.placements, [&](const ImagePlacement& placement) {
                   return placement.orientation == texel::Orientation{} &&
                          placement.from.size.width == descriptor.levelExtent(part.level).width &&
                          placement.from.size.height == descriptor.levelExtent(part.level).height &&
                          checkRegion(part.file.decoder.descriptor, placement.from);
               });
    };
    const bool scalesDepth = descriptor.shape() == Shape::ThreeD && plan.parts.size() == 1 &&
                             plan.parts[0].placements[0].from.size.depth != descriptor.depth;
    // In the coarser levels of a cross or strip, faces share blocks.
    const bool sharesBlocks =
        plan.layout.value_or(CubeLayout::Faces) != CubeLayout::Faces &&
        descriptor.levelExtent(plan.levelsInEachFile() - 1).width % descriptor.format.blockSide() != 0;
    return !isProjection(plan.layout) && !scalesDepth && !sharesBlocks &&
           plan.levelsFromFiles == descriptor.levelCount() && std::ranges::all_of(plan.parts, copies);
}

/// Blocks that would have to be encoded anew are decoded instead, unless the user asked for them.
void avoidEncoding(const ImportRequest& request, ImportPlan& plan)
{
    Format& format = plan.descriptor.format;
    if (!format.isBlockCompressed() || request.format || onlyCopiesTexels(plan))
        return;
    plan.notes.push_back(fmt::format("Changing the texels of {} means decoding them, so the array is {}.",
                                     format.name(), format.decoded().name()));
    format = format.decoded();
}

/// A file of ours brings its flags along, where they still apply. Other arrays get the surface flag where it is legal.
void chooseDefaultFlags(const Limits& limits, ImportPlan& plan)
{
    const Decoder& first = plan.parts.front().file.decoder;
    Descriptor inherited = plan.descriptor;
    inherited.flags |= first.descriptor.flags & ~flag::kShape & ~(first.descriptor.format.isYuv() ? flag::kVideo : 0);
    const bool inherits = first.hasFlags && first.descriptor.format.isPlain() == inherited.format.isPlain() &&
                          checkCreatable(inherited, limits);
    plan.descriptor = inherits ? inherited : withSurfaceWhereLegal(plan.descriptor, limits);
}

/// Linear and pitched memory take neither mip levels nor normalized formats, so the files' are not inherited.
Result<void> suitLinearMemory(const ImportRequest& request, ImportPlan& plan)
{
    Descriptor& descriptor = plan.descriptor;
    const Descriptor& stored = plan.parts.front().file.decoder.descriptor;
    if (request.pitch && descriptor.memory != Memory::Pitched)
        return fail(ErrorKind::BadArgument, "Only the shape pitch2d has a pitch.");
    if (descriptor.memory == Memory::Array)
        return {};
    if (const Format legal = descriptor.format.decoded().asIntegers(); !request.format && legal != descriptor.format) {
        plan.notes.push_back(fmt::format("{} is for arrays only, so the {} is {}.", descriptor.format.name(),
                                         shapeNoun(descriptor.shape()), legal.name()));
        descriptor.format = legal;
    }
    if (descriptor.memory == Memory::Pitched)
        descriptor.pitch = request.pitch.value_or(rowBytes(stored) == rowBytes(descriptor) ? stored.pitch : 0);
    return {};
}

/// Plans the array that the files make by themselves, and then its texels as one row.
Result<ImportPlan> planFlattened(ImportRequest request, const Limits& limits)
{
    const size_t mipLevels = request.mipLevels.value_or(0);
    const Flags flags = request.flags.value_or(0);
    request.reading.shape = std::exchange(request.shape, std::nullopt);
    request.flags.reset();
    request.mipLevels = 0;
    ImportPlan plan = TB_TRY(planImport(request, limits));
    const Descriptor images = plan.descriptor;
    const Extent size = images.levelExtent(0);
    plan.descriptor = Descriptor::of(Shape::Linear, {checkedProduct(size.width, size.height, size.depth), 1, 1}, 1,
                                     images.format, flags, mipLevels);
    TB_TRY(suitLinearMemory(request, plan));
    plan.tags = withoutGrid(plan.tags);
    if (size.height * size.depth > 1) {
        plan.beforeFlattening =
            withSurfaceWhereLegal(Descriptor::of(isInLinearMemory(images.shape()) ? Shape::TwoD : images.shape(),
                                                 images.size(), images.layers(), plan.descriptor.format),
                                  limits);
        plan.notes.push_back(
            fmt::format("The {} rows of {} texels are put one after another.", size.height * size.depth, size.width));
    }
    return plan;
}

void collectFileNotes(ImportPlan& plan)
{
    if (std::string omissions = omissionsText(plan.tags); !omissions.empty())
        plan.notes.push_back(std::move(omissions));
    for (const ImportPart& part : plan.parts)
        addUp(plan.notes, part.file.decoder.notes);
}

} // namespace

bool asksForArray(const ImportRequest& request)
{
    return request.shape || request.reading.shape || request.layout || request.faces != kFacesAsFound ||
           !request.cubes.empty() || !assignedFiles(request).empty() ||
           request.grid.value_or(kWholePicture) != kWholePicture || request.mirror || !request.size.empty() ||
           request.layers || request.mipLevels.value_or(0) > 0 || request.format || request.channels || request.flags ||
           request.pitch;
}

bool ImportPlan::isDecoded() const
{
    // The other kinds would be opened, and so inflated, twice.
    const std::string& kind = tags.source.kind;
    return !tensor ||
           (packedOffsetOf(*tensor) && !tensor->tensor.isFortran && (kind == "NumPy" || kind == "safetensors"));
}

Result<ImportPlan> planImport(const ImportRequest& asked, const Limits& limits)
{
    ImportRequest request = asked;
    const bool keepsTensor = request.keepsTensor && !asksForArray(request) && request.selection.isAll();
    request.reading.tensorLimits = keepsTensor ? std::make_shared<const Limits>(limits) : nullptr;
    if (request.shape == Shape::Linear)
        return planFlattened(request, limits);
    logInputs(request);
    ImportPlan plan;
    Arrangement arrangement = TB_TRY(arrangeInputs(request, plan.notes));
    const size_t layers = TB_TRY(chooseLayers(request, arrangement, plan.notes));
    const Extent size = TB_TRY(chooseSize(request, arrangement));
    noteScaledCells(arrangement, size, plan.notes);
    TB_TRY(addCoarserLevels(request, arrangement));
    for (ImportPart& part : arrangement.parts)
        TB_TRY(suitDriver(request, limits, part.file.decoder));
    const Format format = chooseFormat(request, arrangement.parts, plan.notes);

    plan.descriptor = Descriptor::of(arrangement.shape, size, layers, format, request.flags.value_or(0));
    if (plan.descriptor.shape() != arrangement.shape)
        return fail(ErrorKind::IllegalDescriptor, "{}",
                    validate(plan.descriptor, limits, arrangement.shape).problems.front().message);
    plan.parts = std::move(arrangement.parts);
    plan.layout = arrangement.layout;
    plan.grid = arrangement.grid;
    plan.levelFiles = arrangement.levelFiles;
    plan.equirect = equirectFor(request.yawDegrees, request.mirror);
    TB_TRY(suitLinearMemory(request, plan));
    const std::optional<MipRecipe> recipe = chooseMips(request, plan);
    avoidEncoding(request, plan);
    TB_TRY(chooseTags(request, plan));
    plan.tags.mips = recipe;
    if (!request.flags)
        chooseDefaultFlags(limits, plan);
    collectFileNotes(plan);
    if (keepsTensor && plan.parts.size() == 1 && plan.levelFiles == 0)
        plan.tensor = plan.parts.front().file.decoder.slice;
    return plan;
}

} // namespace tb
