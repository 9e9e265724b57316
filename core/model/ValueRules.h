#pragma once

// The value rules of docs/arrays.md. Loading, pasting, filters, changes of format, comparing and saving all go through
// makeConversion().

#include "base/Text.h"
#include "model/Tags.h"
#include "texel/Conversion.h"
#include "texel/Light.h"

#include <optional>

namespace tb {

/// Values from `low` to `high`, as a fetch gives them, are spread over the range of the target's type.
struct Stretch {
    double low = 0;
    double high = 1;
};

struct ConversionOptions {
    /// Treat integer formats as their normalized twins: the type's maximum stands for 1.
    bool normalize = false;
    /// Take the values as plain numbers, whatever the tags say.
    bool keepValues = false;
    /// Replaces the default, under which gray spreads over RGB, a missing alpha is opaque and other channels are 0.
    std::optional<texel::ChannelMap> channels;
    std::optional<Stretch> stretch;
    /// The codes of this color are known to fit the narrower integers of the target, so they stay.
    bool codesFit = false;
    /// RGB color goes into gray as its luminance, rather than as its first channels.
    bool mixesGray = false;
};

/// The conversion between two plain formats that gives values of one meaning another. Color keeps its look and normals
/// their direction. All else keeps its numbers: between normalized and integer formats, those are the codes.
texel::Conversion makeConversion(Format from, const Tags& fromTags, Format to, const Tags& toTags,
                                 const ConversionOptions& options = {});
/// The same for plain numbers.
texel::Conversion makeConversion(Format from, Format to, const ConversionOptions& options = {});

/// Both are for plain encodings.
bool isUnsigned(Encoding encoding);
bool holdsCodesOf(Encoding wide, Encoding narrow);

/// True where two formats give the same bits the same codes, as unorm8x4 and u8x4 do, or bc7 and bc7-srgb.
bool storesSameBits(Format from, Format to);
/// True where a conversion between any two formats changes no bit.
bool changesNoBit(Format from, const Tags& fromTags, Format to, const Tags& toTags,
                  const ConversionOptions& options = {});

/// True for gray that is scaled to integers narrower than its own, unless its codes are found to fit as they are.
bool mayKeepCodes(Format from, const Tags& tags, Format to, const ConversionOptions& options);

/// What values are taken to be on their way into a format that implies a content: BC4 and BC5 hold data, and signed BC5
/// normals; an sRGB format holds color. Any other leaves the tags as they are.
Tags impliedTags(const Tags& tags, Format from, Format to);
/// The tags of an array after a change of format.
Tags convertedTags(Tags tags, Format from, Format to, const ConversionOptions& options = {});
/// Fails where a format has no way to hold such values.
Result<void> checkCanHold(Format format, const Tags& tags);

/// How to filter a plain format.
texel::Light lightOf(Format format, const Tags& tags);
/// False where values that were filtered under one set of tags would have come out otherwise under the other.
bool filtersAlike(const Tags& a, const Tags& b);
/// For filtering color without regard to its alpha.
Tags withSeparateAlpha(Tags tags);

/// The bits of the texel whose fetched value is nearest to `values`. The format must be plain.
texel::Bits packValues(Format format, const texel::Double4& values, std::uint32_t& clamped);

/// Says that this many values did not fit a format or type.
Note clampingNote(size_t count, std::string_view type);

} // namespace tb
