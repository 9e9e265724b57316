#include "ui/shell/Opener.h"

#include "engine/jobs/ImportJobs.h"
#include "import/GridChoice.h"
#include "import/Remedies.h"
#include "model/Validation.h"
#include "ui/capture/CapturePanel.h"
#include "ui/common/FileChooser.h"
#include "ui/import/ImportDialog.h"
#include "ui/state/RecentInputs.h"
#include "ui/state/Titles.h"
#include "ui/tensor/EntriesPanel.h"
#include "ui/widgets/QtText.h"

#include <bit>

namespace tb::ui {
namespace {

/// Returns false, and lists nothing, unless there is a choice.
bool listEntries(QWidget* window, const Path& file, const std::vector<EntryInfo>& entries)
{
    const bool hasChoice = std::ranges::count(entries, "", &EntryInfo::skipped) > 1;
    if (hasChoice)
        window->findChild<EntriesPanel*>()->showFile(absolute(file), entries);
    return hasChoice;
}

void openPlanned(QWidget* window, Session& session, const std::vector<Path>& inputs, const ImportPlan& plan)
{
    const auto showDialog = [window, &session, inputs](std::optional<Shape> shape) {
        auto* dialog = new ImportDialog(window, session, inputs, shape);
        dialog->open();
        return dialog;
    };
    const Descriptor& descriptor = plan.descriptor;
    // A matrix has such proportions by chance.
    const bool isPicture = descriptor.shape() == Shape::TwoD &&
                           (!plan.tensor || (plan.tensor->isSameAsArray() && plan.tensor->channels() >= 3));
    const auto layout = isPicture ? layoutFromProportions(descriptor.width, descriptor.height) : std::nullopt;
    // Many photos are 4:3 or 3:2, but few are strips, and few in floating point are anything but environments.
    const bool likelyCube = layout == CubeLayout::HStrip || layout == CubeLayout::VStrip ||
                            (layout == CubeLayout::Equirect && texel::isFloat(descriptor.format.encoding()));
    const std::optional<MemoryUse> memory = session.device()->memory;
    const bool tooLarge = !plan.tensor && (!checkCreatable(descriptor, session.device()->limits) ||
                                           (memory && arrayBytes(descriptor) > memory->free));
    if (plan.parts.size() > 1 || likelyCube || tooLarge) {
        showDialog(likelyCube ? std::optional(Shape::Cubemap) : std::nullopt);
        return;
    }
    // Read as a cube or a volume, the file takes the place of its flat picture.
    const auto flat = std::make_shared<QPointer<OpenArray>>();
    const auto reopenAs = [showDialog, &session, flat](Shape shape) {
        QObject::connect(showDialog(shape), &QDialog::accepted, &session, [&session, flat] {
            if (*flat != nullptr && !(*flat)->isModified())
                session.close(**flat);
        });
    };
    Message suggestion;
    // 3:2 is what most cameras make, and their pictures are no power of two high.
    if (layout && (layout != CubeLayout::Grid3x2 || std::has_single_bit(descriptor.height))) {
        suggestion = {Severity::Note,
                      ImportDialog::tr("The picture has the proportions of a cube layout: %1.")
                          .arg(layoutTitle(*layout).toLower()),
                      ImportDialog::tr("Import as Cubemap…"), [reopenAs] { reopenAs(Shape::Cubemap); }};
    } else if (const auto table = lookupTableStrip(descriptor.size()); table && isPicture) {
        suggestion = {Severity::Note,
                      ImportDialog::tr("The picture has the proportions of a lookup table of %1x%1x%1, as a strip.")
                          .arg(table->slices),
                      ImportDialog::tr("Import as Volume…"), [reopenAs] { reopenAs(Shape::ThreeD); }};
    } else {
        suggestion = {
            Severity::Note, {}, ImportDialog::tr("Import with Options…"), [showDialog] { showDialog(std::nullopt); }};
    }
    listEntries(window, inputs.front(), plan.parts.front().file.decoder.entries);
    session.open(nameForInputs(inputs), requestToOpen(inputs),
                 {suggestion, [flat](OpenArray* array) { *flat = array; }});
}

void explainOrOfferOptions(QWidget* window, Session& session, const std::vector<Path>& inputs, const Error& error)
{
    const auto showDialog = [=, &session] {
        (new ImportDialog(window, session, inputs, {},
                          isUnrecognized(error) ? ImportDialog::AsRaw : ImportDialog::ByContents))
            ->open();
    };
    // The errors of one file name what was attempted. The others are of a set of files, which options may mend.
    std::error_code ignored;
    if (isUnrecognized(error) ||
        (error.attempt.empty() && (inputs.size() > 1 || is_directory(inputs.front(), ignored))))
        showDialog();
    else if (isImportRemedy(error.remedy))
        session.tell(session.withRemedy(
            {Severity::Error, toQt(error.message()), ImportDialog::tr("Import with Options…"), showDialog},
            error.remedy, nameForInputs(inputs), requestToOpen(inputs)));
    else
        session.tell(error);
}

void offerEntries(QWidget* window, Session& session, const std::vector<Path>& inputs, const Error& error)
{
    // Such a file is no layer of an array.
    if (inputs.size() > 1) {
        for (const Path& input : inputs)
            openInputs(window, session, {input});
        return;
    }
    session.engine().run({}, ListEntries{inputs.front()}, {}, window,
                         [=, &session](const Result<std::vector<EntryInfo>>& entries) {
                             if (entries && listEntries(window, inputs.front(), *entries))
                                 addRecentInputs(inputs);
                             else
                                 explainOrOfferOptions(window, session, inputs, error);
                         });
}

} // namespace

void openInputs(QWidget* window, Session& session, const std::vector<Path>& inputs)
{
    if (inputs.empty())
        return;
    if (session.device() == nullptr) {
        session.engine().readAhead(requestToOpen(inputs));
        QObject::connect(
            &session, &Session::devicesChanged, window, [=, &session] { openInputs(window, session, inputs); },
            Qt::SingleShotConnection);
        return;
    }
    if (const auto capture = std::ranges::find_if(inputs, isCaptureFolder); capture != inputs.end()) {
        window->findChild<CapturePanel*>()->open(*capture);
        std::vector<Path> others = inputs;
        std::erase(others, *capture);
        return openInputs(window, session, others);
    }
    rememberFolderOf(inputs.front());
    session.engine().run({.device = session.device()->info.id}, PlanImport{requestToOpen(inputs)},
                         ImportDialog::tr("Reading %1").arg(nameForInputs(inputs)).toStdString(), window,
                         [=, &session](const Result<ImportPlan>& plan) {
                             if (plan)
                                 openPlanned(window, session, inputs, *plan);
                             else if (plan.error().remedy.setting == Setting::Entry)
                                 offerEntries(window, session, inputs, plan.error());
                             else
                                 explainOrOfferOptions(window, session, inputs, plan.error());
                         });
}

} // namespace tb::ui
