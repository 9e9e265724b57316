#include "engine/LiveRun.h"

#include "engine/EngineParts.h"
#include "live/Listener.h"
#include "live/ShownTexture.h"
#include "live/Socket.h"

namespace tb {

/// Serves the listener. While the engine's thread is behind, it takes no frames, and the programs drop theirs.
struct LiveRun::Thread {
    static constexpr size_t kMostNames = 4096;
    static constexpr size_t kMostWaitingEvents = 1024;
    static constexpr size_t kMostWaitingBytes = 256 * kMiB;

    Thread(LiveRun& owner, const Path& socket)
        : listener(owner.m_parts.devices.backends(), kMostNames),
          thread([this, &owner, socket](const std::stop_token& stop) { serve(owner, socket, stop); })
    {
    }

    void serve(LiveRun& owner, const Path& socket, const std::stop_token& stop)
    {
        const std::stop_callback wake(stop, [this] { listener.wake(); });
        std::string lastCause;
        while (!stop.stop_requested()) {
            const Result<bool> listening = listener.listenAt(socket);
            if (!listening && std::exchange(lastCause, listening.error().cause) != listening.error().cause)
                QMetaObject::invokeMethod(&owner, [&owner, cause = lastCause] {
                    Q_EMIT owner.warned("Running programs cannot reach this window. " + cause);
                });
            std::vector<LiveEvent> events = listener.serve(0.5, !isFull);
            const std::scoped_lock lock(mutex);
            if (waiting.empty() && !events.empty())
                QMetaObject::invokeMethod(&owner, &LiveRun::takeEvents);
            for (LiveEvent& event : events) {
                const auto* shown = std::get_if<ShownPtr>(&event);
                waitingBytes += shown != nullptr ? (*shown)->bytes() : 0;
                waiting.push_back(std::move(event));
            }
            isFull = waiting.size() > kMostWaitingEvents || waitingBytes > kMostWaitingBytes;
        }
    }

    std::vector<LiveEvent> takeWaiting()
    {
        const std::scoped_lock lock(mutex);
        waitingBytes = 0;
        if (isFull.exchange(false))
            listener.wake();
        return std::exchange(waiting, {});
    }

