#pragma once

#include "io/BufferLayout.h"
#include "io/InputFile.h"

namespace tb {

struct LayoutGuess {
    BufferLayout layout;
    std::string typeFrom; ///< Completes "the type from", as does the next for the shape.
    std::string shapeFrom;
    int score = 0; ///< Near 100 where the program has said so, and below 50 where little speaks for it.
};

/// A plain allocation or, in a framework's pool, the range from one pointer on.
struct CapturedBuffer {
    std::string kind; ///< "plain", "pitched", "3d", "managed", "stream-ordered", "mapped" or "found".
    std::uint64_t address = 0;
    size_t bytes = 0;
    bool isInPool = false;
    bool hasDeclaredType = false;     ///< By a kernel or a texture.
    std::string key;                  ///< What tells the same buffer in another run of the program.
    std::vector<LayoutGuess> guesses; ///< The likeliest first. There is at least one.
    std::optional<BufferLayout> chosen;

    const BufferLayout& layout() const { return chosen ? *chosen : guesses.front().layout; }
    /// "a guess: the type from ..., and the shape from ...", or "as you chose".
    std::string originText() const;
};

/// What a snapshot of a buffer has besides its view.
struct BufferBytes {
    Path file; ///< A NumPy file of one axis of bytes.
    size_t count = 0;
    std::array<size_t, 4> nans{}; ///< Among the written elements, if they are f16, bf16, f32 or f64.
    std::array<size_t, 4> infinities{};
    size_t zerosAtEnd = 0; ///< The bytes there that a kernel has left alone, or has written with zeros again.
    BufferLayout layout;   ///< The buffer's, or one axis of its type where these bytes are too few for that.
};

/// "f32 (480, 640)", and then whatever else parseLayout() needs to give it back.
std::string layoutText(const BufferLayout& layout);
/// Takes a type, a shape, and any of axes=, pitch=, image-pitch= and offset=. The shape is a list with the slowest axis
/// first, of which one may be -1 for the rest, or a size such as 640x480. Fails unless it fits in `bytes`.
Result<BufferLayout> parseBufferLayout(std::string_view text, size_t bytes);

} // namespace tb
