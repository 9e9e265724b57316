#pragma once

#include "engine/Engine.h"
#include "limits/SupportMatrix.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Grid.h"

#include <QCoreApplication>

namespace tb::ui {

/// Formats down and shapes across, with the flags that each takes.
class SupportView : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(SupportView)

public:
    explicit SupportView(Engine& engine);

    /// A profile is a device without an id.
    void probe(const DeviceState& source);

private:
    void showCells(const std::vector<SupportCell>& cells);

    Engine& m_engine;
    int m_latestProbe = 0;
    QLabel* m_summary = plainLabel("supportSummary");
    Grid* m_grid = new Grid("supportMatrix", tr("Supported formats and shapes"));
};

} // namespace tb::ui
