#pragma once

#include "ui/capture/CaptureStepper.h"
#include "ui/widgets/Controls.h"

#include <QPushButton>
#include <QTreeWidget>

namespace tb::ui {

/// The events of a capture, to step through.
class CapturePanel : public QWidget {
    Q_OBJECT

public:
    explicit CapturePanel(Session& session);

    /// Reads it in the background, and then brings the panel into sight.
    void open(const Path& folder);
    /// By one event, either way.
    void step(int direction);
    bool hasEvents() const { return !m_stepper.capture().events.empty(); }
    QSize sizeHint() const override { return {600, 120}; }

Q_SIGNALS:
    void opened();
    void reachedNan();

private:
    void adopt(Capture capture);
    void showPlace();

    Session& m_session;
    CaptureStepper m_stepper;
    QTreeWidget* m_events = named(new QTreeWidget, "captureEvents", tr("Events"));
    QComboBox* m_resource = named(new QComboBox, "captureArray", tr("The array to show"));
    QPushButton* m_changes = named(new QPushButton(tr("Show Changes")), "captureChanges");
    QPushButton* m_nan = named(new QPushButton(tr("First NaN")), "captureNan");
    QPushButton* m_failure = named(new QPushButton(tr("Next Failure")), "captureFailure");
    QLabel* m_details = plainLabel("captureDetails");
};

} // namespace tb::ui
