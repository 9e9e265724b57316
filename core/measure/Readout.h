#pragma once

#include "measure/BlockReadout.h"
#include "model/Layout.h"
#include "model/Tags.h"

namespace tb {

class Device;
struct Texture;

/// One texel as text.
struct TexelReadout {
    std::string place;                 ///< "x 3, y 4, face +X, direction (0.7, 0.1, -0.7), mip 2".
    std::string channels;              ///< A letter for each channel.
    std::vector<std::string> values;   ///< One for each channel.
    std::string bits;                  ///< As stored: of the texel, of its block, or its Y, U and V codes.
    std::string exact;                 ///< The values as parseTexel() takes them.
    bool isComplex = false;            ///< The two values are the parts of one.
    std::optional<BlockReadout> block; ///< Of a block-compressed texel.

    /// "R 1  G 0.5".
    std::string labelledValues() const;
};

/// "R", "RG", "YA" or "RGBA".
std::string channelLetters(Format format, const Tags& tags);

/// The texels of a region on the host, as the bits of the array's decoded format.
struct TexelPatch {
    Region region;
    Format format;
    std::vector<texel::Bits> texels; ///< In memory order.
    std::vector<std::string> exact;  ///< Likewise, after addExactTexts(). Empty where the texels say it all.

    /// `place` is within the region, and counted in the level.
    const texel::Bits& at(texel::Int3 place) const;
    /// The values, separated by commas.
    std::string textAt(texel::Int3 place) const;
};

/// For a few thousand texels. The copy is not logged.
Result<TexelPatch> readTexels(const Texture& texture, const Region& region, Device& device);

/// The same for some places within a region. All of that is copied, but only those are decoded.
Result<std::vector<texel::Bits>> readTexelsAt(const Texture& texture, const Region& region,
                                              std::span<const texel::Int3> places, Device& device);

/// Adds the values of a tensor whose type is not the array's.
Result<void> addExactTexts(const Texture& texture, TexelPatch& patch);

/// "x 3, y 4, face +X, mip 2".
std::string placeText(const Descriptor& descriptor, size_t level, texel::Int3 place);

/// Reads one texel with a region copy, so the answer is exact. The copy is not logged.
Result<TexelReadout> readTexel(const Texture& texture, size_t level, texel::Int3 place, Device& device);

} // namespace tb
