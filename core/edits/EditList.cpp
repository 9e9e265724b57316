#include "edits/EditList.h"

#include <algorithm>

namespace tb {

const std::vector<EditKind>& editKinds()
{
    static const std::vector<EditKind> kinds = [] {
        std::vector<EditKind> all;
        const auto add = [&](const std::vector<EditKind>& some) { all.insert(all.end(), some.begin(), some.end()); };
        add(fillEdits());
        add(paintEdits());
        add(patternEdits());
        add(clipboardEdits());
        add(fileEdits());
        add(orientEdits());
        add(swizzleEdits());
        add(adjustEdits());
        add(clampEdits());
        add(layerEdits());
        add(faceEdits());
        add(sizeEdits());
        add(redefineEdits());
        add(tagEdits());
        add(mipEdits());
        add(lightingEdits());
        add(packEdits());
        add(normalEdits());
        add(alphaEdits());
        return all;
    }();
    return kinds;
}

const EditKind* findEditKind(const Edit& edit)
{
    const auto found =
        std::ranges::find_if(editKinds(), [&](const EditKind& kind) { return kind.defaults.type() == edit.type(); });
    return found != editKinds().end() ? &*found : nullptr;
}

Result<EditPreview> previewEdit(const Edit& edit, const EditSubject& subject)
{
    const EditKind* kind = findEditKind(edit);
    if (kind == nullptr)
        return {};
    const EditDraft draft = kind->draft(edit);
    for (const EditParameter& each : draft.parameters) {
        if (each.part != nullptr)
            TB_TRY(findTarget(subject.descriptor, *each.part));
    }
    return kind->preview(edit, subject);
}

} // namespace tb
