#pragma once

#include "base/Progress.h"
#include "model/Layout.h"

#include <optional>

namespace tb {

class Device;
struct Texture;

struct FirstDifference {
    size_t level = 0;
    texel::Int3 place{};
    std::string found;    ///< The texel in the array, as text.
    std::string expected; ///< The texel in the source.
};

struct Verification {
    size_t bytes = 0;
    double readBackSeconds = 0;
    size_t differingElements = 0; ///< Texels, or blocks.
    std::optional<FirstDifference> first;

    /// One or two sentences for the user.
    std::string describe(const Descriptor& descriptor) const;
};

/// Reads every level of the array back and compares it, bit for bit, with `expected`, made on `reference`. With the
/// CPU device as the reference, nothing that the GPU computed or stored is taken on trust.
Result<Verification> verifyAgainstSource(const Texture& texture, Device& device, const Texture& expected,
                                         Device& reference, Progress& progress);

} // namespace tb
