#pragma once

#include <cstdint>
#include <span>

namespace tb {

/// Returns the bytes written, or 0 where the input is damaged or gives too many.
inline size_t expandLzf(std::span<const std::uint8_t> input, std::span<std::uint8_t> output)
{
    size_t written = 0;
    for (size_t at = 0; at < input.size();) {
        const size_t control = input[at++];
        // Either up to 32 literal bytes follow, or the place of earlier ones to repeat.
        const bool isLiteral = control < 32;
        const bool isLong = control >> 5 == 7;
        const size_t following = isLiteral ? control + 1 : 1 + static_cast<size_t>(isLong);
        if (following > input.size() - at)
            return 0;
        const size_t length = isLiteral ? following : (control >> 5) + (isLong ? input[at] : 0) + 2;
        const size_t distance = isLiteral ? 0 : ((control & 31) << 8) + input[at + following - 1] + 1;
        if (length > output.size() - written || distance > written)
            return 0;
        for (size_t index = 0; index < length; ++index, ++written)
            output[written] = isLiteral ? input[at + index] : output[written - distance];
        at += following;
    }
    return written;
}

} // namespace tb
