#pragma once

#include "document/Texture.h"

namespace tb {

/// One texel as text.
struct TexelReadout {
    std::vector<std::string> values; ///< One for each channel.
    std::string bits;                ///< As stored.
};

/// Reads one texel with a region copy, so the answer is exact. The copy is not logged.
Result<TexelReadout> readTexel(const Texture& texture, size_t level, texel::Int3 place, Device& device);

} // namespace tb
