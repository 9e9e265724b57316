#include "model/TexelText.h"

#include "base/NumberText.h"
#include "base/Text.h"
#include "model/ValueRules.h"

#include <fmt/format.h>

namespace tb {
namespace {

std::string valueRangeText(Format format)
{
    const Encoding encoding = format.encoding();
    if (texel::isNormalized(encoding))
        return texel::hasNegativeCodes(encoding) ? "values from -1 to 1" : "values from 0 to 1";
    const texel::Conversion range = makeConversion(Format(Encoding::F32, 4), format, {});
    if (texel::isFloat(encoding))
        return fmt::format("values up to ±{:g}, inf and nan", range.highest[0]);
    return fmt::format("whole numbers from {:.0f} to {:.0f}", range.lowest[0], range.highest[0]);
}

} // namespace

std::vector<std::string> numberTexts(Format format, const texel::Bits& bits)
{
    const Encoding encoding = format.encoding();
    const texel::Double4 values = texel::codesToValues(encoding, texel::unpack<double>(encoding, bits));
    std::vector<std::string> texts;
    for (int c = 0; c < format.channels(); ++c) {
        const int decimals = texel::isInteger(encoding)
                                 ? 0
                                 : std::max(static_cast<int>(std::log10(texel::fullScaleCode(encoding, c))) + 1, 3);
        if (std::isnan(values[c]))
            texts.emplace_back("nan");
        else if (encoding == Encoding::F32)
            texts.push_back(fmt::format("{}", static_cast<float>(values[c])));
        else if (encoding == Encoding::F16)
            texts.push_back(fmt::format("{:.5g}", values[c]));
        else
            texts.push_back(fmt::format("{:.{}f}", values[c], decimals));
    }
    return texts;
}

std::vector<std::string> channelTexts(Format format, const texel::Bits& bits)
{
    std::vector<std::string> texts = numberTexts(format, bits);
    for (int c = 0; c < format.channels() && texel::isNormalized(format.encoding()); ++c)
        texts[c] += fmt::format(" ({:.0f})", texel::unpack<double>(format.encoding(), bits)[c]);
    return texts;
}

std::string bitsText(Format format, const texel::Bits& bits)
{
    const size_t bytes = format.plane(0).bytes;
    const bool perChannel = format.isPlain() && format.encoding() != Encoding::Unorm1010102;
    const size_t fieldBytes = perChannel ? bytes / static_cast<size_t>(format.channels()) : std::min<size_t>(bytes, 4);
    std::vector<std::string> fields;
    for (size_t offset = 0; offset < bytes; offset += fieldBytes) {
        const std::uint64_t word = bits[static_cast<int>(offset / 4)] >> (offset % 4 * 8);
        fields.push_back(fmt::format("0x{:0{}x}", word & ((1ULL << (fieldBytes * 8)) - 1), fieldBytes * 2));
    }
    return join(fields, " ");
}

Result<std::vector<double>> parseChannelNumbers(Format format, std::string_view text)
{
    std::vector<double> numbers;
    const auto channels = static_cast<size_t>(format.channels());
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, channels));
    for (const std::string& word : words) {
        const auto number = parseReal(word);
        if (!number)
            return fail(ErrorKind::BadArgument, "\"{}\" is not a number.", word);
        numbers.push_back(*number);
    }
    if (numbers.size() != 1 && numbers.size() != channels) {
        return fail(ErrorKind::BadArgument, "{} has {}; you gave {}.", format.name(), counted(channels, "channel"),
                    counted(numbers.size(), "value"));
    }
    return numbers;
}

Result<texel::Bits> parseTexel(Format format, std::string_view text)
{
    const std::vector<double> numbers = TB_TRY(parseChannelNumbers(format, text));
    const auto channels = static_cast<size_t>(format.channels());
    texel::Double4 values{};
    bool fractional = false;
    for (size_t c = 0; c < channels; ++c) {
        const double value = numbers[c % numbers.size()];
        values[static_cast<int>(c)] = value;
        fractional = fractional || value != std::floor(value);
    }
    std::uint32_t clamped = 0;
    const texel::Bits bits = packValues(format, values, clamped);
    if (clamped > 0 || (fractional && texel::isInteger(format.encoding())))
        return fail(ErrorKind::BadArgument, "{} holds {}; you gave {}.", format.name(), valueRangeText(format), text);
    return bits;
}

} // namespace tb
