#include "ui/edit/GoToTexelDialog.h"

#include "ui/edit/ArrayDialog.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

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
