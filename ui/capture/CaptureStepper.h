#pragma once

#include "capture/Capture.h"
#include "ui/state/Session.h"

namespace tb::ui {

/// A place in a capture: an event and one of the program's arrays. It keeps that array open as it then was, with the
/// program's sampler, and on request its state before beside it. An array that the user has edited is left alone.
class CaptureStepper : public QObject {
    Q_OBJECT

public:
    explicit CaptureStepper(Session& session, QObject* parent) : QObject(parent), m_session(session) {}

    /// Starts where the arrays have their last contents.
    void setCapture(Capture capture);
    const Capture& capture() const { return m_capture; }
    size_t eventIndex() const { return m_event; }
    size_t resource() const { return m_resource; }

    /// Without a resource, it turns to one that the event is about.
    void goTo(size_t event, std::optional<size_t> resource = std::nullopt);
    void goToFirstNan();
    void setShowsChanges(bool shows);
    /// Why the array is not shown as it was at this event, or nothing.
    QString whyNotShown() const;

Q_SIGNALS:
    void moved();
    /// The array that goToFirstNan() asked for is now the current one.
    void reachedNan();

private:
    struct Slot {
        QPointer<OpenArray> array;
        Path file;
        QString name;
    };

    /// Takes one step toward showing the place, and comes back when that is done.
    void reconcile();
    /// False if there is nothing to wait for.
    bool bringUpToDate(Slot& slot, const CapturedSnapshot* snapshot, const QString& name);

    Session& m_session;
    Capture m_capture;
    size_t m_event = 0;
    size_t m_resource = 0;
    bool m_showsChanges = false;
    bool m_isLoading = false;
    bool m_seeksNan = false;
    bool m_hasMarkedNans = false;
    Slot m_now;
    Slot m_before;
    std::optional<Sampler> m_appliedSampler;
};

} // namespace tb::ui
