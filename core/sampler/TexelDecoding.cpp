#include "sampler/TexelDecoding.h"

#include "texel/Decode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tb {
namespace {

using Codes = texel::Vec4<std::int32_t>;

/// Measured on an H100, in units of 2^-14. Entries are up to 0.55% from the formula.
constexpr std::array<std::uint16_t, 256> kSrgbLight{
    0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,    66,    72,    78,
    85,    92,    99,    107,   115,   123,   131,   140,   150,   159,   169,   180,   190,   201,   213,   224,
    236,   250,   262,   276,   290,   304,   318,   332,   348,   364,   380,   396,   412,   430,   448,   466,
    484,   504,   524,   544,   564,   584,   604,   624,   648,   672,   692,   716,   740,   764,   788,   816,
    840,   864,   896,   920,   944,   976,   1000,  1032,  1064,  1088,  1120,  1152,  1184,  1216,  1248,  1280,
    1312,  1352,  1384,  1416,  1456,  1488,  1528,  1560,  1600,  1640,  1672,  1712,  1752,  1792,  1832,  1872,
    1920,  1952,  2000,  2048,  2080,  2128,  2176,  2224,  2272,  2320,  2368,  2416,  2464,  2512,  2560,  2608,
    2656,  2704,  2752,  2816,  2864,  2912,  2976,  3024,  3072,  3136,  3184,  3248,  3296,  3360,  3424,  3472,
    3536,  3600,  3664,  3712,  3776,  3840,  3904,  3968,  4032,  4096,  4160,  4224,  4288,  4352,  4416,  4512,
    4576,  4640,  4704,  4768,  4864,  4928,  4992,  5056,  5152,  5216,  5280,  5376,  5440,  5536,  5600,  5696,
    5760,  5824,  5920,  6016,  6080,  6176,  6240,  6336,  6400,  6496,  6592,  6688,  6752,  6848,  6944,  7008,
    7104,  7200,  7296,  7392,  7488,  7584,  7680,  7744,  7872,  7936,  8064,  8128,  8256,  8320,  8448,  8512,
    8640,  8768,  8832,  8960,  9024,  9152,  9280,  9344,  9472,  9600,  9664,  9792,  9920,  9984,  10112, 10240,
    10304, 10432, 10560, 10688, 10816, 10880, 11008, 11136, 11264, 11392, 11456, 11584, 11712, 11840, 11968, 12096,
    12224, 12352, 12480, 12608, 12736, 12864, 12992, 13120, 13248, 13376, 13504, 13632, 13760, 13888, 14016, 14144,
    14272, 14400, 14528, 14656, 14848, 14976, 15104, 15232, 15360, 15488, 15616, 15744, 16000, 16128, 16256, 16384};

/// A u32 keeps its bits.
Codes integerCodes(Encoding encoding, const texel::Bits& bits)
{
    return texel::vectorCast<std::int32_t>(texel::vectorCast<std::int64_t>(texel::unpack<double>(encoding, bits)));
}

Encoding codeEncodingOf(Format format)
{
    switch (format.encoding()) {
    case Encoding::Bc4:
    case Encoding::Bc5: return Encoding::Unorm16;
    case Encoding::Bc4Snorm:
    case Encoding::Bc5Snorm: return Encoding::Snorm16;
    default: return format.decoded().asNormalized().encoding();
    }
}

Arithmetic arithmeticOf(Encoding codes, bool integers)
{
    switch (codes) {
    // The filter knows no 32-bit integers, and takes their bits for floats.
    case Encoding::U32:
    case Encoding::I32:
    case Encoding::F32: return Arithmetic::Float;
    case Encoding::F16: return Arithmetic::Half;

    case Encoding::Snorm8: return integers ? Arithmetic::Integer : Arithmetic::Snorm8;
    case Encoding::Snorm16: return integers ? Arithmetic::Integer : Arithmetic::Snorm16;
    default: return integers ? Arithmetic::Integer : Arithmetic::Unorm16;
    }
}

/// Red and blue mix their 5-bit endpoints, and green takes 80/256 for a third.
Codes hardwareColor(std::uint32_t endpoints, std::uint32_t indices, int place, bool allowsTransparent)
{
    auto near = static_cast<int>(endpoints & 0xffffU);
    auto far = static_cast<int>(endpoints >> 16);
    const std::uint32_t index = indices >> (2 * place) & 3U;
    const bool hasMidpoint = allowsTransparent && near <= far;
    if (index < 2 || (hasMidpoint && index == 3))
        return texel::vectorCast<std::int32_t>(texel::decodeColorBlock(endpoints, indices, place, allowsTransparent));
    if (index == 3)
        std::swap(near, far);
    const auto redOrBlue = [&](int shift) {
        const int a = near >> shift & 31;
        const int b = far >> shift & 31;
        return hasMidpoint ? (a + b) * 33 / 8 : (2 * a + b) * 22 / 8;
    };
    const int green = texel::widenToByte(near >> 5 & 63, 6);
    const int span = texel::widenToByte(far >> 5 & 63, 6) - green;
    return {{redOrBlue(11), (256 * green + span * (hasMidpoint ? 128 : 80) + span / 4 + 128) >> 8, redOrBlue(0), 255}};
}

/// A single-channel block, as a code of `encoding`: Unorm8 for BC3's alpha, else Unorm16 or Snorm16.
std::int32_t hardwareChannel(const texel::Bits& block, int start, int place, Encoding encoding)
{
    const bool isSigned = encoding == Encoding::Snorm16;
    const auto endpoint = [&](int bit) {
        const int field = texel::blockField(block, bit, 8);
        return isSigned ? std::max(texel::signExtend(field, 8), -127) : field;
    };
    const auto fullScale = static_cast<int>(texel::fullScaleCode(encoding, 0));
    const auto widened = [&](int code) {
        return static_cast<int>(std::lround(code * (fullScale / (isSigned ? 127.0 : 255.0))));
    };
    const int first = endpoint(start);
    const int second = endpoint(start + 8);
    const int index = texel::blockField(block, start + 16 + 3 * place, 3);
    if (index < 2)
        return widened(index == 0 ? first : second);
    if (first <= second && index > 5)
        return index == 7 ? fullScale : widened(isSigned ? -127 : 0);

    // Steps in 256ths of the span: from the first endpoint or, where negative, back from the second.
    constexpr int kSteps[2][6] = {{48, 96, -96, -48}, {36, 72, -144, 144, -72, -36}};
    const int step = kSteps[first > second ? 1 : 0][index - 2];
    if (encoding != Encoding::Unorm8)
        return widened(step > 0 ? first : second) + (second - first) * step;
    // BC3's alpha has steps of its own, in 2048ths.
    constexpr int kAlphaSteps[2][6] = {{385, 770, 1278, 1663}, {289, 578, 892, 1156, 1470, 1759}};
    return (first * 2048 + (second - first) * kAlphaSteps[first > second ? 1 : 0][index - 2] + 1024) >> 11;
}

/// Toward zero, and finite values stay finite.
float truncatedToHalf(float value)
{
    const std::uint32_t nearest = texel::floatToHalf(value);
    return texel::halfToFloat(std::abs(texel::halfToFloat(nearest)) > std::abs(value) ? nearest - 1 : nearest);
}

double srgbFormula(double encoded)
{
    return encoded > 0.04045 ? std::pow((encoded + 0.055) / 1.055, 2.4) : encoded / 12.92;
}

/// Of the first three channels.
[[gnu::always_inline]] inline Lanes lightOf(IntLanes codes)
{
    const IntLanes light{kSrgbLight[codes[0] & 255], kSrgbLight[codes[1] & 255], kSrgbLight[codes[2] & 255], 0};
    return __builtin_convertvector(light, Lanes) * 0x1p-14F;
}

} // namespace

