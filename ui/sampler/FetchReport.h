#pragma once

#include "measure/FetchExplanation.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

class QTreeWidget;

namespace tb::ui {

/// What one fetch returned, and why.
class FetchReport : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(FetchReport)
public:
    FetchReport();

    /// `emulated` is true where the model stood in for the hardware.
    void showFetch(const FetchExplanation& fetch, bool emulated);

private:
    QTreeWidget* m_values;
    QTreeWidget* m_texels;
    QLabel* m_summary = plainLabel("fetchSummary");
    QLabel* m_caveat = plainLabel("fetchCaveat");
    QLabel* m_call = plainLabel("fetchCode");
};

} // namespace tb::ui
