#pragma once

#include "base/ContentionGauge.h"
#include "base/Stopwatch.h"
#include "device/Backend.h"
#include "live/ResourceNames.h"
#include "live/Slot.h"
#include "live/Socket.h"

namespace tb::live {

/// What the connections of one listener share.
struct ListenerState {
    Backends backends;
    size_t mostNames = 0; ///< Of one program.
    std::map<std::string, std::unique_ptr<SharedGpu>, std::less<>> gpus;
    ResourceNames names;
    std::vector<LiveEvent> events;
    std::uint64_t lastBreakpoint = 0;
};

/// The engine's side of one program. An error from any function is a reason to drop it.
class Connection {
public:
    Connection(Peer peer, size_t id, ListenerState& listenerState);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    int socket() const { return m_socket.get(); }
    size_t id() const { return m_program.id; }
    /// False once the program has gone. Its frames can still be taken.
    bool isOpen() const { return m_isOpen; }

    Result<void> readMessages();
    /// A batch of them, so that other programs get their turn.
    Result<void> takeFrames();
    /// As of the last takeFrames().
    bool hasFramesLeft() const { return m_hasFramesLeft; }
    /// True while it has to be asked again within a millisecond or so: a copy is under way, which wakes nobody when it
    /// ends, or the program is busy showing, and is spared the system calls.
    bool isAttentive() const { return m_isAttentive; }

    /// Lets the program go on, if it waits there. `edited` has the type and shape that it sent.
    void answer(BreakpointId id, const std::optional<Tensor>& edited);
    /// Tells of its end. `why` is empty where the program has ended the connection.
    void end(const std::string& why);

private:
    struct Frame {
        size_t index = 0;
        std::uint32_t call = 0;
        FrameDescription description;
        std::optional<SharedGpu::Packed> begun;
    };

    Board& board() const { return *reinterpret_cast<Board*>(m_board.data()); }
    Result<void> take(const Message& message);
    Result<void> greet(const std::vector<std::string_view>& words, int descriptor);
    Result<void> addSlot(const std::vector<std::string_view>& words, int descriptor);
    Result<void> import(std::string_view uuid, int descriptor, Slot& slot);
    /// The calls and indexes of the frames that are filled, oldest first.
    std::vector<std::pair<std::uint32_t, size_t>> filledFrames();
    Result<std::vector<Frame>> nextBatch();
    bool mayWaitForMore(const std::vector<Frame>& batch) const;
    void takeFrame(Frame& frame);
    void settle(size_t index, std::uint32_t call);
    void noteCounts(std::uint32_t calls, size_t pending, size_t filled);
    void endAbandonedBreakpoints();

    OwnedDescriptor m_socket;
    ListenerState& m_listenerState;
    LiveProgram m_program;
    HostBuffer m_board;
    std::map<size_t, Slot> m_slots;
    std::map<BreakpointId, Frame> m_breakpoints;
    size_t m_names = 0;
    size_t m_messages = 0;     ///< Since the program's last call.
    std::uint32_t m_calls = 0; ///< As it counts them.
    std::uint32_t m_received = 0;
    std::uint32_t m_lastCall = 0; ///< That of the frame taken last.
    bool m_isOpen = true;
    bool m_hasFramesLeft = false;
    bool m_isAttentive = false;
    std::optional<Stopwatch> m_sinceCall;
    Stopwatch m_sinceBatch;
    ContentionGauge m_gauge;
};

} // namespace tb::live
