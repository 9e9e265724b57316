#include "ui/state/Player.h"

#include "ui/state/Session.h"
#include <QApplication>

namespace tb::ui {

Player::Player(Session& session) : m_session(session)
{
    m_timer.setTimerType(Qt::PreciseTimer);
    setFramesPerSecond(m_framesPerSecond);
    connect(&session, &Session::currentChanged, this, [this] {
        if (!m_axis || m_session.current() != m_array)
            setPlaying(false);
    });
    connect(&m_timer, &QTimer::timeout, this, &Player::step);
}

void Player::step()
{
    Pane& pane = *m_session.pane();
    // A dialog is about the image that it opened on.
    if (QApplication::activeModalWidget() != nullptr || pane.array().isReslicing())
        return;
    if (!m_axis) {
        const size_t step = pane.descriptor().shape() == Shape::ThreeD ? size_t{1} << pane.view().level : 1;
        return pane.changeView([&](ViewSettings& view) {
            view.layer = view.layer + step < layerCount(pane.descriptor()) ? view.layer + step : 0;
        });
    }
    std::optional<SliceInfo> slice = pane.array().slice();
    if (!slice || *m_axis >= slice->tensor.shape.size() || slice->slicing.axes[*m_axis] != role::kSlider)
        return setPlaying(false);
    size_t& index = slice->slicing.first[*m_axis];
    index = (index + 1) % slice->tensor.shape[*m_axis];
    pane.array().reslice(slice->slicing);
}

void Player::setPlaying(bool playing, std::optional<size_t> axis)
{
    m_array = m_session.current();
    m_axis = playing ? axis : std::nullopt;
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
