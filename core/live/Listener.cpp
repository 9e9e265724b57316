#include "live/Listener.h"

#include "base/Stopwatch.h"
#include "live/Connection.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <list>

namespace tb {

struct Listener::Parts {
    live::ListenerState listenerState;
    std::unique_ptr<live::ListeningSocket> socket;
    std::list<live::Connection> connections;
    size_t lastProgram = 0;
    bool hasMore = false;
    Stopwatch sinceFrame;

    live::OwnedDescriptor alarm{eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)};
    std::mutex mutex;
    std::vector<std::pair<BreakpointId, std::optional<Tensor>>> answers;

    void wait(double seconds, bool takesFrames) const;
    void accept();
};

void Listener::Parts::wait(double seconds, bool takesFrames) const
{
    constexpr double kAttentively = 0.001;
    constexpr double kForMissedRings = 0.05;
    std::vector<pollfd> watched{{alarm.get(), POLLIN, 0}, {socket ? socket->descriptor() : -1, POLLIN, 0}};
    for (const live::Connection& connection : connections) {
        watched.push_back({connection.isOpen() ? connection.socket() : -1, POLLIN, 0});
        if (takesFrames)
            seconds = std::min(seconds, connection.hasFramesLeft() ? 0
                                        : connection.isAttentive() ? kAttentively
                                                                   : kForMissedRings);
    }
    const timespec span{static_cast<time_t>(seconds), static_cast<long>(std::fmod(seconds, 1) * 1e9)};
    ppoll(watched.data(), watched.size(), &span, nullptr);
    eventfd_t ignored = 0;
    eventfd_read(alarm.get(), &ignored);
}

void Listener::Parts::accept()
{
    // Each takes a file descriptor, of which the window needs some too.
    constexpr size_t kMostConnections = 512;
    for (size_t count = 0; socket && count < kMostConnections; ++count) {
        std::optional<live::Peer> peer = socket->accept();
        if (!peer)
            break;
        hasMore = true;
        connections.emplace_back(std::move(*peer), ++lastProgram, listenerState);
        if (connections.size() > kMostConnections) {
            connections.back().end(fmt::format("{} programs are connected already.", kMostConnections));
            connections.pop_back();
        }
    }
}

Listener::Listener(Backends backends, size_t mostNames) : m_parts(std::make_unique<Parts>())
{
    m_parts->listenerState.backends = std::move(backends);
    m_parts->listenerState.mostNames = mostNames;
}

Listener::~Listener() = default;

Result<bool> Listener::listenAt(const Path& socket)
{
    if (!m_parts->socket)
        m_parts->socket = TB_TRY(live::ListeningSocket::open(socket));
    return m_parts->socket != nullptr;
}

std::vector<LiveEvent> Listener::serve(double seconds, bool takesFrames)
{
    Parts& parts = *m_parts;
    live::ListenerState& listenerState = parts.listenerState;
    parts.wait(parts.hasMore && takesFrames ? 0 : seconds, takesFrames);
    std::unique_lock lock(parts.mutex);
    const auto answers = std::exchange(parts.answers, {});
    lock.unlock();

    parts.hasMore = false;
    parts.connections.remove_if([&](live::Connection& connection) {
        Result<void> served = connection.readMessages();
        // Ahead of its last frames, so that a program that begins meanwhile counts as a later run.
        if (!connection.isOpen())
            listenerState.names.noteEnded(connection.id(), parts.lastProgram);
        for (const auto& [breakpoint, edited] : answers)
            connection.answer(breakpoint, edited);
        if (served && takesFrames)
            served = connection.takeFrames();
        parts.hasMore = parts.hasMore || (served && connection.hasFramesLeft());
        if (served && (connection.isOpen() || connection.hasFramesLeft() || !takesFrames))
            return false;
        listenerState.names.noteEnded(connection.id(), parts.lastProgram);
        connection.end(served ? "" : served.error().cause);
        return true;
    });
    parts.accept();

    if (!listenerState.events.empty())
        parts.sinceFrame = {};
    for (const auto& [uuid, gpu] : listenerState.gpus)
        gpu->trim(parts.sinceFrame.seconds() < 1 ? 4 : 0);
    return std::exchange(listenerState.events, {});
}

void Listener::hangUp()
{
    m_parts->accept();
    m_parts->socket.reset();
    for (const live::Connection& connection : m_parts->connections)
        shutdown(connection.socket(), SHUT_RDWR);
}

bool Listener::hasMore() const
{
    return m_parts->hasMore || (!m_parts->socket && !m_parts->connections.empty());
}

void Listener::wake()
{
    eventfd_write(m_parts->alarm.get(), 1);
}

void Listener::answer(BreakpointId breakpoint, std::optional<Tensor> edited)
{
    const std::scoped_lock lock(m_parts->mutex);
    m_parts->answers.emplace_back(breakpoint, std::move(edited));
    wake();
}

} // namespace tb
