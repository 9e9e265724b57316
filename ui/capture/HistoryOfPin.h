#pragma once

#include "ui/capture/CaptureStepper.h"
#include "ui/state/LatestJob.h"

#include <QTreeWidget>

namespace tb::ui {

/// The pinned texel's value after each event that changed it. It shows only while a capture's array has a pin, and a
/// click goes to the event.
class HistoryOfPin : public QTreeWidget {
    Q_OBJECT

public:
    HistoryOfPin(Session& session, CaptureStepper& stepper);

private:
    /// Empty where the stepper's array has no pin.
    std::optional<FindElementHistory> wanted() const;
    void followPin();
    void list(const ElementHistory& history);
    void markPresent();

    Session& m_session;
    CaptureStepper& m_stepper;
    std::optional<FindElementHistory> m_listed;
    std::vector<size_t> m_events; ///< Their indices, one for each row.
    LatestJob m_job{m_session.engine()};
    bool m_isMarking = false;
};

} // namespace tb::ui
