#include "sampler/Blending.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

using texel::bitCast;

double powerOfTwo(int exponent)
{
    return bitCast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// The e with 2^e <= |value| < 2^(e+1).
int exponentOf(double value)
{
    return static_cast<int>(bitCast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023;
}

double cutToMultiple(double value, int exponent)
{
    return static_cast<double>(static_cast<std::int64_t>(value * powerOfTwo(-exponent))) * powerOfTwo(exponent);
}

struct FloatRules {
    int keptBits; ///< Below the largest texel of a quad; the smaller ones lose the rest.
    int resultBits;
    int leastExponent;
};

/// valueAt(tap) gives a value, and scaleAt(tap) the one that counts for the largest.
template <class ValueAt, class ScaleAt>
float blendFloats(const Footprint& footprint, FloatRules rules, const ValueAt& valueAt, const ScaleAt& scaleAt)
{
    const std::span<const Tap> taps = footprint.taps();
    double sum = 0;
    bool allNegative = true;
    for (size_t first = 0; first < taps.size(); first += footprint.tapsPerQuad) {
        int largest = rules.leastExponent;
        for (size_t i = first; i < first + footprint.tapsPerQuad; ++i)
            largest = taps[i].weight > 0 ? std::max(largest, exponentOf(scaleAt(i))) : largest;
        for (size_t i = first; i < first + footprint.tapsPerQuad; ++i) {
            if (taps[i].weight == 0)
                continue;
            const double value = valueAt(i);
            allNegative = allNegative && std::signbit(value);
            sum += taps[i].weight * (largest > 127 ? value : cutToMultiple(value, largest + 1 - rules.keptBits));
        }
    }
    if (!std::isfinite(sum))
        return std::isnan(sum) ? bitCast<float>(0x7fffffffU) : static_cast<float>(sum);
    if (sum == 0)
        return allNegative ? -0.F : 0.F;
    // Ties go away from zero.
    const int last = std::max(exponentOf(sum / 256), rules.leastExponent) + 1 - rules.resultBits;
    return static_cast<float>(cutToMultiple(sum / 256 + std::copysign(powerOfTwo(last - 1), sum), last));
}

float flushedToZero(float value)
{
    return std::abs(value) < 0x1p-126F ? std::copysign(0.F, value) : value;
}

std::uint32_t snorm16Word(std::int64_t code)
{
    return bitCast<std::uint32_t>(std::max(static_cast<float>(code) / 32767, -1.F));
}

} // namespace

std::uint32_t blendChannel(Arithmetic arithmetic, const Footprint& footprint, const FilterInput* inputs, int channel)
{
    const auto value = [&](size_t i) { return bitCast<float>(inputs[i].words[channel]); };
    const auto flushed = [&](size_t i) { return flushedToZero(value(i)); };
    // The scale of an sRGB texel is looked up for eight codes together.
    const auto srgbScale = [&](size_t i) { return hardwareSrgbToLinear(inputs[i].codes[channel] | 7); };
    if (arithmetic == Arithmetic::Float)
        return bitCast<std::uint32_t>(flushedToZero(blendFloats(footprint, {28, 24, -126}, flushed, flushed)));
    if (arithmetic == Arithmetic::Half)
        return bitCast<std::uint32_t>(blendFloats(footprint, {15, 11, -14}, value, value));
    if (arithmetic == Arithmetic::Srgb)
        return bitCast<std::uint32_t>(blendFloats(footprint, {8, 11, -126}, value, srgbScale));

    double weighted = 0;
    for (size_t i = 0; const Tap& tap : footprint.taps()) {
        weighted += tap.weight > 0 ? tap.weight * inputs[i].codes[channel] : 0;
        ++i;
    }
    return wordOfSum(arithmetic, static_cast<std::int64_t>(weighted));
}

std::uint32_t wordOfSum(Arithmetic arithmetic, std::int64_t sum)
{
    const std::int64_t rounded = (sum + 128) >> 8;

    switch (arithmetic) {
    case Arithmetic::Unorm16: return bitCast<std::uint32_t>(static_cast<float>(rounded) / 65535);
    case Arithmetic::Snorm16: return snorm16Word(rounded);
    case Arithmetic::Snorm8: return snorm16Word(sum + (((sum >> 4) * 257 + 1024) >> 11));
    default: return static_cast<std::uint32_t>(rounded);
    }
}

} // namespace tb
