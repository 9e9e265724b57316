#include "ui/capture/UpdatePace.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QLineEdit>

namespace tb::ui {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds kRestWhileTyping = 100ms;
constexpr int kRestsPerUpdate = 6;
/// Where the program competes for the device, each wait of ours also costs it a switch, which our times do not show.
constexpr std::chrono::milliseconds kRestBesideProgram = 140ms;
constexpr std::chrono::milliseconds kLongestRest = 500ms;
/// A job that takes longer than this is the user's own, and not waited for.
constexpr std::chrono::milliseconds kLongestSettling = 2s;

/// A dialog, or the editor of a table's cell, is about the version that was on show when it opened.
bool isUserTyping()
{
    const auto* editor = qobject_cast<QLineEdit*>(QApplication::focusWidget());
    const QWidget* viewport = editor != nullptr ? editor->parentWidget() : nullptr;
    return QApplication::activeModalWidget() != nullptr ||
           (viewport != nullptr && qobject_cast<QAbstractItemView*>(viewport->parentWidget()) != nullptr);
}

} // namespace

UpdatePace::UpdatePace(Engine& engine) : m_engine(engine)
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        m_state = State::Idle;
        if (m_isAsked)
            ask();
    });
    connect(&engine, &Engine::jobsChanged, this, &UpdatePace::settle);
}

void UpdatePace::ask()
{
    m_isAsked = true;
    if (m_state != State::Idle)
        return;
    if (isUserTyping()) {
        m_state = State::Resting;
        return m_timer.start(kRestWhileTyping);
    }
    m_isAsked = false;
    m_state = State::Loading;
    m_sinceDue.start();
    Q_EMIT due();
}

void UpdatePace::whenUserIsDone(const std::function<void()>& update)
{
    if (isUserTyping())
        QTimer::singleShot(kRestWhileTyping, this, [this, update] { whenUserIsDone(update); });
    else
        update();
}

void UpdatePace::noteShown()
{
    if (m_state == State::Loading)
        m_gauge.note(static_cast<double>(m_sinceDue.nsecsElapsed()) * 1e-9);
}

void UpdatePace::noteLoaded()
{
    if (m_state != State::Loading)
        return;
    m_state = State::Settling;
    m_timer.start(kLongestSettling);
    settle();
}

void UpdatePace::settle()
{
    if (m_state != State::Settling || !m_engine.isIdle())
        return;
    m_state = State::Resting;
    const std::chrono::milliseconds rest(m_sinceDue.nsecsElapsed() * kRestsPerUpdate / 1000000);
    m_timer.start(std::min(rest + (m_gauge.isContended() ? kRestBesideProgram : 0ms), kLongestRest));
}

} // namespace tb::ui
