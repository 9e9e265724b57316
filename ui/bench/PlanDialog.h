#pragma once

#include "bench/CopyPlan.h"
#include "engine/jobs/DeviceJobs.h"
#include "ui/widgets/FormDialog.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QLineEdit>
#include <QListWidget>

namespace tb::ui {

/// Chooses what the benchmark times.
class PlanDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(PlanDialog)

public:
    /// `routes` are those that the device has. `chosen` is called if the user accepts.
    PlanDialog(QWidget* parent, const RunCopyBenchmark& setup, const std::vector<Route>& routes,
               const DeviceInfo& device, const std::vector<DeviceInfo>& all, const Limits& limits,
               std::function<void(const RunCopyBenchmark&)> chosen);

    /// For timing one given array.
    void disableArrayChoice();
    void accept() override;

private:
    void buildLists(const CopyPlan& plan);
    void refresh() override;
    Result<RunCopyBenchmark> setup() const;

    std::vector<Route> m_offered;
    Limits m_limits;
    std::function<void(const RunCopyBenchmark&)> m_chosen;
    QListWidget* m_routes = named(new QListWidget, "paths", tr("Paths"));
    QListWidget* m_shapes = named(new QListWidget, "shapes", tr("Shapes"));
    QLineEdit* m_formats = named(new QLineEdit, "formats");
    QLineEdit* m_from = named(new QLineEdit, "from", tr("Smallest size"));
    QLineEdit* m_to = named(new QLineEdit, "to", tr("Largest size"));
    QCheckBox* m_mips = named(new QCheckBox(tr("With mip levels: also time the whole chain")), "mips");
    QSpinBox* m_repeats = countBox("repeats", tr("Repeats"), 0, 0);
    QComboBox* m_scheduling = named(new QComboBox, "scheduling");
    QComboBox* m_peer = named(new QComboBox, "peer");
    std::vector<std::pair<QCheckBox*, bool CopyPlan::*>> m_switches;
};

} // namespace tb::ui
