#pragma once

// What a listener tells of the programs that reach it. All of it is plain values.

#include "capture/Shown.h"

#include <variant>

namespace tb {

/// A process that is connected, or has been. It is told when it begins, when it ends, and when it has dropped frames.
struct LiveProgram {
    size_t id = 0;
    int process = 0;
    std::string command; ///< "train.py".
    std::string label;   ///< "rank 1". May be empty.
    size_t run = 0;      ///< The same for a program and the children that it starts.
    size_t droppedFrames = 0;
    bool isConnected = true;
    std::string whyRefused; ///< Sentences, where the listener has ended the connection.

    /// "train.py (rank 1, process 4711)".
    std::string text() const
    {
        return fmt::format("{} ({}{}process {})", command.empty() ? "A program" : command, label,
                           label.empty() ? "" : ", ", process);
    }
};

/// The program no longer waits there.
struct BreakpointEnded {
    BreakpointId id;
    std::string whyUnanswered; ///< Sentences. Empty where it has got the user's answer.
};

using LiveEvent = std::variant<ShownPtr, LiveProgram, BreakpointEnded>;

} // namespace tb
