#include "ui/edit/TexelDialogs.h"

#include "edits/Orient.h"
#include "ui/edit/ArrayDialog.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

void askToOrient(QWidget* parent, Pane& pane)
{
    auto* dialog = new ArrayDialog(parent, pane, ArrayDialog::tr("Flip or Rotate"), ArrayDialog::tr("Apply"));
    const QComboBox* way =
        dialog->addChoices("orientation", ArrayDialog::tr("&Change"),
                           {ArrayDialog::tr("Flip left to right"), ArrayDialog::tr("Flip top to bottom"),
                            ArrayDialog::tr("Rotate 90° clockwise"), ArrayDialog::tr("Rotate 180°"),
                            ArrayDialog::tr("Rotate 90° counterclockwise")});
    const QString remark =
        pane.descriptor().depth > 1 ? ArrayDialog::tr("Each image is changed on its own.") : QString();
    using enum ArrayDialog::Preferred;
    dialog->run([=, part = dialog->addPart(isCube(pane.descriptor().shape()) ? Image : Array)] {
        const auto index = static_cast<size_t>(way->currentIndex());
        return dialog->editing(index < 2 ? Edit(FlipEdit{index, part()}) : Edit(RotateEdit{index - 1, part()}), remark);
    });
}

void askForTexel(QWidget* parent, Pane& pane, const Navigator& navigator)
{
    auto* dialog = new ArrayDialog(parent, pane, ArrayDialog::tr("Go to Texel"), ArrayDialog::tr("Go"));
    const Descriptor descriptor = pane.descriptor();
    const Region start = pane.pin() ? pane.pin()->region() : pane.shownRegion();
    const size_t perLayer = imagesPerLayer(descriptor.shape());
    const QSpinBox* x = dialog->addCount("x", ArrayDialog::tr("&X"), 0, 999'999, start.x);
    QSpinBox* y = dialog->addCount("y", ArrayDialog::tr("&Y"), 0, 999'999, start.y);
    const QSpinBox* layer = dialog->addLayer(layerCount(descriptor), start.z / perLayer);
    const QComboBox* face = dialog->addFace("face", ArrayDialog::tr("&Face"), start.z % perLayer);
    QSpinBox* level =
        dialog->addCount("level", ArrayDialog::tr("&Mip level"), 0, descriptor.levelCount() - 1, start.level);
    dialog->setRowVisible(y, !isOneDimensional(descriptor.shape()));
    dialog->setRowVisible(level, descriptor.levelCount() > 1);
    dialog->run([=, &navigator]() -> Result<ArrayDialog::Proposal> {
        const PickedTexel texel{
            countOf(level),
            {x->value(), y->value(), static_cast<int>(layer->value() * perLayer + face->currentIndex() % perLayer)}};
        const texel::Int3 size = forKernels(descriptor.levelExtent(texel.level));
        const QString limits =
            ArrayDialog::tr("In this level x runs from 0 to %1, and y from 0 to %2.").arg(size.x - 1).arg(size.y - 1);
        if (texel.place.z >= size.z)
            return failWith(ErrorKind::BadArgument,
                            ArrayDialog::tr("The last slice of this level is %1.").arg(size.z - 1));
        if (texel.place.x >= size.x || texel.place.y >= size.y)
            return failWith(ErrorKind::BadArgument, limits);
        return ArrayDialog::Proposal{[texel, &navigator] { navigator.goTo(texel); }, limits};
    });
}

} // namespace tb::ui
