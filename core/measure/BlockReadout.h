#pragma once

#include "model/Format.h"

#include <optional>

namespace tb {

/// How a BC block encodes one of its texels. A field that the block's mode lacks is empty.
struct BlockReadout {
    Format format;
    /// "4-color", "3-color", "8-value" or "6-value"; BC6H's "1" to "14" and BC7's "0" to "7"; or "reserved".
    std::string mode;
    std::string secondMode; ///< Of BC3's alpha, or BC5's green.
    std::optional<int> partition;
    std::optional<int> subset; ///< The texel's.
    std::optional<int> rotation;
    std::optional<int> indexSelection;
    /// Of the texel's subset, for the channels that have any, after BC7's rotation: 8-bit codes, or BC6H's values.
    /// Empty for a reserved mode.
    std::vector<std::vector<double>> endpoints;

    /// "BC7 mode 1, partition 13. Endpoints of subset 1:".
    std::string heading() const;
    /// "84 50 46 to 90 55 50".
    std::string endpointsText() const;
};

/// `x` and `y` are the texel's place in its image. `format` is block-compressed.
BlockReadout readBlock(Format format, const texel::Bits& block, int x, int y);

} // namespace tb
