#pragma once

#include "model/Tags.h"
#include "texel/Conversion.h"

#include <optional>

namespace tb {

struct ConversionOptions {
    /// Treat integer formats as their normalized twins: the type's maximum stands for 1.
    bool normalize = false;
    texel::Transfer transfer = texel::Transfer::Keep;
    /// Replaces the default, under which gray spreads over RGB, a missing alpha is opaque and other channels are 0.
    std::optional<texel::ChannelMap> channels;
};

/// The conversion between two plain formats. Normalized and integer formats exchange their stored codes; everything
/// else keeps its value. `tags` describe the source.
texel::Conversion makeConversion(Format from, Format to, const Tags& tags, const ConversionOptions& options = {});

/// True where a conversion changes no bit, as from unorm8x4 to u8x4 or from bc7 to bc7-srgb.
bool storesSameBits(Format from, Format to);

/// The tags of an array after a change of format.
Tags convertedTags(Tags tags, Format from, Format to);

/// The bits of the texel whose fetched value is nearest to `values`. The format must be plain.
texel::Bits packValues(Format format, const texel::Double4& values, std::uint32_t& clamped);

} // namespace tb
