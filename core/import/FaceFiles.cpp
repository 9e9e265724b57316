#include "import/FaceFiles.h"

#include "import/FaceReadings.h"
#include "import/InputSet.h"
#include "io/FaceNames.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <set>

namespace tb {
namespace {

Result<void> checkCubeComplete(const std::vector<NamedCubes::Cube>& cubes, size_t index, const FileNames& names)
{
    const NamedCubes::Cube& cube = cubes[index];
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
    const bool isAlone = cubes.size() == 1;
    return fail(ErrorKind::UnreadableFile,
                Remedy{Setting::FaceFile, (isAlone ? "" : fmt::format("{}:", index)) + missing.front()},
                "{} is missing the face{} {}; there are files for the others ({}). Add what is missing, or "
                "open these as a 2D layered array.",
                isAlone ? "The cubemap" : fmt::format("Cube {}", index), missing.size() > 1 ? "s" : "",
                joinAsSentence(missing), names.list(present));
}

/// A folder of faces may hold a preview too. But a file that the user named is not left out, nor is a whole folder.
Result<void> checkNoInputSkipped(const ImportRequest& request, const std::vector<Path>& faces,
                                 const std::vector<Path>& others, const FileNames& names)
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
                "Some inputs are named as the faces of a cube, and others are not: {}. Leave those out, or open all as "
                "a 2D layered array.",
                names.list(unused));
}

/// A file for one cube takes the place of a missing face, or of one that is named by its axis and so needs no reading.
/// Others are replaced once their edges have put them in place.
void fillInCubeFiles(const ImportRequest& request, std::vector<NamedCubes::Cube>& cubes)
{
    for (const CubeChoices& choices : request.cubes) {
        for (size_t face = 0; face < kFaces && choices.cube < cubes.size(); ++face) {
            Path& file = cubes[choices.cube][face];
            const std::optional<NamedFace> named = faceFromFileName(file);
            if (!choices.files[face].empty() && (file.empty() || (named && named->wording == FaceWording::Axis)))
                file = choices.files[face];
        }
    }
}

} // namespace

bool asksForCube(const ImportRequest& request)
{
    return (request.shape && isCube(*request.shape)) || request.layout ||
           request.faceFiles != std::array<Path, kFaces>{} || !request.cubes.empty();
}

Result<std::vector<Path>> orderAsFaces(std::vector<Path> files, const ImportRequest& request, const FileNames& names,
                                       Notes& notes)
{
    const bool assigned = request.faceFiles != std::array<Path, kFaces>{};
    std::erase_if(files, [&](const Path& file) { return std::ranges::count(request.faceFiles, file) > 0; });
    NamedCubes named = findNamedCubes(files, assigned ? 1 : asksForCube(request) ? 2 : 4, request.plainNames);
    if (assigned) {
        if (named.cubes.size() > 1)
            return fail(ErrorKind::BadArgument, Remedy{Setting::FaceFile, "CUBE:FACE"},
                        "The files name {} cubes, so say which of them a face is assigned to.", named.cubes.size());
        named.cubes.resize(1);
        for (size_t face = 0; face < kFaces; ++face) {
            if (!request.faceFiles[face].empty())
                named.cubes[0][face] = request.faceFiles[face];
        }
    }
    if (!named.duplicates.empty()) {
        return fail(ErrorKind::BadArgument,
                    "More than one file is named as the same face: {}. Name the six files that you mean.",
                    names.list(named.duplicates));
    }
    std::vector<Path> ordered;
    fillInCubeFiles(request, named.cubes);
    for (size_t cube = 0; cube < named.cubes.size(); ++cube) {
        TB_TRY(checkCubeComplete(named.cubes, cube, names));
        ordered.insert(ordered.end(), named.cubes[cube].begin(), named.cubes[cube].end());
    }
    for (const CubeChoices& choices : request.cubes)
        std::erase_if(named.others, [&](const Path& file) { return std::ranges::count(choices.files, file) > 0; });
    if (ordered.empty() || named.others.empty())
        return ordered;
    if (!request.plainNames)
        TB_TRY(checkNoInputSkipped(request, ordered, named.others, names));
    notes.push_back(fmt::format("Skipped, as not named as a face: {}.", names.list(named.others)));
    return ordered;
}

Result<std::vector<FaceChoices>> followFaceEdges(const ImportRequest& request, const std::vector<SourceFile>& files,
                                                 Notes& notes)
{
    std::vector<FaceChoices> placed(files.size() / kFaces, kFacesAsFound);
    for (size_t cube = 0; cube < placed.size() && !request.plainNames; ++cube) {
        const std::span<const SourceFile> own = std::span(files).subspan(cube * kFaces, kFaces);
        const auto choices = std::ranges::find(request.cubes, cube, &CubeChoices::cube);
        const auto isAssigned = [&](size_t face) {
            return !request.faceFiles[face].empty() ||
                   (choices != request.cubes.end() && choices->files[face] == own[face].path);
        };
        if (std::ranges::any_of(std::array<size_t, 4>{0, 1, 4, 5}, isAssigned))
            continue;
        placed[cube] = TB_TRY(placeNamedFaces(own, notes));
        for (size_t face = 0; face < kFaces; ++face)
            placed[cube][face] = isAssigned(face) ? kFacesAsFound[face] : placed[cube][face];
    }
    return placed;
}

void placeFaceFiles(const std::vector<FaceChoices>& placed, std::vector<SourceFile>& files)
{
    const std::vector<SourceFile> named = files;
    for (size_t image = 0; image < std::min(files.size(), placed.size() * kFaces); ++image) {
        const FaceChoice& choice = placed[image / kFaces][image % kFaces];
        files[image] = named[image - image % kFaces + choice.source];
        files[image].decoder.orientation = files[image].decoder.orientation.then(choice.orientation);
    }
}

} // namespace tb