float hardwareSrgbToLinear(int code)
{
    return static_cast<float>(kSrgbLight[code]) * 0x1p-14F;
}

[[gnu::always_inline]] inline FilterInput TexelDecoder::fromCodes(IntLanes codes) const
{
    constexpr IntLanes kChannel{0, 1, 2, 3};
    IntLanes words = codes;
    if (!m_integers && !texel::isFloat(m_codeEncoding)) {
        Lanes values = greaterOfEach(__builtin_convertvector(codes, Lanes) / m_fullScale, Lanes{} - 1);
        if (m_srgbChannels > 0)
            values = kChannel < m_srgbChannels ? lightOf(codes) : values;
        words = texel::bitCast<IntLanes>(values);
        if (m_codeEncoding == Encoding::Unorm8)
            codes += codes << 8 & (kChannel >= m_srgbChannels);
        else if (m_codeEncoding == Encoding::Unorm1010102)
            codes = kChannel == 3 ? codes * 0x5555 : codes << 6 | codes >> 4;
    }
    if (m_addsAlpha)
        words = kChannel == 3 ? texel::bitCast<IntLanes>(Lanes{} + 1) : words;
    return {texel::bitCast<texel::Bits>(words), texel::bitCast<Codes>(codes)};
}

TexelDecoder::TexelDecoder(Format format, const Sampler& sampler)
    : m_encoding(format.encoding()), m_codeEncoding(codeEncodingOf(format)), m_channels(format.channels()),
      m_srgbChannels(srgbChannels(format, sampler)), m_integers(readsIntegers(format, sampler)),
      m_addsAlpha(!format.isPlain() && m_channels < 4 && !sampler.view),
      m_arithmetic(arithmeticOf(m_codeEncoding, m_integers))
{
    IntLanes codes{};
    for (int c = 0; c < m_channels; ++c) {
        codes[c] = borderCode(sampler.borderColor[c], c);
        if (texel::isNormalized(m_codeEncoding))
            m_fullScale[c] = static_cast<float>(texel::fullScaleCode(m_codeEncoding, c));
    }
    m_border = fromCodes(codes);
    if (m_encoding != Encoding::Unorm1010102)
        return;
    // Its border has 16 bits, of which a point fetch gives the colors' first 10.
    m_border = {fromCodes(codes >> 6).words, texel::bitCast<Codes>(codes)};
    m_border.words[3] = texel::bitCast<std::uint32_t>(static_cast<float>(codes[3]) / 65535);
}

