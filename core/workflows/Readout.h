#pragma once

#include "document/Texture.h"

namespace tb {

/// One texel as text.
struct TexelReadout {
    std::string place;               ///< "x 3, y 4, face +X, direction (0.7, 0.1, -0.7), mip 2".
    std::string channels;            ///< A letter for each channel.
    std::vector<std::string> values; ///< One for each channel.
    std::string bits;                ///< As stored: of the texel, of its block, or its Y, U and V codes.

    /// "R 1  G 0.5".
    std::string labelledValues() const;
};

/// "R", "RG", "YA" or "RGBA".
std::string channelLetters(Format format, const Tags& tags);

/// Reads one texel with a region copy, so the answer is exact. The copy is not logged.
Result<TexelReadout> readTexel(const Texture& texture, size_t level, texel::Int3 place, Device& device);

} // namespace tb
