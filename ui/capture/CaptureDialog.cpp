#include "ui/capture/CaptureDialog.h"

#include "capture/Capture.h"
#include "import/InputSet.h"
#include "ui/common/FileChooser.h"
#include "ui/common/PathField.h"
#include "ui/widgets/QtText.h"

#include <QProcess>
#include <QSettings>

namespace tb::ui {
namespace {

/// Arguments may be secret, so they are kept as a property of the window, and never in the settings.
constexpr const char* kArgumentsKey = "capture/arguments";

} // namespace

void CaptureDialog::forgetStoredArguments()
{
    QSettings().remove(kArgumentsKey);
}

CaptureDialog::CaptureDialog(QWidget* parent, std::function<void(const CaptureRequest&)> chosen)
    : FormDialog(parent, tr("Capture Program"), tr("Run")), m_chosen(std::move(chosen))
{
    m_program->setPlaceholderText(tr("A file, or a command such as python3"));
    m_arguments->setPlaceholderText(tr("Parted by spaces; \"quotes\" keep words together"));
    m_kernels->setPlaceholderText(tr("All; or a regular expression such as blur|scale"));
    m_workingFolder->setText(fromPath(lastFolder()));
    m_folder->setText(fromPath(lastFolder() / "capture"));
    form()->addRow(tr("Program"), withBrowseButton(m_program, false));
    form()->addRow(tr("&Arguments"), m_arguments);
    form()->addRow(tr("Working folder"), withBrowseButton(m_workingFolder, true));
    form()->addRow(tr("Record into"), withBrowseButton(m_folder, true));
    form()->addRow(tr("Snapshots"), row({m_afterUploads, m_afterKernels, m_atEnd}));
    form()->addRow(QString(), m_untilNan);
    form()->addRow(tr("&Kernels"), m_kernels);
    form()->addRow(tr("&Launches"), m_launches);
    form()->addRow(tr("Size &budget"), m_budget);
    const QSettings settings;
    for (QLineEdit* field : findChildren<QLineEdit*>()) {
        field->setText(settings.value("capture/" + field->objectName(), field->text()).toString());
        watch({field});
    }
    m_arguments->setText(parent->property(kArgumentsKey).toString());
    for (QCheckBox* box : {m_afterUploads, m_afterKernels, m_atEnd})
        box->setChecked(true);
    // The stored range may be that of an ordinary capture, which would cut a search short unnoticed.
    connect(m_untilNan, &QCheckBox::toggled, this, [this](bool searches) {
        if (searches && !m_launches->isModified())
            m_launches->clear();
    });
    watch({m_afterKernels, m_untilNan});
    refresh();
}

Result<CaptureRequest> CaptureDialog::request() const
{
    CaptureRequest made{
        .command = {toPath(m_program->text())},
        .folder = m_folder->text().isEmpty() ? Path() : toPath(m_workingFolder->text()) / toPath(m_folder->text()),
        .settings = {m_afterUploads->isChecked(), m_afterKernels->isChecked(), m_atEnd->isChecked(),
                     m_kernels->text().toStdString()},
        .workingFolder = toPath(m_workingFolder->text()),
        .keepsOutput = true};
    for (const QString& word : QProcess::splitCommand(m_arguments->text()))
        made.command.push_back(toPath(word));
    if (m_untilNan->isChecked())
        made.settings.searchForNan();
    if (!m_launches->text().trimmed().isEmpty())
        TB_TRY(parseLaunchRange(m_launches->text().toStdString(), made.settings));
    made.settings.budget = TB_TRY(parseByteCount(m_budget->text().trimmed().toStdString()));
    TB_TRY(checkCaptureRequest(made));
    TB_TRY(checkProgramExists(made.command.front(), made.workingFolder));
    return made;
}

void CaptureDialog::refresh()
{
    const bool searches = m_untilNan->isChecked();
    m_launches->setPlaceholderText(searches ? tr("All; or a range such as 5000:")
                                            : tr("The first 1000; or a range such as 5000:5100"));
    for (QCheckBox* box : {m_afterUploads, m_afterKernels, m_atEnd})
        enableUnless(box, searches ? tr("The search for a NaN chooses its own snapshots.") : QString());
    for (QLineEdit* field : {m_kernels, m_launches})
        enableUnless(field,
                     m_afterKernels->isChecked() || searches ? QString() : tr("There are no snapshots after kernels."));
    if (const Result<CaptureRequest> made = request())
        showFine(tr("What the program prints goes to %1 in the capture's folder.").arg(kCaptureOutputName));
    else
        showProblem(toQt(made.error().cause));
}

void CaptureDialog::accept()
{
    Result<CaptureRequest> made = request();
    if (!made)
        return;
    const std::vector<Path> replaced = filesReplacedBy(*made);
    made->replace = !replaced.empty();
    const auto proceed = [this, made] {
        QSettings settings;
        for (const QLineEdit* field : findChildren<QLineEdit*>()) {
            if (field != m_arguments)
                settings.setValue("capture/" + field->objectName(), field->text());
        }
        parent()->setProperty(kArgumentsKey, m_arguments->text());
        m_chosen(*made);
        FormDialog::accept();
    };
    if (replaced.empty())
        return proceed();
    confirm(this,
            isCaptureFolder(made->folder) ? tr("%1 holds a capture. Replace it?").arg(fromPath(made->folder))
                                          : tr("Replace %1?").arg(toQt(fileNames(replaced))),
            tr("Replace"), proceed);
}

} // namespace tb::ui
