#pragma once

#include "device/Backend.h"
#include "io/InputFile.h"
#include "live/LiveEvents.h"

namespace tb {

/// Takes what running programs show. One thread serves it, and any thread may wake or answer it.
class Listener {
public:
    /// A program that shows more than `mostNames` different names is dropped.
    Listener(Backends backends, size_t mostNames);
    ~Listener();

    /// False while another process has that socket.
    Result<bool> listenAt(const Path& socket);
    /// Waits until there is something to do, but at most `seconds`, and does a share of it. Unless it `takesFrames`,
    /// they stay in their slots, and the programs drop or wait.
    std::vector<LiveEvent> serve(double seconds, bool takesFrames = true);
    /// Gives up the socket, and tells the programs to send no more. serve() still takes what they have sent.
    void hangUp();
    /// True where the last serve() left frames that are ready, or where a program is left after hangUp().
    bool hasMore() const;

    void wake();
    /// Lets a program go on from a breakpoint, with these elements written back. A BreakpointEnded follows.
    void answer(BreakpointId breakpoint, std::optional<Tensor> edited);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace tb
