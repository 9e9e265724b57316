#include "export/ExportPlan.h"

#include "export/ExportValues.h"
#include "import/ImportRequest.h"
#include "io/ArrayDescription.h"
#include "io/FaceNames.h"
#include "io/Series.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb {
namespace {

Path seriesPath(const Path& path, size_t index, size_t count, bool asFaces)
{
    const size_t numbers = asFaces ? count / kFaces : count;
    const size_t digits = std::max<size_t>(std::to_string(numbers - 1).size(), 3);
    std::string stem = path.stem().string();
    if (numbers > 1)
        stem += fmt::format("_{:0{}}", asFaces ? index / kFaces : index, digits);
    if (asFaces)
        stem += fmt::format("_{}", faceFileSuffix(index % kFaces));
    return path.parent_path() / (stem + path.extension().string());
}

/// The grid that the request gives to `count` slices or layers, if any.
Result<std::optional<SliceGrid>> gridOfSave(const ExportRequest& request, Shape shape, size_t count)
{
    std::optional<SliceGrid> grid = request.grid == kAnyGrid ? compactGrid(count) : request.grid;
    if (isCube(shape)) {
        if (grid)
            return fail(ErrorKind::BadArgument, "A grid arranges slices or layers, and this is a {}.",
                        shapeNoun(shape));
        return grid;
    }
    const bool isStack = shape == Shape::ThreeD || shape == Shape::TwoDLayered;
    if (isStack && (request.layout == CubeLayout::HStrip || request.layout == CubeLayout::VStrip))
        grid = request.layout == CubeLayout::HStrip ? SliceGrid::full(count, 1) : SliceGrid::full(1, count);
    else if (isStack && request.layout == CubeLayout::Grid3x2)
        grid = SliceGrid::full(3, 2);
    else if (request.layout)
        return fail(ErrorKind::BadArgument, "A layout arranges the six faces of a cube, and this is a {}.",
                    shapeNoun(shape));
    if (!grid)
        return grid;
    if (!isStack)
        return fail(ErrorKind::BadArgument, "A grid arranges slices or layers, and this is a {}.", shapeNoun(shape));
    if (request.series)
        return fail(ErrorKind::BadArgument, "A strip or grid is one picture, and a series has a file for each image.");
    if (count > grid->columns * grid->rows)
        return fail(ErrorKind::BadArgument, "A grid of {} by {} has no room for {}.", grid->columns, grid->rows,
                    counted(count, layerNoun(shape)));
    // The coarser levels of a volume have fewer slices, and so need fewer cells.
    if (shape == Shape::ThreeD && request.eachLevel && request.part.level > 0U) {
        grid->columns = std::min(grid->columns, count);
        grid->rows = divideRoundingUp(count, grid->columns);
    }
    grid->slices = count;
    return grid;
}

Result<void> planGridFile(const Descriptor& descriptor, const Path& path, SliceGrid grid, ExportPlan& plan)
{
    const Extent cell = plan.texels.size;
    const Descriptor picture =
        imageDescriptor(cell.width * grid.columns, cell.height * grid.rows, descriptor.format.decoded());
    TB_TRY(checkContainerDescriptor(picture).map_error([&](const Error& /*ofHeader*/) {
        return Error(ErrorKind::UnsupportedFile,
                     fmt::format("The picture would be {}, which is too large for a file.", sizeText(picture)));
    }));
    plan.files.push_back({path, picture, plan.texels.z, plan.firstLevel, grid});
    plan.notes.emplace_back(fmt::format("The picture is {}, which the file does not record.",
                                        describeGrid(grid, layerNoun(descriptor.shape()))),
                            Remedy{Setting::SliceGrid, gridText(grid)});
    return {};
}

/// Which texels go to which files. Their format is the array's so far.
Result<ExportPlan> planFiles(const Descriptor& descriptor, const ExportRequest& request, bool isAnimation = false)
{
    ExportPlan plan;
    plan.encoder = TB_TRY(encoderFor(request.path));
    plan.firstLevel = request.part.level.value_or(0);
    plan.equirect = equirectFor(request.yawDegrees, false);
    plan.replace = request.replace;
    const PickedImages picked = TB_TRY(pickImages(descriptor, request.part));
    plan.texels = picked.region;
    plan.isPart = picked.region != wholeLevel(descriptor) || (request.part.level && descriptor.levelCount() > 1);
    if (const auto grid = TB_TRY(gridOfSave(request, picked.shape, picked.region.size.depth))) {
        TB_TRY(planGridFile(descriptor, request.path, *grid, plan));
        return plan;
    }
    const Encoder& encoder = *plan.encoder;
    const bool oneImagePerFile = encoder.holds == Encoder::Holds::OneImage &&
                                 !(isAnimation && picked.shape == Shape::TwoDLayered && !request.part.layer);

    if (request.layout != CubeLayout::Faces)
        plan.layout = request.layout;
    if (!request.layout && !request.series && isCube(picked.shape) && oneImagePerFile) {
        plan.layout = CubeLayout::HCross;
        plan.notes.push_back(fmt::format("{} holds one image, so each cube is written as an h-cross.", encoder.name));
    }
    const Format stored = plan.layout ? descriptor.format.decoded() : descriptor.format;

    Extent size = descriptor.levelExtent(plan.firstLevel);
    Shape shape = picked.shape;
    const size_t imagesPerItem = plan.layout ? kFaces : 1;
    const size_t items = picked.region.size.depth / imagesPerItem;
    const size_t mipLevels =
        std::min(descriptor.mipLevels, plan.layout ? levelsInLayout(*plan.layout, size.width) : kFullMipChain);
    if (plan.layout) {
        size = layoutSize(*plan.layout, size.width);
        shape = isLayered(shape) ? Shape::TwoDLayered : Shape::TwoD;
    }
    const bool keepsMips = encoder.holds == Encoder::Holds::WholeArray && !request.part.level &&
                           (descriptor.shape() != Shape::ThreeD || (!request.part.layer && !request.series));
    const auto fileDescriptor = [&](Shape fileShape, size_t layers) {
        Descriptor written =
            Descriptor::of(fileShape, size, layers, stored,
                           descriptor.flags & ~flag::kShape & ~(stored == descriptor.format ? 0 : flag::kVideo),
                           keepsMips ? mipLevels : 0);
        written.pitch = fileShape == Shape::Pitch2D ? descriptor.pitch : 0;
        return written;
    };

    if (items == 1 || !(oneImagePerFile || request.series || request.layout == CubeLayout::Faces)) {
        plan.files.push_back({request.path, fileDescriptor(shape, isCube(shape) ? items / kFaces : items),
                              picked.region.z, plan.firstLevel});
        return plan;
    }
    for (size_t item = 0; item < items; ++item) {
        plan.files.push_back({seriesPath(request.path, item, items, isCube(shape)),
                              fileDescriptor(isOneDimensional(shape) ? Shape::OneD : Shape::TwoD, 1),
                              picked.region.z + item * imagesPerItem, plan.firstLevel});
    }
    return plan;
}

/// Each level is planned as a save of its own.
Result<ExportPlan> planLevelFiles(const Descriptor& descriptor, const ExportRequest& request)
{
    if (request.part.level)
        return fail(ErrorKind::BadArgument, "Choose either one mip level or each of them.");
    if (request.part.layer && descriptor.shape() == Shape::ThreeD)
        return fail(ErrorKind::BadArgument, "A slice of a volume has no mip levels of its own.");
    ExportPlan plan;
    ExportRequest ofLevel = request;
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        ofLevel.path = levelPath(request.path, level);
        ofLevel.part.level = level;
        ExportPlan one = TB_TRY(planFiles(descriptor, ofLevel));
        if (level == 0)
            plan = std::move(one);
        else
            std::ranges::move(one.files, std::back_inserter(plan.files));
    }
    plan.isPart = plan.texels != wholeLevel(descriptor);
    plan.levelsName = request.path;
    return plan;
}

