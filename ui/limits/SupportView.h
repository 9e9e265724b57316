#pragma once

#include "limits/SupportMatrix.h"
#include "ui/limits/LimitsSource.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Grid.h"

namespace tb::ui {

/// Formats down and shapes across, with the flags that each takes.
class SupportView : public QWidget {
    Q_OBJECT

public:
    explicit SupportView(Jobs& jobs);

    void probe(const LimitsSource& source);

private:
    void showCells(const std::vector<SupportCell>& cells);

    Jobs& m_jobs;
    int m_latestProbe = 0;
    QLabel* m_summary = plainLabel("supportSummary");
    Grid* m_grid = new Grid("supportMatrix", tr("Supported formats and shapes"));
};

} // namespace tb::ui
