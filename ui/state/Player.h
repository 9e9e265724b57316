#pragma once

#include <QTimer>

#include <optional>

namespace tb::ui {

class OpenArray;
class Session;

/// Steps through the current array's layers or slices, or along an axis of its tensor, again and again, until another
/// array becomes current.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(Session& session);

    bool isPlaying() const { return m_timer.isActive(); }
    /// Empty for the layers.
    std::optional<size_t> axis() const { return m_axis; }
    void setPlaying(bool playing, std::optional<size_t> axis = {});
    int framesPerSecond() const { return m_framesPerSecond; }
    void setFramesPerSecond(int rate);

Q_SIGNALS:
    void changed();

private:
    void step();

    Session& m_session;
    const OpenArray* m_array = nullptr;
    std::optional<size_t> m_axis;
    QTimer m_timer;
    int m_framesPerSecond = 12;
};

} // namespace tb::ui
