#pragma once

#include "base/Error.h"
#include "model/Format.h"

namespace tb {

/// The value of each channel of a plain texel, with enough digits to tell it from its neighbours. A normalized channel
/// gives its code too: "0.502 (128)".
std::vector<std::string> channelTexts(Format format, const texel::Bits& bits);

/// The same without the codes: parseTexel() reads these back to the same values.
std::vector<std::string> numberTexts(Format format, const texel::Bits& bits);

/// The stored bits in hexadecimal, one number per channel: "0x3c00 0x0000". Packed texels and blocks give their words.
std::string bitsText(Format format, const texel::Bits& bits);

/// One number, or as many as the format has channels, separated by commas or spaces.
Result<std::vector<double>> parseChannelNumbers(Format format, std::string_view text);

/// One value for all channels or one for each, separated by commas or spaces, for a plain format. Refuses what the
/// format cannot hold. Normalized formats take 0..1 or -1..1.
Result<texel::Bits> parseTexel(Format format, std::string_view text);

} // namespace tb
