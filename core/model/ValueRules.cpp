#include "model/ValueRules.h"

#include <limits>

namespace tb {
namespace {

using texel::kChannelOpaque;
using texel::kChannelZero;

texel::ChannelMap defaultChannelMap(int from, int to, bool grayAlpha)
{
    if (from == 1)
        return to == 4 ? texel::ChannelMap{{0, 0, 0, kChannelOpaque}} : texel::ChannelMap{{0, kChannelOpaque, 0, 0}};
    if (from == 2 && to == 4)
        return grayAlpha ? texel::ChannelMap{{0, 0, 0, 1}} : texel::ChannelMap{{0, 1, kChannelZero, kChannelOpaque}};
    return {{0, 1, 2, 3}};
}

double highestCode(Encoding encoding, int channel)
{
    if (encoding == Encoding::F16)
        return texel::kLargestHalf;
    return encoding == Encoding::F32 ? std::numeric_limits<float>::max() : texel::fullScaleCode(encoding, channel);
}

double lowestCode(Encoding encoding, bool byValue)
{
    if (texel::isFloat(encoding))
        return -highestCode(encoding, 0);
    // A signed normalized type has two codes for -1; a value is written as the symmetric one.
    return texel::hasNegativeCodes(encoding) ? -highestCode(encoding, 0) - (byValue ? 0 : 1) : 0;
}

/// The integer encoding whose codes a normalized one stores.
Encoding integerTwin(Encoding encoding)
{
    switch (encoding) {
    case Encoding::Unorm8: return Encoding::U8;
    case Encoding::Unorm16: return Encoding::U16;
    case Encoding::Snorm8: return Encoding::I8;
    case Encoding::Snorm16: return Encoding::I16;
    default: return encoding;
    }
}

} // namespace

bool storesSameBits(Format from, Format to)
{
    if (from.isYuv() || to.isYuv())
        return from == to;
    return integerTwin(from.encoding()) == integerTwin(to.encoding()) && from.channels() == to.channels();
}

texel::Conversion makeConversion(Format from, Format to, const Tags& tags, const ConversionOptions& options)
{
    const Encoding source = from.encoding();
    const Encoding target = to.encoding();
    const bool anyInteger = texel::isInteger(source) || texel::isInteger(target);
    // The channels of unorm1010102 differ in width, so they change places by value.
    const bool mixesWidths = source == Encoding::Unorm1010102 && options.channels;
    const bool keepsCodes = options.transfer == texel::Transfer::Keep && !mixesWidths &&
                            (integerTwin(source) == integerTwin(target) || (anyInteger && !options.normalize));

    texel::Conversion conversion{};
    conversion.target = target;
    conversion.keepsBits = storesSameBits(from, to) && keepsCodes && !options.channels;
    conversion.transfer = options.transfer;
    conversion.colorChannels = convertedTags(tags, from, to).colorChannels(to);
    conversion.channels = options.channels.value_or(defaultChannelMap(from.channels(), to.channels(), tags.grayAlpha));
    conversion.lowestSourceCode = !keepsCodes && texel::hasNegativeCodes(source)
                                      ? lowestCode(source, true)
                                      : -std::numeric_limits<double>::infinity();
    for (int c = 0; c < 4; ++c) {
        if (c >= to.channels())
            conversion.channels[c] = kChannelZero;
        conversion.toUnit[c] = keepsCodes ? 1 : 1 / texel::fullScaleCode(source, conversion.channels[c]);
        conversion.fromUnit[c] = keepsCodes ? 1 : texel::fullScaleCode(target, c);
        conversion.lowest[c] = lowestCode(target, !keepsCodes);
        conversion.highest[c] = highestCode(target, c);
    }
    const auto fitsFloats = [](Encoding e) {
        return e != Encoding::U32 && e != Encoding::I32 && e != Encoding::Unorm1010102;
    };
    conversion.inFloats = from.channels() == to.channels() && !options.channels &&
                          options.transfer == texel::Transfer::Keep && conversion.fromUnit[0] == 1 &&
                          fitsFloats(source) && fitsFloats(target);
    conversion.divisor = keepsCodes ? 1 : static_cast<float>(texel::fullScaleCode(source, 0));
    conversion.reciprocal = 1 / conversion.divisor;
    conversion.lowestSourceFloat = static_cast<float>(conversion.lowestSourceCode);
    conversion.lowestFloat = static_cast<float>(conversion.lowest[0]);
    conversion.highestFloat = static_cast<float>(conversion.highest[0]);
    return conversion;
}

Tags convertedTags(Tags tags, Format from, Format to)
{
    const int before = from.decoded().channels();
    tags.grayAlpha = to.decoded().channels() == 2 && (before == 1 || (before == 2 && tags.grayAlpha));
    if (to.row().srgb)
        tags.colorSpace = ColorSpace::Srgb;
    return tags;
}

texel::Bits packValues(Format format, const texel::Double4& values, std::uint32_t& clamped)
{
    return makeConversion(Format(Encoding::F32, 4), format, {})(values, clamped);
}

} // namespace tb
