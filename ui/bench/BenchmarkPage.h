#pragma once

#include "ui/bench/PlanDialog.h"
#include "ui/bench/Plot.h"
#include "ui/state/Session.h"
#include "ui/widgets/Grid.h"

#include <QCoreApplication>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QTimer>

namespace tb::ui {

/// Times the current device's copies, and shows them as they come in.
class BenchmarkPage : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(BenchmarkPage)

public:
    explicit BenchmarkPage(Session& session);

private:
    enum View : std::uint8_t { SpeedView, LatencyView, MatrixView, StreamsView, TableView };

    QWidget* buildCommands();
    QWidget* buildViewBar();
    void askForSetup();
    /// The current array's where that is to be timed, or else the current device.
    const DeviceState* device() const;
    void start();
    void exportAs(const QString& suffix, const QString& filter);
    void chooseOverlay();
    void showResults();
    void showState();

    Session& m_session;
    RunCopyBenchmark m_setup;
    CopyRun m_run;
    CopyRun m_overlay;
    Descriptor m_focus;
    std::optional<JobId> m_running;
    QTimer m_showing; ///< Results come faster than tables can be filled.

    QPushButton* m_start = named(new QPushButton, "benchmarkRun");
    QPushButton* m_setUp = named(new QPushButton(tr("Setup…")), "benchmarkSetup");
    QCheckBox* m_quick = named(new QCheckBox(tr("Quick")), "benchmarkQuick");
    QCheckBox* m_thisArray = named(new QCheckBox(tr("This array")), "benchmarkThisArray");
    QPushButton* m_code = named(new QPushButton(tr("Copy as Code…")), "benchmarkCode");
    QPushButton* m_overlayButton = named(new QPushButton, "benchmarkOverlay");
    QPushButton* m_export = named(new QPushButton(tr("Export")), "benchmarkExport");
    QLabel* m_conclusion = plainLabel("benchmarkConclusion");
    QTabBar* m_view = named(new QTabBar, "benchmarkView", tr("View"));
    QComboBox* m_paths = named(new QComboBox, "benchmarkPaths", tr("Paths to plot"));
    QComboBox* m_clock = named(new QComboBox, "benchmarkClock", tr("Clock"));
    QStackedWidget* m_views = new QStackedWidget;
    Plot* m_plot = named(new Plot, "benchmarkPlot", tr("Copies by size"));
    Grid* m_table = new Grid("benchmarkTable", tr("Copies"));
};

} // namespace tb::ui