std::int32_t TexelDecoder::borderCode(float value, int channel) const
{
    if (m_arithmetic == Arithmetic::Half)
        return texel::bitCast<std::int32_t>(truncatedToHalf(value));
    if (m_integers)
        return integerCodes(m_encoding, {{texel::bitCast<std::uint32_t>(value)}})[0];
    if (m_arithmetic == Arithmetic::Float)
        return texel::bitCast<std::int32_t>(value);
    const float unit =
        std::isnan(value) ? 0 : std::clamp(value, texel::hasNegativeCodes(m_codeEncoding) ? -1.F : 0.F, 1.F);
    if (channel < m_srgbChannels)
        return static_cast<std::int32_t>(std::lround(texel::linearToSrgb(unit) * 255));

    // The value is cut to four more bits than the code has, and a tie goes toward zero.
    const double fullScale = m_encoding == Encoding::Unorm1010102 ? 65535 : texel::fullScaleCode(m_codeEncoding, 0);
    const double steps = 16 * (fullScale + 1);
    return static_cast<std::int32_t>(
        std::copysign(std::ceil(std::floor(std::abs(unit) * steps) / steps * fullScale - 0.5), unit));
}

FilterInput TexelDecoder::decode(const texel::Bits& element, int place) const
{
    FilterInput input{};
    decode({&element, 1}, &place, false, &input);
    return input;
}

