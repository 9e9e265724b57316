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
    std::string expected; ///< The texel in the replay.
};

struct Verification {
    size_t bytes = 0;
    double readBackSeconds = 0;
    size_t differingElements = 0; ///< Texels, or blocks.
    std::optional<FirstDifference> first;
    /// Sentences, where only checksums show a difference. Nothing else is then filled in.
    std::string altered;
    std::vector<std::string> replayed; ///< The names of the steps, in order.
    std::vector<std::string> given;    ///< What could not be replayed, each with the cause.
    bool startsFromSave = false;       ///< The first of `replayed` loads a file that the array was saved to.

    bool isMatch() const { return !first && altered.empty(); }
    /// A few sentences for the user.
    std::string describe(const Descriptor& descriptor) const;
};

/// True where the packed bytes of both mean the same texels. Flags and pitches may differ.
bool holdSameTexels(const Descriptor& first, const Descriptor& second);

/// Reads every level of the array back and compares it, bit for bit, with `expected`, made on `reference`. With the
/// CPU device as the reference, nothing that the GPU computed or stored is taken on trust.
Result<Verification> compareWithReplay(const Texture& texture, Device& device, const Texture& expected,
                                       Device& reference, Progress& progress);

} // namespace tb
