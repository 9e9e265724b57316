#include "import/LevelArrangement.h"

#include "import/CubeChoices.h"
#include "import/FaceFiles.h"
#include "import/GridChoice.h"
#include "import/InputSet.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"

#include <algorithm>

namespace tb {
namespace {

/// Each file's images in turn.
void stackImages(std::vector<SourceFile> files, Arrangement& arrangement)
{
    for (SourceFile& file : files) {
        const ImagePlacement whole{wholeLevel(file.decoder.descriptor), file.decoder.orientation, arrangement.images};
        arrangement.images += whole.from.size.depth;
        arrangement.parts.push_back({std::move(file), {whole}});
    }
}

/// Each image of each file is one cube in `layout`.
Result<void> cutCubesFromLayout(std::vector<SourceFile> files, CubeLayout layout, Arrangement& arrangement)
{
    for (SourceFile& file : files) {
        const texel::Orientation upright = file.decoder.orientation;
        const Extent size = orientedSize(file.decoder.descriptor.levelExtent(0), upright);
        const Extent grid = layoutSize(layout, 1);
        const size_t side = size.width / grid.width;
        if (layout == CubeLayout::Octahedral && size.width != size.height)
            return fail(ErrorKind::BadArgument, "{} is {}x{}, and an octahedral map is square.", file.name(),
                        size.width, size.height);
        if (!isProjection(layout) && layoutSize(layout, side) != Extent{size.width, size.height, 1}) {
            return fail(ErrorKind::BadArgument, "{} is {}x{}, and {} is {} by {} square faces.", file.name(),
                        size.width, size.height, layoutPhrase(layout), grid.width, grid.height);
        }
        std::vector<ImagePlacement> placements;
        for (size_t image = 0; image < size.depth; ++image, arrangement.images += kFaces) {
            if (isProjection(layout)) {
                placements.push_back({wholeImages(file.decoder.descriptor, 0, image), upright, arrangement.images});
                continue;
            }
            for (size_t face = 0; face < kFaces; ++face) {
                const LayoutCell cell = layoutCell(layout, face);
                const texel::Int3 stored = upright.sourceOf(forKernels({cell.column, cell.row, 0}), forKernels(grid));
                placements.push_back({{0, stored.x * side, stored.y * side, image, {side, side, 1}},
                                      upright.then(cell.orientation),
                                      arrangement.images + face});
            }
        }
        arrangement.parts.push_back({std::move(file), std::move(placements)});
    }
    return {};
}

/// For files whose names tell nothing: six square images make a cube, and other proportions tell a layout.
Result<CubeLayout> guessCubeLayout(const std::vector<SourceFile>& files, bool resized, Notes& notes)
{
    size_t images = 0;
    for (const SourceFile& file : files)
        images += file.decoder.descriptor.levelExtent(0).depth;
    const Decoder& first = files.front().decoder;
    const Extent size = orientedSize(first.descriptor.levelExtent(0), first.orientation);
    const auto layout = layoutFromProportions(size.width, size.height);
    if (size.width == size.height || (images % kFaces == 0 && (!layout || resized)))
        return CubeLayout::Faces;
    if (!layout) {
        return fail(
            ErrorKind::BadArgument,
            "{} is {}x{}, which is neither a square face nor a cube layout: a cross is 4:3 or 3:4, a strip 6:1 or "
            "1:6, a grid 3:2 and a panorama 2:1. The layout equirect takes a panorama of any proportions.",
            files.front().name(), size.width, size.height);
    }
    notes.push_back(
        fmt::format("{} is read as {}, going by its proportions.", files.front().name(), layoutPhrase(*layout)));
    return *layout;
}

Result<void> arrangeCubes(std::vector<SourceFile> files, bool namedAsFaces, const ImportRequest& request,
                          Arrangement& arrangement, Notes& notes)
{
    const bool areCubes = isCube(files.front().decoder.descriptor.shape());
    const bool oneFile = files.size() == 1;
    if (namedAsFaces || areCubes)
        arrangement.layout = CubeLayout::Faces;
    else
        arrangement.layout =
            request.layout ? *request.layout : TB_TRY(guessCubeLayout(files, !request.size.empty(), notes));

    if (arrangement.layout != CubeLayout::Faces)
        return cutCubesFromLayout(std::move(files), *arrangement.layout, arrangement);
    stackImages(std::move(files), arrangement);
    if (arrangement.images % kFaces != 0) {
        return fail(
            ErrorKind::UnreadableFile,
            "A cube needs 6 faces, and the input has {}: {} missing. Give six square images, or one cross, strip "
            "or panorama.",
            counted(arrangement.images, "image"), kFaces - arrangement.images % kFaces);
    }
    if (!namedAsFaces && !areCubes && !oneFile)
        notes.emplace_back("The files' names tell no faces, so they are taken in order as +x -x +y -y +z -z.");
    return {};
}

/// Rows stay as they are stored only where one tag can say how: not in a cube or a grid, nor in files that differ.
void turnRowsUprightWhereNeeded(std::vector<SourceFile>& files, bool isCut)
{
    const std::string first = files.front().decoder.tags.orientation;
    if (!isCut &&
        std::ranges::all_of(files, [&](const SourceFile& file) { return file.decoder.tags.orientation == first; }))
        return;
    for (SourceFile& file : files)
        turnRowsUpright(file.decoder);
}

Shape shapeOfStack(const std::vector<SourceFile>& files)
{
    const Shape first = files.front().decoder.descriptor.shape();
    if (files.size() == 1 || first == Shape::ThreeD)
        return first;
    return isOneDimensional(first) ? Shape::OneDLayered : Shape::TwoDLayered;
}

/// A crop is of the picture, so it comes before any cut into slices. The rest of the selection comes after.
Result<std::optional<SliceGrid>> selectAndCut(const ImportRequest& request, bool makesCube,
                                              std::vector<SourceFile>& files, Notes& notes)
{
    std::optional<SliceGrid> grid;
    Selection selection = request.selection;
    if (!makesCube && (files.size() == 1 || request.grid)) {
        std::vector<SourceFile> cropped = files;
        TB_TRY(applySelection({selection.crop}, cropped, notes));
        grid = TB_TRY(chooseGrid(request, cropped, notes));
        if (grid)
            files = std::move(cropped);
    }
    if (grid) {
        selection.crop.reset();
        if (!request.keepValues)
            turnRowsUprightWhereNeeded(files, true);
        for (SourceFile& file : files)
            TB_TRY(cutIntoSlices(file, *grid));
    }
    TB_TRY(applySelection(selection, files, notes));
    if (!request.keepValues)
        turnRowsUprightWhereNeeded(files, makesCube);
    return grid;
}

void arrangeStack(std::vector<SourceFile> files, const ImportRequest& request, Arrangement& arrangement)
{
    const Descriptor& stored = files.front().decoder.descriptor;
    // Cells are layers, unless they have the proportions of a lookup table.
    const bool areCellsLayers = arrangement.grid && request.size.size() < 3 &&
                                (stored.width != stored.height || stored.width != arrangement.grid->slices);
    const bool wantsLayers =
        areCellsLayers || (request.layers > 1U && (stored.shape() == Shape::TwoD || stored.shape() == Shape::ThreeD));
    arrangement.shape = request.shape.value_or(wantsLayers ? Shape::TwoDLayered : shapeOfStack(files));
    stackImages(std::move(files), arrangement);
    for (size_t index = 0; index < arrangement.parts.size() && request.mirror; ++index) {
        texel::Orientation& orientation = arrangement.parts[index].placements.front().orientation;
        orientation = orientation.mirrored();
    }
}

} // namespace

Result<Arrangement> arrangeLevel(const ImportRequest& request, const std::vector<Path>& paths, const FileNames& names,
                                 const Arrangement* finest, Notes& notes)
{
    const bool hasGrid = request.grid.value_or(kWholePicture) != kWholePicture;
    std::vector<Path> faces;
    if ((!request.shape || isCube(*request.shape)) && !hasGrid &&
        request.layout.value_or(CubeLayout::Faces) == CubeLayout::Faces)
        faces = TB_TRY(orderAsFaces(paths, request, names, notes));
    if (paths.empty() && faces.empty())
        return fail(ErrorKind::BadArgument, "No input was given.");
    ReadOptions reading = request.reading;
    reading.asLabels = request.content == Content::Labels;
    reading.keepValues = request.keepValues;
    reading.yuvMatrix = request.yuvMatrix;
    reading.yuvRange = request.yuvRange;
    reading.becomesFloats = request.format && texel::isFloat(request.format->decoded().encoding());
    reading.firstChannels =
        request.format && request.format->channels() > 1 ? request.format->channels() : request.channels;
    if (paths.size() == 1 && !reading.shape && !hasGrid)
        reading.shape = request.shape;
    std::vector<SourceFile> files = TB_TRY(openSourceFiles(faces.empty() ? paths : faces, reading, names));
    if (!faces.empty() && (request.selection.slices || request.selection.step.size() == 1))
        return fail(ErrorKind::BadArgument,
                    "The faces of a cube are not slices. To thin their texels, give the step as X,Y.");

    Arrangement arrangement;
    const bool makesCube = !faces.empty() || asksForCube(request);
    arrangement.grid = TB_TRY(selectAndCut(request, makesCube, files, notes));
    if (!faces.empty()) {
        arrangement.placed = finest != nullptr ? finest->placed : TB_TRY(followFaceEdges(request, files, notes));
        placeFaceFiles(arrangement.placed, files);
    }
    const Shape stored = files.front().decoder.descriptor.shape();
    if (!makesCube && (request.shape || !isCube(stored))) {
        arrangeStack(std::move(files), request, arrangement);
        return arrangement;
    }
    TB_TRY(arrangeCubes(std::move(files), !faces.empty(), request, arrangement, notes));
    const bool layered = arrangement.images > kFaces || stored == Shape::CubemapLayered || request.layers > 1U;
    arrangement.shape = request.shape.value_or(layered ? Shape::CubemapLayered : Shape::Cubemap);
    TB_TRY(applyCubeChoices(request, names, arrangement));
    return arrangement;
}

} // namespace tb