void TexelDecoder::decode(std::span<const texel::Bits> elements, const int* places, bool isForBlending,
                          FilterInput* inputs) const
{
    const auto each = [&](const auto& codesAt) {
        const auto convert = [&](const auto& inputOf) {
            for (size_t i = 0; i < elements.size(); ++i)
                inputs[i] = inputOf(texel::bitCast<IntLanes>(codesAt(i)));
        };
        const auto pair = [](auto words, IntLanes codes) {
            return FilterInput{texel::bitCast<texel::Bits>(words), texel::bitCast<Codes>(codes)};
        };
        const bool blendsBytes = isForBlending && !m_integers && m_codeEncoding == Encoding::Unorm8;
        if (blendsBytes && m_srgbChannels == 0)
            convert([&](IntLanes codes) { return pair(codes, codes << 8 | codes); });
        else if (blendsBytes && m_srgbChannels == 3)
            convert([&](IntLanes codes) { return pair(lightOf(codes), (codes << 8 & IntLanes{0, 0, 0, -1}) | codes); });
        else if (texel::isFloat(m_codeEncoding) && !m_addsAlpha)
            convert([&](IntLanes codes) { return pair(codes, codes); });
        else
            convert([&](IntLanes codes) { return fromCodes(codes); });
    };
    const auto fields = [&](size_t i) { return elements[i][0] | std::uint64_t{elements[i][1]} << 32; };
    switch (m_encoding) {
    case Encoding::U8:
    case Encoding::Unorm8: return each([&](size_t i) { return widened<std::uint8_t>(fields(i)); });
    case Encoding::U16:
    case Encoding::Unorm16: return each([&](size_t i) { return widened<std::uint16_t>(fields(i)); });
    case Encoding::F16: return each([&](size_t i) { return halvesToFloats(widened<std::uint16_t>(fields(i))); });
    case Encoding::F32: return each([&](size_t i) { return elements[i]; });
    default: break;
    }
    if (texel::isPlain(m_encoding) || elements.size() == 1)
        return each([&](size_t i) { return codesOf(elements[i], places[i]); });

    // Neighbouring fetches share texels, and one of a block is slow to decode.
    constexpr size_t kSlots = 64;
    std::array<size_t, kSlots> lastIn{};
    std::array<Codes, kSlots> decoded{};
    lastIn.fill(elements.size());
    each([&](size_t i) {
        const size_t slot = ((elements[i][0] ^ elements[i][1]) * 0x9e3779b1U >> 30) * 16 + places[i];
        if (const size_t last = std::exchange(lastIn[slot], i); last > i || elements[last] != elements[i])
            decoded[slot] = codesOf(elements[i], places[i]);
        return decoded[slot];
    });
}

Codes TexelDecoder::codesOf(const texel::Bits& element, int place) const
{
    Codes codes{};
    switch (m_encoding) {
    case Encoding::Bc1: codes = hardwareColor(element[0], element[1], place, true); break;
    case Encoding::Bc2:
    case Encoding::Bc3:
        codes = hardwareColor(element[2], element[3], place, false);
        codes[3] = m_encoding == Encoding::Bc2 ? texel::blockField(element, 4 * place, 4) * 17
                                               : hardwareChannel(element, 0, place, Encoding::Unorm8);
        break;
    case Encoding::Bc4:
    case Encoding::Bc4Snorm:
    case Encoding::Bc5:
    case Encoding::Bc5Snorm:
        for (int c = 0; c < m_channels; ++c)
            codes[c] = hardwareChannel(element, 64 * c, place, m_codeEncoding);
        break;
    case Encoding::Bc6h:
    case Encoding::Bc6hSigned:
        codes = texel::bitCast<Codes>(
            texel::unpack<float>(Encoding::F16, texel::decodeBlockTexel(m_encoding, element, place)));
        break;
    case Encoding::Bc7: codes = integerCodes(Encoding::U8, texel::decodeBlockTexel(m_encoding, element, place)); break;
    default: codes = integerCodes(m_encoding, element);
    }
    return codes;
}

double TexelDecoder::valueOf(const FilterInput& input, int channel) const
{
    if (!m_integers)
        return texel::bitCast<float>(input.words[channel]);
    return texel::isSignedInteger(m_encoding) ? 1.0 * input.codes[channel] : 1.0 * input.words[channel];
}

texel::Double4 TexelDecoder::decodeExactly(const texel::Bits& element, int place) const
{
    const bool isPlain = texel::isPlain(m_encoding);
    const Encoding plain = isPlain ? m_codeEncoding : Format(m_encoding, m_channels).decoded().encoding();
    texel::Double4 values =
        texel::unpack<double>(plain, isPlain ? element : texel::decodeBlockTexel(m_encoding, element, place));
    if (!m_integers)
        values = texel::codesToValues(plain, values);
    for (int c = 0; c < m_srgbChannels; ++c)
        values[c] = srgbFormula(values[c]);
    if (m_channels < 4)
        values[3] = m_addsAlpha ? 1 : 0;
    return values;
}

} // namespace tb
