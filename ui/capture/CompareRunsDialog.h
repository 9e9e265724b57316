#pragma once

#include "io/InputFile.h"
#include "ui/widgets/FormDialog.h"

#include <QLineEdit>

namespace tb::ui {

/// Asks for a second capture of the program, and for the tolerance.
class CompareRunsDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(CompareRunsDialog)

public:
    /// A folder that the user types without its whole path is taken to lie beside `first`.
    CompareRunsDialog(QWidget* parent, const Path& first, std::function<void(const Path&, double)> chosen);

    void accept() override;

private:
    void refresh() override;
    Result<std::pair<Path, double>> request() const;

    Path m_parent;
    std::function<void(const Path&, double)> m_chosen;
    QLineEdit* m_folder = named(new QLineEdit, "secondRun", tr("The other capture"));
    QLineEdit* m_tolerance = named(new QLineEdit("0"), "tolerance");
};

} // namespace tb::ui
