#include "import/Arrangement.h"

#include "import/FaceReadings.h"
#include "import/InputSet.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"

#include <algorithm>
#include <set>

namespace tb {
namespace {

bool asksForCube(const ImportRequest& request)
{
    return (request.shape && isCube(*request.shape)) || request.layout ||
           request.faceFiles != std::array<Path, kFaces>{};
}

Result<void> checkCubeComplete(const NamedCubes::Cube& cube)
{
    std::vector<std::string> missing;
    std::vector<Path> present;
    for (size_t face = 0; face < kFaces; ++face) {
        if (cube[face].empty())
            missing.emplace_back(faceName(face));
        else
            present.push_back(cube[face]);
    }
    if (missing.empty())
        return {};
    return fail(ErrorKind::UnreadableFile, Remedy{Setting::FaceFile, missing.front()},
                "The cubemap is missing the face{} {}; there are files for the others ({}). Add what is missing, or "
                "load these as 2d-layered.",
                missing.size() > 1 ? "s" : "", joinAsSentence(missing), fileNames(present));
}

/// A folder of faces may hold a preview too. But a file that the user named is not left out, nor is a whole folder.
Result<void> checkNoInputSkipped(const ImportRequest& request, const std::vector<Path>& faces,
                                 const std::vector<Path>& others)
{
    const bool assigned = request.faceFiles != std::array<Path, kFaces>{};
    const std::set<Path> skipped(others.begin(), others.end());
    std::vector<Path> unused;
    for (const Path& input : request.inputs) {
        const auto isWithin = [folder = (input / "").native()](const Path& file) {
            return file.native().starts_with(folder);
        };
        if (skipped.contains(input) ||
            (!assigned && std::ranges::any_of(others, isWithin) && std::ranges::none_of(faces, isWithin)))
            unused.push_back(input.has_filename() ? input : input.parent_path());
    }
    if (unused.empty())
        return {};
    return fail(ErrorKind::BadArgument,
                "Some inputs are named as the faces of a cube, and others are not: {}. Leave those out, or load all as "
                "2d-layered.",
                fileNames(unused));
}

/// The files in the order of their faces, where names or the request tell it; else empty.
Result<std::vector<Path>> orderAsFaces(std::vector<Path> files, const ImportRequest& request, Notes& notes)
{
    const bool assigned = request.faceFiles != std::array<Path, kFaces>{};
    std::erase_if(files, [&](const Path& file) { return std::ranges::count(request.faceFiles, file) > 0; });
    NamedCubes named = findNamedCubes(files, assigned ? 1 : asksForCube(request) ? 2 : 4, request.plainNames);
    if (assigned) {
        if (named.cubes.size() > 1)
            return fail(ErrorKind::BadArgument, "Faces can be assigned for one cube, and the files name {}.",
                        named.cubes.size());
        named.cubes.resize(1);
        for (size_t face = 0; face < kFaces; ++face) {
            if (!request.faceFiles[face].empty())
                named.cubes[0][face] = request.faceFiles[face];
        }
    }
    if (!named.duplicates.empty()) {
        return fail(ErrorKind::BadArgument,
                    "More than one file is named as the same face: {}. Name the six files that you mean.",
                    fileNames(named.duplicates));
    }
    std::vector<Path> ordered;
    for (const NamedCubes::Cube& cube : named.cubes) {
        TB_TRY(checkCubeComplete(cube));
        ordered.insert(ordered.end(), cube.begin(), cube.end());
    }
    if (ordered.empty() || named.others.empty())
        return ordered;
    if (!request.plainNames)
        TB_TRY(checkNoInputSkipped(request, ordered, named.others));
    notes.push_back(fmt::format("Skipped, as not named as a face: {}.", fileNames(named.others)));
    return ordered;
}

/// Puts each six files in the order, and the orientation, in which their edges meet. What the user assigned stays.
Result<void> followFaceEdges(const ImportRequest& request, std::vector<SourceFile>& files, Notes& notes)
{
    const auto isAssigned = [&](size_t face) { return !request.faceFiles[face].empty(); };
    if (request.plainNames || std::ranges::any_of(std::array<size_t, 4>{0, 1, 4, 5}, isAssigned))
        return {};
    for (size_t first = 0; first < files.size(); first += kFaces) {
        const std::span<SourceFile> cube = std::span(files).subspan(first, kFaces);
        const FaceChoices choices = TB_TRY(placeNamedFaces(cube, notes));
        const std::vector<SourceFile> named(cube.begin(), cube.end());
        for (size_t face = 0; face < kFaces; ++face) {
            if (isAssigned(face))
                continue;
            cube[face] = named[choices[face].source];
            cube[face].decoder.orientation = cube[face].decoder.orientation.then(choices[face].orientation);
        }
    }
    return {};
}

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
        if (layout != CubeLayout::Equirect && layoutSize(layout, side) != Extent{size.width, size.height, 1}) {
            return fail(ErrorKind::BadArgument, "The layout {} is {} by {} square faces, and {} is {}x{}.",
                        layoutName(layout), grid.width, grid.height, file.name(), size.width, size.height);
        }
        std::vector<ImagePlacement> placements;
        for (size_t image = 0; image < size.depth; ++image, arrangement.images += kFaces) {
            if (layout == CubeLayout::Equirect) {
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
        fmt::format("{} is read as {}, going by its proportions.", files.front().name(), layoutName(*layout)));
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

/// Splits each cut into single faces, and sends each to the faces that chose it.
void applyFaceChoices(const FaceChoices& choices, Arrangement& arrangement)
{
    for (ImportPart& part : arrangement.parts) {
        std::vector<ImagePlacement> chosen;
        for (const ImagePlacement& placement : part.placements) {
            for (size_t image = 0; image < placement.from.size.depth; ++image) {
                Region from = placement.from;
                from.z += image;
                from.size.depth = 1;
                const size_t found = (placement.targetImage + image) % kFaces;
                for (size_t face = 0; face < kFaces; ++face) {
                    if (choices[face].source == found)
                        chosen.push_back({from, placement.orientation.then(choices[face].orientation),
                                          placement.targetImage + image - found + face});
                }
            }
        }
        part.placements = std::move(chosen);
    }
}

/// Negating X swaps the two X faces and flips every face from left to right.
FaceChoices mirroredChoices(FaceChoices choices)
{
    std::swap(choices[0], choices[1]);
    for (FaceChoice& choice : choices)
        choice.orientation = choice.orientation.mirrored();
    return choices;
}

void applyOrientationRequests(const ImportRequest& request, Arrangement& arrangement)
{
    if (arrangement.layout == CubeLayout::Equirect)
        return;
    if (isCube(arrangement.shape) && (request.mirror || request.faces != kFacesAsFound)) {
        applyFaceChoices(request.mirror ? mirroredChoices(request.faces) : request.faces, arrangement);
    } else if (request.mirror) {
        for (ImportPart& part : arrangement.parts)
            part.placements.front().orientation = part.placements.front().orientation.mirrored();
    }
}

/// Rows stay as they are stored only where one tag can say how: not in a cube, and not in files that differ.
void turnRowsUpright(std::vector<SourceFile>& files, bool makesCube)
{
    const std::string first = files.front().decoder.tags.orientation;
    if (!makesCube &&
        std::ranges::all_of(files, [&](const SourceFile& file) { return file.decoder.tags.orientation == first; }))
        return;
    for (SourceFile& file : files) {
        file.decoder.orientation = file.decoder.orientation.then(file.decoder.tags.upright());
        file.decoder.tags.orientation.clear();
    }
}

Shape shapeOfStack(const std::vector<SourceFile>& files)
{
    const Shape first = files.front().decoder.descriptor.shape();
    if (files.size() == 1 || first == Shape::ThreeD)
        return first;
    return isOneDimensional(first) ? Shape::OneDLayered : Shape::TwoDLayered;
}

} // namespace

Result<Arrangement> arrangeInputs(const ImportRequest& request, Notes& notes)
{
    if (request.shape && !isCube(*request.shape) && asksForCube(request))
        return fail(ErrorKind::BadArgument, "Layouts and faces describe cubemaps, not the shape {}.",
                    shapeName(*request.shape));
    std::vector<Path> paths = TB_TRY(listInputFiles(request, notes));
    std::vector<Path> faces;
    if ((!request.shape || isCube(*request.shape)) && request.layout.value_or(CubeLayout::Faces) == CubeLayout::Faces)
        faces = TB_TRY(orderAsFaces(paths, request, notes));
    if (paths.empty() && faces.empty())
        return fail(ErrorKind::BadArgument, "No input was given.");
    ReadOptions reading = request.reading;
    reading.asLabels = request.content == Content::Labels;
    reading.keepValues = request.keepValues;
    if (paths.size() == 1 && !reading.shape)
        reading.shape = request.shape;
    std::vector<SourceFile> files = TB_TRY(openSourceFiles(faces.empty() ? paths : faces, reading));
    if (!faces.empty() && (request.selection.slices || request.selection.step.size() == 1))
        return fail(ErrorKind::BadArgument,
                    "The faces of a cube are not slices. To thin their texels, give the step as X,Y.");
    TB_TRY(applySelection(request.selection, files, notes));
    if (!request.keepValues)
        turnRowsUpright(files, !faces.empty() || asksForCube(request));
    if (!faces.empty())
        TB_TRY(followFaceEdges(request, files, notes));

    Arrangement arrangement;
    const Shape stored = files.front().decoder.descriptor.shape();
    if (!faces.empty() || asksForCube(request) || (!request.shape && isCube(stored))) {
        TB_TRY(arrangeCubes(std::move(files), !faces.empty(), request, arrangement, notes));
        const bool layered = arrangement.images > kFaces || stored == Shape::CubemapLayered || request.layers > 1U;
        arrangement.shape = request.shape.value_or(layered ? Shape::CubemapLayered : Shape::Cubemap);
    } else {
        const bool wantsLayers = request.layers > 1U && (stored == Shape::TwoD || stored == Shape::ThreeD);
        arrangement.shape = request.shape.value_or(wantsLayers ? Shape::TwoDLayered : shapeOfStack(files));
        stackImages(std::move(files), arrangement);
    }
    applyOrientationRequests(request, arrangement);
    return arrangement;
}

} // namespace tb