/// Slices that came side by side in one picture go back so, where they would otherwise make a series of files.
Result<ExportRequest> withSourceGrid(ExportRequest request, const Descriptor& descriptor, const Provenance& source)
{
    const bool isStack = descriptor.shape() == Shape::ThreeD || descriptor.shape() == Shape::TwoDLayered;
    if (source.gridColumns == 0 || !isStack || request.layout || request.grid || request.series || request.part.layer ||
        TB_TRY(encoderFor(request.path))->holds != Encoder::Holds::OneImage)
        return request;
    const size_t count = TB_TRY(pickImages(descriptor, request.part)).region.size.depth;
    const size_t columns = source.gridRows == 1 ? count : std::min(source.gridColumns, count);
    if (count > 1)
        request.grid = SliceGrid::full(columns, divideRoundingUp(count, columns));
    return request;
}

Result<void> checkFitsKind(const Descriptor& file, const Encoder& encoder)
{
    if (std::max(file.width, file.height) > encoder.keeps.largestSide)
        return fail(ErrorKind::UnsupportedFile,
                    "The image is {}x{}, and {} is read and written up to {} along a side. Save it as KTX2 or NumPy.",
                    file.width, file.size().height, encoder.name, encoder.keeps.largestSide);
    return {};
}

/// The number of prefiltered levels sets their roughness, so a part of the chain would stand for other values.
Result<void> checkPrefilteredLevels(const Descriptor& array, const Tags& tags, const Descriptor& file)
{
    if (tags.isPrefiltered() && file.levelCount() > 1 && file.levelCount() < array.levelCount())
        return fail(
            ErrorKind::BadArgument, Remedy{Setting::Level, "0"},
            "The faces fit this layout in only {} of the {} prefiltered levels, since their side does not halve "
            "evenly.",
            file.levelCount(), array.levelCount());
    return {};
}

} // namespace

