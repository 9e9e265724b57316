#pragma once

#include "ui/bench/PlanDialog.h"
#include "ui/bench/Plot.h"
#include "ui/bench/RunList.h"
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

    /// Shows a run that was exported as JSON, in place of the latest one.
    void showFile(const Path& path);

private:
    enum View : std::uint8_t { SpeedView, LatencyView, MatrixView, StreamsView, TableView, ChainView, RunsView };

    /// An open array, as it was when it was timed.
    struct TimedArray {
        ArrayId id;
        Descriptor descriptor;
        std::string device;

        static TimedArray of(const OpenArray& array) { return {array.id(), array.descriptor(), array.state().device}; }
        bool operator==(const TimedArray&) const = default;
    };

    QWidget* buildCommands();
    QWidget* buildViewBar();
    void connectRunList();
    void recall(const KeptRun& run);
    void askForSetup();
    /// The current array's where that is to be timed, or else the current device.
    const DeviceState* device() const;
    void start();
    void finish(const Result<Notes>& notes);
    void exportAs(const QString& suffix, const QString& filter);
    void chooseOverlay();
    /// The overlay while there is no other.
    const CopyRun& shownRun() const;
    /// The selected one, or else the usual one. May be null.
    const CopyResult* copyForCode() const;
    void showProgram();
    void showResults();
    void showTable();
    void showConclusion();
    void showCodeChoice();
    void showState();

    Session& m_session;
    RunCopyBenchmark m_setup;
    KeptRun m_shown; ///< Its file is empty until it has been kept, as is that of an overlay from elsewhere.
    KeptRun m_overlay;
    bool m_isRecalled = false;         ///< The shown run was taken from the list.
    std::optional<TimedArray> m_timed; ///< By the latest run.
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
    RunList* m_runs = new RunList(m_session);
    QLabel* m_origin = plainLabel("benchmarkOrigin");
    QLabel* m_codeChoice = plainLabel("benchmarkCodeChoice");
};

} // namespace tb::ui
