#include "edits/Faces.h"

#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/Rebuilding.h"
#include "measure/Seams.h"
#include "model/DescriptorText.h"

namespace tb {
namespace {

Result<void> checkCube(const Descriptor& descriptor, size_t cube)
{
    if (!isCube(descriptor.shape()))
        return fail(ErrorKind::BadArgument, "A {} has no faces.", shapeNoun(descriptor.shape()));
    return checkLayer(descriptor, cube);
}

/// Gives the faces of one cube other sources and orientations, in every level.
Result<void> rearrangeFaces(Change& change, size_t cube, const FaceChoices& faces)
{
    const Descriptor& descriptor = change.descriptor();
    TB_TRY(checkCube(descriptor, cube));
    PixelWork work(change.device(), change.progress());
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        const ArrayRegion six = wholeImages(change.array(), level, cube * kFaces, kFaces);
        const ArrayPtr before = TB_TRY(work.temporary(descriptor.format, six.region.size));
        TB_TRY(change.device().copy(six, wholeLevel(*before), {.logged = false}));
        for (size_t face = 0; face < kFaces; ++face) {
            if (faces[face] == kFacesAsFound[face])
                continue;
            const ArrayRegion target = wholeImages(change.array(), level, cube * kFaces + face);
            TB_TRY(change.willWrite({target.region}));
            TB_TRY(work.transform(wholeImages(*before, 0, faces[face].source), target, {change.texture().tags},
                                  faces[face].orientation));
        }
    }
    // Prefiltered faces hold light from their neighbours.
    if (change.texture().tags.isPrefiltered())
        return followBelow(change, wholeImages(descriptor, 0, cube * kFaces, kFaces), work);
    return {};
}

/// Six of FACE[:LETTERS], where t transposes the face, and x and y then flip it.
Result<FaceChoices> parseFaceChoices(std::string_view text)
{
    const std::vector<std::string> words = split(text, ",");
    FaceChoices faces = kFacesAsFound;
    for (size_t face = 0; face < kFaces; ++face) {
        const std::vector<std::string> pieces = split(face < words.size() ? words[face] : "", ":");
        const std::string letters = pieces.size() > 1 ? pieces[1] : "";
        if (words.size() != kFaces || pieces.size() > 2 || letters.find_first_not_of("txy") != std::string::npos)
            return fail(ErrorKind::BadArgument,
                        "\"{}\" is not six faces. Each may have a colon and the letters t, x and y after it.", text);
        const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
        faces[face].source = TB_TRY(parseFace(pieces[0]));
        faces[face].orientation = {has('x'), has('y'), has('t')};
    }
    return faces;
}

std::string faceChoicesText(const FaceChoices& faces)
{
    std::vector<std::string> words;
    for (const auto& [source, way] : faces)
        words.push_back(fmt::format("{}{}{}{}{}", faceName(source), way == texel::Orientation() ? "" : ":",
                                    way.transposed ? "t" : "", way.flipX ? "x" : "", way.flipY ? "y" : ""));
    return join(words, ",");
}

struct SwapFacesEdit {
    size_t first = 0;
    size_t second = 1;
    size_t cube = 0;

    static constexpr EditInfo kInfo{.step = "swap-faces",
                                    .title = "Swap Faces",
                                    .help = "Swaps two faces of a cube, in every level.",
                                    .action = "swapFaces",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {faceParameter("FACE", "Face", first), faceParameter("FACE", "With", second),
                layerParameter("layer=CUBE", "Cube", cube)};
    }

    static std::string whyNot(const Descriptor& descriptor)
    {
        return isCube(descriptor.shape()) ? "" : "This is for cubemaps.";
    }

    void suggest(const Descriptor& /*descriptor*/, const EditCursor& cursor)
    {
        *this = {cursor.face, cursor.face ^ 1U, cursor.layer};
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        TB_TRY(checkCube(subject.descriptor, cube));
        EditPreview result{first == second ? "The two are the same, so nothing changes." : ""};
        if (subject.descriptor.layers() == 1)
            result.unused.emplace_back("Cube");
        return result;
    }

    Result<void> apply(Change& change) const
    {
        FaceChoices faces = kFacesAsFound;
        std::swap(faces[first], faces[second]);
        return rearrangeFaces(change, cube, faces);
    }
};

} // namespace

EditParameters MendSeamsEdit::parameters()
{
    return {optionalParameter("layer=CUBE", cube), parameter("faces=FACES", faces, parseFaceChoices, faceChoicesText)};
}

Result<void> MendSeamsEdit::apply(Change& change) const
{
    if (!isCube(change.descriptor().shape()))
        return fail(ErrorKind::BadArgument, "A {} has no seams.", shapeNoun(change.descriptor().shape()));
    TB_TRY(checkLayer(change.descriptor(), cube.value_or(0)));
    for (size_t each = cube.value_or(0); each < (cube ? *cube + 1 : change.descriptor().layers()); ++each) {
        std::optional<FaceChoices> mend = faces;
        if (!mend) {
            const SeamReport report = TB_TRY(checkSeams(change.texture(), 0, each, change.device(), change.progress()));
            change.notes().push_back(fmt::format(
                "Cube {}: {}", each, report.mend ? fmt::format("mended ({}).", report.mendText()) : report.describe()));
            mend = report.mend;
        }
        if (mend)
            TB_TRY(rearrangeFaces(change, each, *mend));
    }
    return {};
}

std::vector<EditKind> faceEdits()
{
    return {kindOf<SwapFacesEdit>(), kindOf<MendSeamsEdit>()};
}

} // namespace tb