std::vector<Path> writtenPaths(const ExportPlan& plan)
{
    std::vector<Path> paths;
    for (const ExportedFile& file : plan.files) {
        paths.push_back(file.path);
        if (plan.encoder->hasDescriptionFile)
            paths.push_back(rawDescriptionPath(file.path));
    }
    return paths;
}

Result<ExportPlan> planExport(const Descriptor& descriptor, const Tags& tags, const ExportRequest& request,
                              const std::optional<ValueSpan>& span)
{
    const auto makePlan = [&]() -> Result<ExportPlan> {
        const ExportRequest arranged = TB_TRY(withSourceGrid(request, descriptor, tags.source));
        const bool isAnimation = tags.source.isAnimation && TB_TRY(encoderFor(request.path))->name == tags.source.kind;
        ExportPlan plan =
            TB_TRY(request.eachLevel && descriptor.levelCount() > 1 ? planLevelFiles(descriptor, arranged)
                                                                    : planFiles(descriptor, arranged, isAnimation));
        if (plan.files.size() > 1) {
            plan.notes.push_back(fmt::format("The images go to {} files, {} to {}.", plan.files.size(),
                                             plan.files.front().path.filename().string(),
                                             plan.files.back().path.filename().string()));
        }
        TB_TRY(checkPrefilteredLevels(descriptor, tags, plan.files.front().descriptor));
        TB_TRY(planValues(descriptor, tags, request, span, plan));
        TB_TRY(checkFitsKind(plan.files.front().descriptor, *plan.encoder));
        std::ranges::move(findLosses(descriptor, tags, plan), std::back_inserter(plan.losses));
        return plan;
    };
    return attempting(fmt::format("write {}", request.path.string()), makePlan());
}

Result<void> checkLosses(const ExportPlan& plan)
{
    const auto unasked = std::ranges::find_if(plan.losses, [](const Loss& loss) { return !loss.remedy.empty(); });
    if (unasked == plan.losses.end())
        return {};
    return Failure(Error{ErrorKind::BadArgument, unasked->text,
                         fmt::format("write {}", plan.files.front().path.string()), unasked->remedy});
}

Notes notesWithLosses(const ExportPlan& plan)
{
    Notes notes = plan.notes;
    for (const Loss& loss : plan.losses)
        notes.emplace_back(loss.text);
    return notes;
}

} // namespace tb