    Listener listener;
    std::mutex mutex;
    std::vector<LiveEvent> waiting;
    size_t waitingBytes = 0;
    std::atomic<bool> isFull = false;
    std::jthread thread;
};

LiveRun::LiveRun(EngineParts& parts) : m_parts(parts) {}

LiveRun::~LiveRun() = default;

Path LiveRun::defaultSocket()
{
    return live::socketFolder() / live::kWindowSocketName;
}

void LiveRun::listenAt(const Path& socket)
{
    m_thread = std::make_unique<Thread>(*this, socket);
}

void LiveRun::setBudget(size_t bytes)
{
    m_timeline.setBudget(bytes);
    trim();
}

std::vector<size_t> LiveRun::withVersionBefore(size_t event) const
{
    const Capture& capture = m_timeline.capture();
    std::vector<size_t> events{event};
    const size_t at = capture.indexOf(event);
    for (size_t index = at; index-- > 0 && events.size() == 1;) {
        if (capture.events[index].resource == capture.events[at].resource)
            events.push_back(capture.events[index].number);
    }
    return events;
}

void LiveRun::trim()
{
    std::vector<size_t> kept = m_pausedAt ? withVersionBefore(*m_pausedAt) : std::vector<size_t>();
    kept.insert(kept.end(), m_firstNan.begin(), m_firstNan.end());
    m_timeline.trim(kept);
    Q_EMIT changed();
}

void LiveRun::pauseAt(std::optional<size_t> event)
{
    if (event == m_pausedAt)
        return;
    if (m_pausedAt.has_value() != event.has_value())
        m_timeline.setPaused(event.has_value());
    m_pausedAt = event;
    Q_EMIT changed();
}

std::optional<size_t> LiveRun::firstNan() const
{
    return m_firstNan.empty() ? std::nullopt : std::optional(m_firstNan.front());
}

void LiveRun::takeEvents()
{
    for (const LiveEvent& event : m_thread->takeWaiting())
        std::visit([this](const auto& each) { take(each); }, event);
    trim();
}

void LiveRun::take(const ShownPtr& shown)
{
    const CaptureEvent& event = m_timeline.add(shown);
    if (const bool isPicture = shown->bytes() > sizeof(double); !m_firstOfRun || (isPicture && !m_isFirstOfRunPicture))
        std::tie(m_firstOfRun, m_isFirstOfRunPicture) = std::pair(shown->resource, isPicture);
    if (shown->breakpoint != BreakpointId::None) {
        m_breakpoints.push_back(shown);
        pauseAt(std::nullopt);
    }
    if (event.snapshots.front().nans == 0 || event.snapshots.front().nansBefore > 0)
        return;
    if (m_firstNan.empty())
        m_firstNan = withVersionBefore(event.number);
    if (m_pausesAtNan && !m_pausedAt && m_breakpoints.empty()) {
        pauseAt(event.number);
        Q_EMIT pausedAtNan();
    }
}

void LiveRun::take(const LiveProgram& program)
{
    const auto known = std::ranges::find(m_programs, program.id, &LiveProgram::id);
    if (!program.whyRefused.empty())
        Q_EMIT warned(fmt::format("{} was disconnected. {}", program.text(), program.whyRefused));
    if (known != m_programs.end()) {
        *known = program;
    } else if (program.isConnected) {
        // A program that is run again starts afresh. One that joins others, or the next epoch's data loader, does not.
        if (std::ranges::none_of(
                m_programs, [&](const LiveProgram& each) { return each.isConnected || each.run == program.run; })) {
            m_firstNan.clear();
            m_firstOfRun.reset();
            pauseAt(std::nullopt);
        }
        std::erase_if(m_programs, std::not_fn(&LiveProgram::isConnected));
        m_programs.push_back(program);
    }
}

void LiveRun::take(const BreakpointEnded& ended)
{
    const auto found = std::ranges::find(m_breakpoints, ended.id, &Shown::breakpoint);
    const ShownPtr breakpoint = std::move(*found);
    m_breakpoints.erase(found);
    const auto answered = m_answers.extract(ended.id);
    const bool isEdited = answered && ended.whyUnanswered.empty();
    if (isEdited)
        m_timeline.add(answered.mapped());
    Q_EMIT breakpointEnded(breakpoint, isEdited);
    if (!ended.whyUnanswered.empty())
        Q_EMIT warned(fmt::format("{} Its {} stays as it was.", ended.whyUnanswered, breakpoint->title));
}

void LiveRun::answer(BreakpointId breakpoint, ArrayId array, const ReplyTo<void>& reply)
{
    const auto found = std::ranges::find(m_breakpoints, breakpoint, &Shown::breakpoint);
    if (found == m_breakpoints.end() || array == ArrayId::None) {
        m_thread->listener.answer(breakpoint, std::nullopt);
        return reply({});
    }
    const auto edited = std::make_shared<Shown>(**found);
    const auto read = [edited](JobContext& context) -> Result<void> {
        *edited =
            TB_TRY(attempting("continue", editedShown(*edited, context.texture(), context.device, context.progress)));
        return {};
    };
    const JobTarget target{{array}};
    m_parts.jobs.post(m_parts.workerOf(target), "Writing back " + edited->title, m_parts.withContext(target, read),
                      [=, this](const Result<void>& outcome) {
                          if (outcome && std::ranges::count(m_breakpoints, breakpoint, &Shown::breakpoint) > 0) {
                              m_answers[breakpoint] = edited;
                              m_thread->listener.answer(breakpoint, edited->elements);
                          }
                          reply(outcome);
                      });
}

} // namespace tb
