#include "ui/state/Player.h"

#include "ui/state/Session.h"
#include <QApplication>

namespace tb::ui {

Player::Player(Session& session)
{
    m_timer.setTimerType(Qt::PreciseTimer);
    setFramesPerSecond(m_framesPerSecond);
    connect(&session, &Session::currentChanged, this, [this] { setPlaying(false); });
    connect(&m_timer, &QTimer::timeout, this, [&session] {
        // A dialog is about the layer that it opened on.
        if (QApplication::activeModalWidget() != nullptr)
            return;
        Pane& pane = *session.pane();
        const size_t step = pane.descriptor().shape() == Shape::ThreeD ? size_t{1} << pane.view().level : 1;
        pane.changeView([&](ViewSettings& view) {
            view.layer = view.layer + step < layerCount(pane.descriptor()) ? view.layer + step : 0;
        });
    });
}

void Player::setPlaying(bool playing)
{
    if (playing)
        m_timer.start();
    else
        m_timer.stop();
    Q_EMIT changed();
}

void Player::setFramesPerSecond(int rate)
{
    m_framesPerSecond = rate;
    m_timer.setInterval(1000 / rate);
}

} // namespace tb::ui
