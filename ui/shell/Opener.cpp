#include "ui/shell/Opener.h"

#include "ui/dialogs/ImportDialog.h"
#include "ui/widgets/FileChooser.h"
#include "ui/widgets/QtText.h"
#include "workflows/import/Import.h"

namespace tb::ui {
namespace {

void openPlanned(QWidget* window, Session& session, const std::vector<Path>& inputs, const ImportPlan& plan)
{
    const auto showDialog = [window, &session, inputs](std::optional<Shape> shape) {
        (new ImportDialog(window, session, inputs, shape))->open();
    };
    const Descriptor& descriptor = plan.descriptor;
    const auto layout =
        descriptor.shape() == Shape::TwoD ? layoutFromProportions(descriptor.width, descriptor.height) : std::nullopt;
    // Many photos are 4:3 or 3:2, but few are strips, and few in floating point are anything but environments.
    const bool likelyCube = layout == CubeLayout::HStrip || layout == CubeLayout::VStrip ||
                            (layout == CubeLayout::Equirect && texel::isFloat(descriptor.format.encoding()));
    if (plan.parts.size() > 1 || likelyCube) {
        showDialog(likelyCube ? std::optional(Shape::Cubemap) : std::nullopt);
        return;
    }
    Message suggestion;
    if (layout) {
        suggestion = {Severity::Note,
                      ImportDialog::tr("The picture has the proportions of a cube layout: %1.")
                          .arg(layoutTitle(*layout).toLower()),
                      ImportDialog::tr("Import as Cubemap…"), [showDialog] { showDialog(Shape::Cubemap); }};
    }
    session.open(nameForInputs(inputs), importRecipe({inputs}), suggestion);
}

} // namespace

void openInputs(QWidget* window, Session& session, const std::vector<Path>& inputs)
{
    if (inputs.empty())
        return;
    DeviceWorker* worker = session.devices().current();
    if (worker == nullptr) {
        QObject::connect(
            &session.devices(), &Devices::changed, window, [=, &session] { openInputs(window, session, inputs); },
            Qt::SingleShotConnection);
        return;
    }
    rememberFolderOf(inputs.front());
    session.jobs().attempt(
        *worker, ImportDialog::tr("Reading %1").arg(nameForInputs(inputs)), window,
        [inputs](Device& device, Progress&) { return planImport({inputs}, device.limits()); },
        [=, &session](const Result<ImportPlan>& plan) {
            std::error_code ignored;
            // Errors of a file name what was attempted; the others are of a set, which options may mend.
            if (plan)
                openPlanned(window, session, inputs, *plan);
            else if (plan.error().attempt.empty() && (inputs.size() > 1 || is_directory(inputs.front(), ignored)))
                (new ImportDialog(window, session, inputs))->open();
            else
                Q_EMIT session.jobs().failed(plan.error());
        });
}

} // namespace tb::ui
