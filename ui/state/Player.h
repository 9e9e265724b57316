#pragma once

#include <QTimer>

namespace tb::ui {

class Session;

/// Steps through the current array's layers or slices, again and again, until another array becomes current.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(Session& session);

    bool isPlaying() const { return m_timer.isActive(); }
    void setPlaying(bool playing);
    int framesPerSecond() const { return m_framesPerSecond; }
    void setFramesPerSecond(int rate);

Q_SIGNALS:
    void changed();

private:
    QTimer m_timer;
    int m_framesPerSecond = 12;
};

} // namespace tb::ui
