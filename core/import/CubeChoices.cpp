#include "import/CubeChoices.h"

#include "import/InputSet.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb {
namespace {

void splitIntoFaces(ImportPart& part)
{
    for (ImagePlacement placement : std::exchange(part.placements, {})) {
        for (size_t left = std::exchange(placement.from.size.depth, 1); left > 0; --left) {
            part.placements.push_back(placement);
            ++placement.from.z;
            ++placement.targetImage;
        }
    }
}

/// The file is read by its own contents, and cropped as the faces beside it are.
Result<void> replaceFace(const ImportRequest& request, const Path& path, size_t image, const FileNames& names,
                         Arrangement& arrangement)
{
    const auto isReplaced = [&](const ImagePlacement& placement) { return placement.targetImage == image; };
    for (ImportPart& part : arrangement.parts) {
        const bool isFaceFile = part.file.decoder.descriptor.depth <= 1 && arrangement.layout == CubeLayout::Faces;
        if (isFaceFile && part.file.path == path && std::ranges::any_of(part.placements, isReplaced))
            return {};
        std::erase_if(part.placements, isReplaced);
    }
    ReadOptions reading;
    reading.asLabels = request.content == Content::Labels;
    reading.keepValues = request.keepValues;
    if (kindOfFile(path).empty())
        reading.raw = request.reading.raw;
    std::vector<SourceFile> files = TB_TRY(openSourceFiles({path}, reading, names));
    if (const size_t images = files.front().decoder.descriptor.levelExtent(0).depth; images > 1)
        return fail(ErrorKind::BadArgument, "A face is one image, and {} has {}.", names.of(path), images);
    Selection selection{request.selection.crop, {}, request.selection.step};
    selection.step.resize(selection.step.size() > 1 ? 2 : 0);
    Notes ignored;
    if (arrangement.layout == CubeLayout::Faces)
        TB_TRY(applySelection(selection, files, ignored));

    Decoder& decoder = files.front().decoder;
    if (!request.keepValues)
        turnRowsUpright(decoder);
    const ImagePlacement whole{wholeLevel(decoder.descriptor), decoder.orientation, image};
    arrangement.parts.push_back({std::move(files.front()), {whole}});
    return {};
}

/// Sends each face to those of its cube that chose it.
void sendToChosenFaces(const std::vector<FaceChoices>& cubes, ImportPart& part)
{
    for (const ImagePlacement& placement : std::exchange(part.placements, {})) {
        const size_t cube = placement.targetImage / kFaces;
        for (size_t face = 0; face < kFaces; ++face) {
            if (const FaceChoice& choice = cubes[cube][face]; choice.source == placement.targetImage % kFaces)
                part.placements.push_back(
                    {placement.from, placement.orientation.then(choice.orientation), cube * kFaces + face});
        }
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

} // namespace

Result<void> applyCubeChoices(const ImportRequest& request, const FileNames& names, Arrangement& arrangement)
{
    if (isProjection(arrangement.layout) && !request.cubes.empty())
        return fail(ErrorKind::BadArgument, "{} has no faces to choose or replace.",
                    capitalized(std::string(layoutPhrase(arrangement.layout.value_or(CubeLayout::Equirect)))));
    if (isProjection(arrangement.layout) ||
        (!request.mirror && request.faces == kFacesAsFound && request.cubes.empty()))
        return {};
    std::ranges::for_each(arrangement.parts, splitIntoFaces);
    std::vector<FaceChoices> cubes(arrangement.images / kFaces, request.faces);
    for (const CubeChoices& choices : request.cubes) {
        if (choices.cube >= cubes.size())
            return fail(ErrorKind::BadArgument, "There is no cube {}: the input has {}, counted from 0.", choices.cube,
                        counted(cubes.size(), "cube"));
        cubes[choices.cube] = choices.faces;
        for (size_t face = 0; face < kFaces; ++face) {
            if (!choices.files[face].empty())
                TB_TRY(replaceFace(request, choices.files[face], choices.cube * kFaces + face, names, arrangement));
        }
    }
    if (request.mirror)
        std::ranges::transform(cubes, cubes.begin(), mirroredChoices);
    for (ImportPart& part : arrangement.parts)
        sendToChosenFaces(cubes, part);
    std::erase_if(arrangement.parts, [](const ImportPart& part) { return part.placements.empty(); });
    return {};
}

} // namespace tb
