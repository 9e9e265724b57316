#pragma once

#include "device/Backend.h"
#include "live/ResourceNames.h"
#include "live/Slot.h"
#include "live/Socket.h"

namespace tb::live {

/// What the connections of one listener share.
struct Reception {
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
    Connection(Peer peer, size_t id, Reception& reception);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    int socket() const { return m_socket.get(); }
    size_t id() const { return m_program.id; }
    /// False once the program has gone. Its frames can still be taken.
    bool isOpen() const { return m_isOpen; }

    Result<void> readMessages();
    /// Some milliseconds' worth, so that other programs get their turn.
    Result<void> takeFrames();
    /// As of the last takeFrames().
    bool hasFramesLeft() const { return m_hasFramesLeft; }
    bool awaitsCopies() const { return m_awaitsCopies; }

    /// Lets the program go on, if it waits there. `edited` has the type and shape that it sent.
    void answer(BreakpointId id, const std::optional<Tensor>& edited);
    /// Tells of its end. `why` is empty where the program has ended the connection.
    void end(const std::string& why);

private:
    struct Breakpoint {
        size_t frame = 0;
        std::uint32_t call = 0;
        FrameDescription description;
    };

    Board& board() const { return *reinterpret_cast<Board*>(m_board.data()); }
    Result<void> take(const Message& message);
    Result<void> greet(const std::vector<std::string_view>& words, int descriptor);
    Result<void> addSlot(const std::vector<std::string_view>& words, int descriptor);
    Result<void> import(std::string_view uuid, int descriptor, Slot& slot);
    Result<void> takeFrame(size_t index, std::uint32_t call, const FrameDescription& frame);
    void settle(size_t index, std::uint32_t call);
    void endAbandonedBreakpoints();

    OwnedDescriptor m_socket;
    Reception& m_reception;
    LiveProgram m_program;
    HostBuffer m_board;
    std::map<size_t, Slot> m_slots;
    std::map<BreakpointId, Breakpoint> m_breakpoints;
    size_t m_names = 0;
    size_t m_messages = 0;   ///< Since the program's last call.
    std::uint32_t m_calls = 0; ///< As it counts them.
    std::uint32_t m_received = 0;
    bool m_isOpen = true;
    bool m_hasFramesLeft = false;
    bool m_awaitsCopies = false;
};

} // namespace tb::live
