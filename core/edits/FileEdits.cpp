#include "edits/FileEdits.h"

#include "document/Change.h"
#include "edits/Clipboard.h"
#include "edits/EditList.h"
#include "import/Import.h"
#include "model/DescriptorText.h"

namespace tb {
namespace {

Result<void> pasteImport(Change& change, const ImportPlan& plan, const EditTarget& corner)
{
    const auto loaded = TB_TRY(runImport(plan, change.device(), change.progress()));
    change.notes() = loaded.notes;
    return pasteInto(change, loaded.texture, corner);
}

struct PasteFileEdit {
    std::string path;
    TexelPlace at{};
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "paste", .title = "Paste", .help = "Pastes a file, converted to the array's format and tags."};

    EditParameters parameters()
    {
        return {textParameter("FILE", {}, path), parameter("at=X,Y", at, parseTexelPlace, texelPlaceText),
                partParameter(part)};
    }

    Result<void> apply(Change& change) const
    {
        const EditTarget corner = TB_TRY(findTexel(change.descriptor(), part, at));
        const ImportRequest request{.inputs = {path}, .keepValues = change.keepsValues()};
        return pasteImport(change, TB_TRY(planImport(request, change.device().limits())), corner);
    }
};

} // namespace

EditParameters LoadEdit::parameters()
{
    return {textParameter("INPUT", {}, path), switchParameter("scale=yes", {}, scales), partParameter(part)};
}

Result<void> LoadEdit::apply(Change& change) const
{
    if (part.level == kEveryLevel)
        return fail(ErrorKind::BadArgument, "An input replaces one mip level, not all.");
    const EditTarget target = TB_TRY(findTarget(change.descriptor(), part));
    const Region& images = target.regions.front();
    const Extent size = images.size;
    const Shape shape = change.descriptor().shape();
    const bool isWholeCube = isCube(shape) && size.depth == kFaces && images.z % kFaces == 0;
    if (size.depth > 1 && !isWholeCube)
        return fail(ErrorKind::BadArgument, "An input replaces one {}: name it as the layer.", layerNoun(shape));
    ImportRequest request{{path}};
    request.shape = isWholeCube ? Shape::Cubemap : Shape::TwoD;
    request.mipLevels = 0;
    request.keepValues = change.keepsValues();
    if (scales)
        request.size = {size.width, size.height};
    const ImportPlan plan = TB_TRY(planImport(request, change.device().limits()));
    if (plan.descriptor.levelExtent(0) != size) {
        return fail(ErrorKind::BadArgument,
                    "{} is {}, and the image that it would replace is {}x{}. Allow scaling to load it.",
                    Path(path).filename().string(), sizeText(plan.descriptor), size.width, size.height);
    }
    return pasteImport(change, plan, target);
}

std::vector<EditKind> fileEdits()
{
    return {kindOf<PasteFileEdit>(), kindOf<LoadEdit>()};
}

} // namespace tb
