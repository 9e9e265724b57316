#pragma once

#include "base/ContentionGauge.h"
#include "engine/Engine.h"

#include <QElapsedTimer>
#include <QTimer>

namespace tb::ui {

/// Says when the window may show the next step of a running program. Drawing takes the GPU and the processor from that
/// program, so each update is followed by a rest several times as long as it took.
class UpdatePace : public QObject {
    Q_OBJECT

public:
    explicit UpdatePace(Engine& engine);

    /// due() follows, at once or later.
    void ask();
    bool isAsked() const { return m_isAsked; }
    /// For an update that takes no rest. It runs at once, unless the user is typing.
    void whenUserIsDone(const std::function<void()>& update);
    /// The array on the canvas has its new version.
    void noteShown();
    /// So have the others. The update ends when the ranges, statistics and comparisons that it sets off have, too.
    void noteLoaded();

Q_SIGNALS:
    void due();

private:
    enum class State : std::uint8_t { Idle, Loading, Settling, Resting };

    void settle();

    Engine& m_engine;
    State m_state = State::Idle;
    bool m_isAsked = false;
    QElapsedTimer m_sinceDue;
    ContentionGauge m_gauge;
    QTimer m_timer;
};

} // namespace tb::ui
