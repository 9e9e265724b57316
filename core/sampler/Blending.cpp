#include "sampler/Blending.h"

#include <cmath>

namespace tb {
namespace {

using texel::bitCast;

using DoublePair = double __attribute__((vector_size(16)));
using LongPair = std::int64_t __attribute__((vector_size(16)));
using IntPair = std::int32_t __attribute__((vector_size(8)));
using FloatPair = float __attribute__((vector_size(8)));

constexpr std::int32_t kExponentBits = 0x7f800000;
constexpr std::int32_t kSignBit = INT32_MIN;

/// The four channels as doubles.
struct DoubleLanes {
    DoublePair low{};
    DoublePair high{};

    template <class Vector>
    static DoubleLanes of(Vector lanes)
    {
        using Four = double __attribute__((vector_size(32)));
        const Four all = __builtin_convertvector(lanes, Four);
        return {__builtin_shufflevector(all, all, 0, 1), __builtin_shufflevector(all, all, 2, 3)};
    }

    void add(const DoubleLanes& values, double weight)
    {
        low += values.low * weight;
        high += values.high * weight;
    }
};

struct FloatRules {
    int keptBits; ///< Below the largest texel of a quad; the smaller ones lose the rest.
    int resultBits;
    float leastNormal; ///< For sRGB, any power of two far below the light of code 1.
};

constexpr FloatRules rulesOf(Arithmetic arithmetic)
{
    if (arithmetic == Arithmetic::Float)
        return {28, 24, 0x1p-126F};
    return arithmetic == Arithmetic::Half ? FloatRules{15, 11, 0x1p-14F} : FloatRules{8, 11, 0x1p-100F};
}

/// The power of two at or below each magnitude.
Lanes leadingBits(Lanes values)
{
    return bitCast<Lanes>(bitCast<IntLanes>(values) & kExponentBits);
}

IntLanes flushedToZero(IntLanes words)
{
    return words & (((words & kExponentBits) != 0) | kSignBit);
}

/// From sums in 256ths to the result's precision. Ties go away from zero.
[[gnu::always_inline]] inline FloatPair roundedSums(DoublePair sums, FloatRules rules)
{
    const DoublePair value = sums / 256;
    const auto bits = bitCast<LongPair>(value);
    const DoublePair step =
        greaterOfEach(bitCast<DoublePair>(bits & std::int64_t{0x7ff} << 52), DoublePair{} + rules.leastNormal) /
        (1 << (rules.resultBits - 1));
    const auto half = bitCast<DoublePair>((bits & INT64_MIN) | bitCast<LongPair>(step / 2));
    const auto perStep = bitCast<DoublePair>((std::int64_t{2046} << 52) - bitCast<LongPair>(step));
    const IntPair steps = __builtin_convertvector((value + half) * perStep, IntPair);
    return __builtin_convertvector(__builtin_convertvector(steps, DoublePair) * step, FloatPair);
}

/// The scale of an sRGB texel is looked up for eight codes together.
[[gnu::always_inline]] inline Lanes scalesOfSrgb(IntLanes codes)
{
    const auto lookUp = [&](int c) { return hardwareSrgbToLinear((codes[c] & 255) | 7); };
    return leadingBits(Lanes{lookUp(0), lookUp(1), lookUp(2), 1});
}

/// Where a texel is infinite or NaN, the finite ones do not count.
IntLanes withNonFinite(IntLanes words, const FilterTaps& taps)
{
    Lanes sum{};
    for (size_t i = 0; i < taps.count; ++i) {
        const auto own = bitCast<IntLanes>(taps.inputs[i].words);
        if (taps.weights[i] > 0)
            sum += bitCast<Lanes>(own & ((own & kExponentBits) == kExponentBits));
    }
    return sum == 0 ? words : (magnitudes(sum) == INFINITY ? bitCast<IntLanes>(sum) : IntLanes{} + 0x7fffffff);
}

/// `IsExactInFloats` says that no sum within a quad needs more bits than a float has, and none at all more than a
/// double.
template <Arithmetic Kind, int TapsPerQuad, bool IsExactInFloats = false>
IntLanes blendFloats(const FilterTaps& taps)
{
    constexpr FloatRules kRules = rulesOf(Kind);
    constexpr float kStepsPerScale = 1 << (kRules.keptBits - 1);
    DoubleLanes sum;
    IntLanes anyPositive{};
    IntLanes nonFinite{};
    for (size_t first = 0; first < taps.count; first += TapsPerQuad) {
        // The texels of a quad are aligned to the largest of those that have a weight.
        const FilterInput* inputs = taps.inputs + first;
        const double* weights = taps.weights + first;
        IntLanes words[TapsPerQuad];
        Lanes largest{};
        TB_UNROLL
        for (int i = 0; i < TapsPerQuad; ++i) {
            const auto counts = bitCast<IntLanes>(DoublePair{weights[i], weights[i]} > 0);
            words[i] = bitCast<IntLanes>(inputs[i].words) & counts;
            anyPositive |= words[i] ^ counts;
            largest =
                greaterOfEach(largest, Kind == Arithmetic::Srgb
                                           ? __builtin_convertvector(bitCast<IntLanes>(inputs[i].codes) & counts, Lanes)
                                           : leadingBits(bitCast<Lanes>(words[i])));
        }
        if constexpr (Kind == Arithmetic::Srgb)
            largest = scalesOfSrgb(__builtin_convertvector(largest, IntLanes));
        const IntLanes isLeftOut = Kind == Arithmetic::Srgb ? IntLanes{} : largest == INFINITY;
        nonFinite |= isLeftOut;
        const Lanes scale =
            greaterOfEach(bitCast<Lanes>(bitCast<IntLanes>(largest) & ~isLeftOut), Lanes{} + kRules.leastNormal);
        const auto stepsOf = [&](int i) {
            const auto value =
                bitCast<Lanes>((Kind == Arithmetic::Float ? flushedToZero(words[i]) : words[i]) & ~isLeftOut);
            return __builtin_convertvector(Kind == Arithmetic::Float ? value / scale * kStepsPerScale
                                                                     : value * (kStepsPerScale / scale),
                                           IntLanes);
        };
        if constexpr (IsExactInFloats) {
            Lanes steps{};
            TB_UNROLL
            for (int i = 0; i < TapsPerQuad; ++i)
                steps += __builtin_convertvector(stepsOf(i), Lanes) * static_cast<float>(weights[i]);
            sum.add(DoubleLanes::of(steps * (scale / kStepsPerScale)), 1);
        } else {
            const DoubleLanes step = DoubleLanes::of(scale);
            TB_UNROLL
            for (int i = 0; i < TapsPerQuad; ++i) {
                const DoubleLanes steps = DoubleLanes::of(stepsOf(i));
                sum.add({steps.low * (step.low / kStepsPerScale), steps.high * (step.high / kStepsPerScale)},
                        weights[i]);
            }
        }
    }
    auto words = bitCast<IntLanes>(
        __builtin_shufflevector(roundedSums(sum.low, kRules), roundedSums(sum.high, kRules), 0, 1, 2, 3));
    const IntLanes isZero =
        __builtin_shufflevector(bitCast<IntLanes>(sum.low == 0), bitCast<IntLanes>(sum.high == 0), 0, 2, 4, 6);
    words |= isZero & ~anyPositive & kSignBit;
    words = Kind == Arithmetic::Float ? flushedToZero(words) : words;
    return isAnySet(nonFinite) ? withNonFinite(words, taps) : words;
}

template <Arithmetic Kind>
IntLanes blendFloats(const FilterTaps& taps)
{
    if (taps.tapsPerQuad == 1)
        return blendFloats<Kind, 1>(taps);
    // Two quads have weights of at most 9 bits, even under anisotropy.
    return taps.count <= 8 ? blendFloats < Kind, 4, Kind != Arithmetic::Float > (taps) : blendFloats<Kind, 4>(taps);
}

IntLanes snorm16Words(IntLanes codes)
{
    return bitCast<IntLanes>(greaterOfEach(__builtin_convertvector(codes, Lanes) / 32767, Lanes{} - 1));
}

} // namespace

IntLanes blend(Arithmetic arithmetic, const FilterTaps& taps)
{
    if (arithmetic == Arithmetic::Float)
        return blendFloats<Arithmetic::Float>(taps);
    if (arithmetic == Arithmetic::Half)
        return blendFloats<Arithmetic::Half>(taps);
    if (arithmetic == Arithmetic::Srgb)
        return blendFloats<Arithmetic::Srgb>(taps);

    DoubleLanes sum;
    for (size_t i = 0; i < taps.count; ++i)
        sum.add(DoubleLanes::of(bitCast<IntLanes>(taps.inputs[i].codes)), taps.weights[i]);
    return wordsOfSums(arithmetic, __builtin_shufflevector(__builtin_convertvector(sum.low, IntPair),
                                                           __builtin_convertvector(sum.high, IntPair), 0, 1, 2, 3));
}

IntLanes wordsOfSums(Arithmetic arithmetic, IntLanes sums)
{
    const IntLanes rounded = (sums + 128) >> 8;
    switch (arithmetic) {
    case Arithmetic::Unorm16: return bitCast<IntLanes>(__builtin_convertvector(rounded, Lanes) / 65535);
    case Arithmetic::Snorm16: return snorm16Words(rounded);
    case Arithmetic::Snorm8: return snorm16Words(sums + (((sums >> 4) * 257 + 1024) >> 11));
    default: return rounded;
    }
}

} // namespace tb
