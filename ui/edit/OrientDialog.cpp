#include "ui/edit/OrientDialog.h"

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

} // namespace tb::ui
