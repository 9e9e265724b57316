#pragma once

// What the engine and the clients in app/clients agree on. docs/live-protocol.md describes it. A program can write to
// its board and its slots at any time, so nothing there is trusted, and each word is read once.

#include "capture/Shown.h"
#include "texel/Strided.h"

#include <atomic>

namespace tb::live {

constexpr size_t kProtocolVersion = 1;
constexpr size_t kMostSlots = 512;
constexpr size_t kMostFrames = 1024;
constexpr size_t kDescriptionBytes = 2048;

using Word = std::atomic<std::uint32_t>;

/// One call of the program. Each word takes the call's number when that step is done.
struct FrameState {
    Word claimed; ///< The program has begun it. 0 where it has taken it back.
    Word filled;  ///< The slot has its bytes.
    Word taken;   ///< The engine no longer needs the slot.
    Word edited;  ///< The engine has written the user's changes there.
};

/// The shared memory through which a program hands over its frames.
struct Board {
    Word heard;    ///< The rings that the engine has read.
    Word received; ///< The frames that it got whole.
    Word settled;  ///< Goes up with each frame that it marks as taken.
    Word calls;    ///< Those of the program, whether they got a frame or not.
    /// A time on the monotonic clock, in milliseconds, until which the engine looks without being rung.
    Word attentiveUntil;
    alignas(256) std::array<Word, kMostSlots> started; ///< For each slot, the call whose copy into it began last.
    alignas(4096) std::array<FrameState, kMostFrames> frames;
    std::array<std::byte, 44 * kKiB> unused; ///< Clients pin the first 64 KiB.
    std::array<std::array<char, kDescriptionBytes>, kMostFrames> descriptions;
};
static_assert(offsetof(Board, descriptions) == 64 * kKiB);

struct FrameDescription {
    bool isBreakpoint = false;
    bool isAwaited = false; ///< The program waits for it, or would rather wait than drop a frame.
    size_t slot = 0;
    size_t slotSerial = 0;  ///< Tells the slot from earlier ones with its index.
    Shown shown;            ///< With its name, time, step, summary, settings and array.
    TensorInfo info;        ///< For an array, its bytes.
    bool isSwapped = false; ///< The numbers have the other byte order.
    texel::Strided layout;
    size_t endOffset = 0; ///< Of the last byte that an element has in the slot.
};

/// The words of a message or a description. Each ends with a zero byte, and what follows the last is left out.
std::vector<std::string_view> wordsOf(std::string_view text, size_t most);
/// Fails for one that no client writes, and where an element would lie before the slot.
Result<FrameDescription> parseDescription(std::string_view text);

} // namespace tb::live
