#pragma once

#include "ui/capture/CaptureStepper.h"
#include "ui/capture/EventList.h"
#include "ui/capture/FiguresPlot.h"
#include "ui/capture/FilterButton.h"
#include "ui/capture/HistoryOfPin.h"
#include "ui/capture/LiveBar.h"

#include <QPushButton>
#include <QScrollArea>
#include <QSlider>

namespace tb::ui {

/// The events of a capture or of the running programs, to step through.
class CapturePanel : public QWidget {
    Q_OBJECT

public:
    explicit CapturePanel(Session& session);

    /// Reads it in the background, and then brings the panel into sight.
    void open(const Path& folder);
    /// By one event, either way. For what is shown, by one version of the chosen name.
    void step(int direction);
    bool hasEvents() const { return !m_stepper->capture().events.empty(); }

    /// The one whose events are listed.
    const CaptureStepper& stepper() const { return *m_stepper; }
    CaptureStepper& liveStepper() { return m_liveStepper; }
    /// Pauses the timeline of the running programs at its end, or resumes it.
    void togglePause();
    void saveRun() { m_liveBar->saveRun(); }
    /// Why not, or nothing.
    QString whyNoLayout() const;
    QString whyNoSecondRun() const;
    /// Both open a dialog.
    void chooseLayout();
    void compareRuns();
    QSize sizeHint() const override { return {600, 120}; }

Q_SIGNALS:
    /// A capture, or the first thing that a program has shown.
    void opened();
    void reachedNan();
    void reachedElement(const tb::Index& index);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void layOutControls();
    void connectControls();
    void connectLiveRun();
    bool isLive() const { return m_stepper == &m_liveStepper; }
    void adopt(const OpenedCapture& opened);
    void tellOnArrival(const Message& message);
    void turnTo(CaptureStepper& stepper);
    void goToNextFailure();
    void goToStep(double step);

    void showPlace();
    void showResources();
    void showVersions();
    void showControls();

    Session& m_session;
    LiveRun& m_live;
    CaptureStepper m_folderStepper;
    CaptureStepper m_liveStepper;
    CaptureStepper* m_stepper = &m_folderStepper;
    QMetaObject::Connection m_arrival;
    QTimer m_refresh;               ///< A running program is faster than anyone reads.
    std::vector<size_t> m_versions; ///< The numbers of the chosen name's events, for the slider.
    bool m_isShowing = false;       ///< The controls change because the place has, and not by the user's hand.
    bool m_hasShownLive = false;

    EventList* m_events = new EventList;
    QComboBox* m_source = named(new QComboBox, "captureSource", tr("The timeline to show"));
    QComboBox* m_resource = named(new QComboBox, "captureArray", tr("The array to show"));
    QPushButton* m_layout = named(new QPushButton(tr("Layout…")), "captureLayout");
    FilterButton* m_filter = new FilterButton;
    QPushButton* m_pause = named(new QPushButton(tr("Pause")), "livePause");
    QSlider* m_slider = named(new QSlider(Qt::Horizontal), "captureVersion", tr("Version"));
    QPushButton* m_changes = named(new QPushButton(tr("Show Changes")), "captureChanges");
    QPushButton* m_runs = named(new QPushButton(tr("Compare Runs…")), "captureRuns");
    QPushButton* m_nan = named(new QPushButton(tr("First NaN")), "captureNan");
    QPushButton* m_failure = named(new QPushButton(tr("Next Failure")), "captureFailure");
    QLabel* m_details = plainLabel("captureDetails");
    QScrollArea* m_side = named(new QScrollArea, "captureSide", tr("Details of the event"));
    FiguresPlot* m_plot = named(new FiguresPlot, "capturePlot", tr("Figures by step"));
    LiveBar* m_liveBar;
    HistoryOfPin* m_history;
};

} // namespace tb::ui
