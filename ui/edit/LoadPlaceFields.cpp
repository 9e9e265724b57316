#include "ui/edit/LoadPlaceFields.h"

#include "model/DescriptorText.h"
#include "ui/widgets/QtText.h"

#include <QSignalBlocker>

namespace tb::ui {

LoadPlaceFields::LoadPlaceFields(ArrayDialog& dialog, const Descriptor& descriptor, const Region& image,
                                 LoadAction action)
    : m_dialog(dialog), m_descriptor(descriptor), m_action(dialog.addChoices("action", tr("&Action"), {}))
{
    const QSignalBlocker blocker(m_action);
    const bool hasCubes = isCube(descriptor.shape());
    const QString noun = toQt(layerNoun(descriptor.shape()));
    if (hasCubes) {
        addChoice(m_action, tr("Replace a whole cube"), LoadAction::ReplaceCube);
        addChoice(m_action, tr("Replace a face"), LoadAction::ReplaceImage);
    } else {
        addChoice(m_action, descriptor.depth > 0 ? tr("Replace a %1").arg(noun) : tr("Replace the image"),
                  LoadAction::ReplaceImage);
    }
    addChoice(m_action, tr("Insert before a %1").arg(noun), LoadAction::Insert);
    addChoice(m_action, tr("Append after the last %1").arg(noun), LoadAction::Append);
    setAction(action);
    const size_t each = hasCubes ? kFaces : 1;
    m_layer = dialog.addLayer(layerCount(descriptor), image.z / each);
    m_face = dialog.addFace("face", tr("&Face"), image.z % each);
    m_level = dialog.addCount("level", tr("&Mip level"), 0, descriptor.levelCount() - 1, image.level);
    m_level->setSpecialValueText(tr("All, from 0"));
}

LoadAction LoadPlaceFields::action() const
{
    return choiceOf<LoadAction>(m_action).value_or(LoadAction::ReplaceImage);
}

void LoadPlaceFields::setAction(LoadAction action)
{
    const bool isOffered = action != LoadAction::ReplaceCube || isCube(m_descriptor.shape());
    selectChoice(m_action, isOffered ? action : LoadAction::ReplaceImage);
}

void LoadPlaceFields::setFace(size_t face)
{
    m_face->setCurrentIndex(static_cast<int>(face));
}

LayerPlace LoadPlaceFields::place() const
{
    if (!replaces())
        return action() == LoadAction::Insert ? Insertion{countOf(m_layer)} : Insertion{};
    EditPart part = partOfImage(m_descriptor, static_cast<size_t>(firstTexel().place.z));
    part.level = partOfLevel(countOf(m_level)).level;
    if (action() == LoadAction::ReplaceCube)
        part.face.reset();
    return part;
}

PickedTexel LoadPlaceFields::firstTexel() const
{
    const size_t layer = action() == LoadAction::Append ? layerCount(m_descriptor) : countOf(m_layer);
    const size_t image = isCube(m_descriptor.shape()) ? layer * kFaces + m_face->currentIndex() : layer;
    return {replaces() ? countOf(m_level) : 0, forKernels({0, 0, image})};
}

void LoadPlaceFields::showRows()
{
    m_dialog.setRowVisible(m_layer, action() != LoadAction::Append && layerCount(m_descriptor) > 1);
    m_dialog.setRowVisible(m_face, action() == LoadAction::ReplaceImage && isCube(m_descriptor.shape()));
    m_dialog.setRowVisible(m_level, replaces() && m_descriptor.levelCount() > 1);
}

} // namespace tb::ui
