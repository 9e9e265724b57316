#pragma once

#include "capture/Capture.h"
#include "capture/KernelSignature.h"

namespace tb {

constexpr const char* kLookOfValues = "the look of its values";

/// What a program has done with a buffer that says something about its type or its shape.
struct BufferEvidence {
    /// In bytes, from a pitched allocation, a copy or a texture.
    struct Rows {
        size_t offset, width, height, depth, pitch, imagePitch;
        std::string from; ///< Completes "the shape from".
    };
    /// Bytes that may be the whole tensor, of which up to `slack` at the end may be unused.
    struct Run {
        size_t offset = 0;
        size_t bytes = 0;
        size_t slack = 0;

        bool operator==(const Run&) const = default;
    };
    struct Launch {
        std::string kernel;           ///< Its short name.
        std::vector<size_t> integers; ///< The arguments above 1 in their order, also from within structures.
        std::array<size_t, 3> grid{}, block{};

        bool operator==(const Launch&) const = default;
    };

    std::optional<ValueType> type;
    std::string typeFrom;
    size_t elementBytes = 0; ///< Where that is known without the type.
    std::vector<Rows> rows;
    std::vector<Run> runs;
    std::optional<std::pair<Index, std::string>> shape; ///< That a framework passed with the pointer, and to what.
    std::vector<Launch> launches;
    std::vector<size_t> companions; ///< The resources that it shared a launch or a copy with.
    size_t writtenBytes = 0;        ///< In a pool: how far launches have changed it.
};

/// Gives each buffer of the capture its guesses. The evidence is in the order of the buffers, which are the capture's
/// last resources. It reads a little of their snapshots.
void guessLayouts(Capture& capture, const std::vector<BufferEvidence>& evidence);

} // namespace tb
