#include "import/Arrangement.h"

#include "import/FaceFiles.h"
#include "import/InputSet.h"
#include "import/LevelArrangement.h"
#include "import/LevelFiles.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"

#include <algorithm>

namespace tb {
namespace {

using FilesByLevel = std::vector<std::vector<Path>>;

Result<void> checkOptionsAgree(const ImportRequest& request)
{
    if (request.shape && !isCube(*request.shape) && asksForCube(request)) {
        const bool meansGrid =
            request.layout && (request.shape == Shape::ThreeD || request.shape == Shape::TwoDLayered);
        return fail(ErrorKind::BadArgument, meansGrid ? Remedy{Setting::SliceGrid, "COLUMNSxROWS"} : Remedy(),
                    "Layouts and faces describe cubemaps, not the shape {}.", shapeName(*request.shape));
    }
    if (request.grid.value_or(kWholePicture) != kWholePicture && asksForCube(request))
        return fail(ErrorKind::BadArgument,
                    "A grid holds slices or layers. The faces of a cube have a layout instead.");
    return {};
}

Extent extentOfLevel(const Arrangement& finest, const ImportPart& part, size_t level)
{
    const Extent size = finest.imageSizeOf(part);
    const Shape shape = finest.shape == Shape::ThreeD ? Shape::ThreeD : Shape::TwoDLayered;
    return Descriptor::of(shape, {size.width, size.height, finest.images}, finest.images, {}).levelExtent(level);
}

/// A selection is of the finest level's texels, which the others do not share.
bool canUseCoarserLevels(const ImportRequest& request, const Arrangement& finest)
{
    const Selection& selection = request.selection;
    return request.mipLevels.value_or(kFullMipChain) > 1 && !selection.crop && selection.step.empty() &&
           !(selection.slices && finest.shape == Shape::ThreeD);
}

/// Repeats what was found for the finest level. A file that is assigned to a face gives way to its counterpart in
/// this level; one that has none is scaled down.
ImportRequest requestForLevel(ImportRequest request, const Arrangement& finest, const FilesByLevel& files, size_t level)
{
    request.shape = finest.shape;
    request.layout = finest.layout;
    request.grid = finest.grid.value_or(kWholePicture);
    if (finest.grid && finest.shape == Shape::ThreeD) {
        const Extent size = extentOfLevel(finest, finest.parts.front(), level);
        request.grid.reset();
        request.size = {size.width, size.height, size.depth};
    }
    const auto takeCounterpart = [&](Path& file) {
        const auto index = static_cast<size_t>(std::ranges::find(files.front(), file) - files.front().begin());
        if (index < files.front().size() && files[level].size() == files.front().size())
            file = files[level][index];
    };
    std::ranges::for_each(request.faceFiles, takeCounterpart);
    for (CubeChoices& choices : request.cubes)
        std::ranges::for_each(choices.files, takeCounterpart);
    return request;
}

Result<Arrangement> arrangeCoarserLevel(const ImportRequest& request, const Arrangement& finest,
                                        const FilesByLevel& files, size_t level, const FileNames& names)
{
    const std::string example = names.of(files[level].front());
    const Extent size = extentOfLevel(finest, finest.parts.front(), level - 1);
    if (size.width == 1 && size.height == 1 && (size.depth == 1 || finest.shape != Shape::ThreeD))
        return fail(ErrorKind::UnsupportedFile, Remedy{Setting::NoLevelFiles},
                    "{} is named as mip level {}, and the level before has one texel.", example, level);
    Notes ignored;
    Result<Arrangement> coarser =
        arrangeLevel(requestForLevel(request, finest, files, level), files[level], names, &finest, ignored);
    if (!coarser && coarser.error().attempt.empty())
        return fail(coarser.error().kind, Remedy{Setting::NoLevelFiles}, "Mip level {} does not go with the finest. {}",
                    level, coarser.error().cause);
    if (const size_t images = extentOfLevel(finest, finest.parts.front(), level).depth;
        coarser && coarser->images != images) {
        return fail(ErrorKind::UnreadableFile, Remedy{Setting::NoLevelFiles},
                    "Mip level {} of this {} needs {}, and {} and the files like it give {}.", level,
                    shapeNoun(finest.shape), counted(images, "image"), example, coarser->images);
    }
    return coarser;
}

} // namespace

Extent Arrangement::imageSizeOf(const ImportPart& part) const
{
    const Extent size = orientedSize(part.placements.front().from.size, part.placements.front().orientation);
    const size_t side = std::max<size_t>(size.width / (layout == CubeLayout::Octahedral ? 2 : 4), 1);
    return isProjection(layout) ? Extent{side, side, 1} : Extent{size.width, size.height, 1};
}

Result<Arrangement> arrangeInputs(ImportRequest request, Notes& notes)
{
    TB_TRY(checkOptionsAgree(request));
    const std::vector<Path> paths = TB_TRY(listInputFiles(request, notes));
    if (paths.size() != 1)
        request.reading.tensorLimits = nullptr;
    std::vector<Path> all = assignedFiles(request);
    all.insert(all.end(), paths.begin(), paths.end());
    const FileNames names(all);
    const FilesByLevel files = TB_TRY(sortIntoLevels(paths, request, names, notes));

    Arrangement arrangement = TB_TRY(arrangeLevel(request, files.front(), names, nullptr, notes));
    arrangement.levelFiles = files.size() > 1 ? files.size() : 0;
    for (size_t level = 1; level < files.size() && canUseCoarserLevels(request, arrangement); ++level) {
        Arrangement coarser = TB_TRY(arrangeCoarserLevel(request, arrangement, files, level, names));
        for (ImportPart& part : coarser.parts)
            part.level = level;
        arrangement.coarser.push_back(std::move(coarser));
    }
    return arrangement;
}

Result<void> checkLevelSizes(const Arrangement& arrangement)
{
    const std::vector<ImportPart>& finest = arrangement.parts;
    for (const Arrangement& coarser : arrangement.coarser) {
        for (size_t index = 0; index < coarser.parts.size(); ++index) {
            const ImportPart& part = coarser.parts[index];
            const ImportPart& own = finest[coarser.parts.size() == finest.size() ? index : 0];
            const Extent size = coarser.imageSizeOf(part);
            const Extent wanted = extentOfLevel(arrangement, own, part.level);
            const auto holdsFile = [&](const ImportPart& other) { return other.file.path == part.file.path; };
            if ((size.width == wanted.width && size.height == wanted.height) || std::ranges::any_of(finest, holdsFile))
                continue;
            const Extent whole = arrangement.imageSizeOf(own);
            return fail(
                ErrorKind::UnsupportedFile, Remedy{Setting::NoLevelFiles},
                "{} gives mip level {} the size {}x{}. It must be {}x{}, since {} gives the finest level {}x{}.",
                part.file.name(), part.level, size.width, size.height, wanted.width, wanted.height, own.file.name(),
                whole.width, whole.height);
        }
    }
    return {};
}

std::vector<std::array<Path, kFaces>> filesOfCubes(ImportRequest request)
{
    request.faces = kFacesAsFound;
    request.cubes.clear();
    request.mirror = false;
    request.mipLevels = 0;
    Notes ignored;
    std::vector<std::array<Path, kFaces>> cubes;
    const Result<Arrangement> arrangement = arrangeInputs(request, ignored);
    if (!arrangement && arrangement.error().remedy.setting == Setting::FaceFile) {
        const std::vector<Path> paths = listInputFiles(request, ignored).value_or(std::vector<Path>());
        if (const auto levels = sortIntoLevels(paths, request, FileNames(paths), ignored))
            cubes = findNamedCubes(levels->front(), asksForCube(request) ? 2 : 4).cubes;
    }
    if (!arrangement || !isCube(arrangement->shape))
        return cubes;
    cubes.resize(arrangement->images / kFaces);
    for (const ImportPart& part : arrangement->parts) {
        for (const ImagePlacement& placement : part.placements) {
            const size_t images = isProjection(arrangement->layout) ? kFaces : placement.from.size.depth;
            for (size_t image = placement.targetImage; image < placement.targetImage + images; ++image)
                cubes[image / kFaces][image % kFaces] = part.file.path;
        }
    }
    return cubes;
}

} // namespace tb
