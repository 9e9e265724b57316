#include "ui/capture/CompareRunsDialog.h"

#include "base/NumberText.h"
#include "capture/Capture.h"
#include "ui/common/PathField.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

CompareRunsDialog::CompareRunsDialog(QWidget* parent, const Path& first,
                                     std::function<void(const Path&, double)> chosen)
    : FormDialog(parent, tr("Compare Runs"), tr("Compare")), m_parent(first.parent_path()), m_chosen(std::move(chosen))
{
    m_folder->setPlaceholderText(tr("The folder of another capture"));
    m_folder->setMinimumWidth(24 * fontMetrics().horizontalAdvance('m'));
    form()->addRow(tr("Other run"), withBrowseButton(m_folder, true));
    form()->addRow(tr("&Tolerance"), m_tolerance);
    watch({m_folder, m_tolerance});
    refresh();
    m_folder->setFocus();
}

Result<std::pair<Path, double>> CompareRunsDialog::request() const
{
    const Path folder = m_parent / toPath(m_folder->text());
    if (m_folder->text().isEmpty())
        return failWith(ErrorKind::BadArgument, tr("Choose the capture to compare with."));
    if (!isCaptureFolder(folder))
        return failWith(ErrorKind::BadArgument, tr("%1 is not the folder of a capture.").arg(fromPath(folder)));
    const std::string typed =
        TB_TRY(plainNumber(trimmed(plainAscii(m_tolerance->text().toStdString())), DecimalMark::Unknown));
    const std::optional<double> tolerance = parseReal(typed);
    if (!tolerance || !std::isfinite(*tolerance) || *tolerance < 0)
        return failWith(ErrorKind::BadArgument, tr("The tolerance must be a number of 0 or more, such as 1e-5."));
    return std::pair(folder, *tolerance);
}

void CompareRunsDialog::refresh()
{
    if (const auto made = request())
        showFine(tr("It goes to the first launch whose results differ by more than the tolerance."));
    else
        showProblem(toQt(made.error().cause));
}

void CompareRunsDialog::accept()
{
    if (const auto made = request()) {
        m_chosen(made->first, made->second);
        FormDialog::accept();
    }
}

} // namespace tb::ui
