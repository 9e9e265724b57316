#pragma once

#include "capture/Recording.h"
#include "ui/widgets/FormDialog.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QLineEdit>

namespace tb::ui {

/// Asks which program to capture, and how. It starts from the answers of the time before.
class CaptureDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(CaptureDialog)

public:
    CaptureDialog(QWidget* parent, std::function<void(const CaptureRequest&)> chosen);

    /// Takes a program's arguments out of settings that hold some, where others could read them.
    static void forgetStoredArguments();

    void accept() override;

private:
    void refresh() override;
    Result<CaptureRequest> request() const;

    std::function<void(const CaptureRequest&)> m_chosen;
    QLineEdit* m_program = named(new QLineEdit, "program", tr("Program"));
    QLineEdit* m_arguments = named(new QLineEdit, "arguments");
    QLineEdit* m_workingFolder = named(new QLineEdit, "workingFolder", tr("Working folder"));
    QLineEdit* m_folder = named(new QLineEdit, "folder", tr("Folder for the capture"));
    QLineEdit* m_kernels = named(new QLineEdit, "kernels");
    QLineEdit* m_launches = named(new QLineEdit, "launches");
    QLineEdit* m_budget = named(new QLineEdit("2G"), "budget");
    QCheckBox* m_untilNan = named(new QCheckBox(tr("Only around the first kernel that makes a &NaN")), "untilNan");
    QCheckBox* m_afterUploads = named(new QCheckBox(tr("After uploads")), "afterUploads");
    QCheckBox* m_afterKernels = named(new QCheckBox(tr("After kernels")), "afterKernels");
    QCheckBox* m_atEnd = named(new QCheckBox(tr("Before destruction")), "atEnd");
};

} // namespace tb::ui
