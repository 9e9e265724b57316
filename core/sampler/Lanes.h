#pragma once

// Four numbers that the compiler keeps in one SIMD register, such as the channels of a texel.

#include "texel/Portable.h"

#include <array>
#include <cstdint>

namespace tb {

using Lanes = float __attribute__((vector_size(16)));
using IntLanes = std::int32_t __attribute__((vector_size(16)));

/// Like texel::greater(), it passes over a NaN in `b`.
template <class Vector>
[[gnu::always_inline]] inline Vector greaterOfEach(Vector a, Vector b)
{
    return b > a ? b : a;
}

[[gnu::always_inline]] inline Lanes magnitudes(Lanes values)
{
    return texel::bitCast<Lanes>(texel::bitCast<IntLanes>(values) & 0x7fffffff);
}

[[gnu::always_inline]] inline IntLanes areNan(Lanes values)
{
    return values != values; // NOLINT(misc-redundant-expression)
}

/// From four texels to their four channels.
[[gnu::always_inline]] inline std::array<Lanes, 4> transposed(const Lanes* rows)
{
    const Lanes a = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
    const Lanes b = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
    const Lanes c = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
    const Lanes d = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
    return {__builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
            __builtin_shufflevector(c, d, 0, 1, 4, 5), __builtin_shufflevector(c, d, 2, 3, 6, 7)};
}

/// Of the result of a comparison.
[[gnu::always_inline]] inline bool isAnySet(IntLanes mask)
{
#ifdef __SSE__
    return __builtin_ia32_movmskps(texel::bitCast<Lanes>(mask)) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

[[gnu::always_inline]] inline Lanes halvesToFloats(IntLanes halves)
{
    const IntLanes magnitude = halves & 0x7fff;
    const IntLanes normal = (magnitude << 13) + (112 << 23) + ((magnitude >= 0x7c00) & (112 << 23));
    const auto subnormal = texel::bitCast<IntLanes>(__builtin_convertvector(magnitude, Lanes) * 0x1p-24F);
    return texel::bitCast<Lanes>((magnitude < 0x400 ? subnormal : normal) | (halves & 0x8000) << 16);
}

/// Spreads the first four 8- or 16-bit fields of `bits` over the lanes, without their signs. It interleaves them with
/// zeros, which every SIMD unit can do.
template <class Field>
[[gnu::always_inline]] inline IntLanes widened(std::uint64_t bits)
{
    using ByteLanes = std::uint8_t __attribute__((vector_size(16)));
    using WordLanes = std::uint16_t __attribute__((vector_size(16)));
    using LongLanes = std::uint64_t __attribute__((vector_size(16)));
    auto words = texel::bitCast<WordLanes>(LongLanes{bits, 0});
    if constexpr (sizeof(Field) == 1) {
        words = texel::bitCast<WordLanes>(__builtin_shufflevector(texel::bitCast<ByteLanes>(words), ByteLanes{}, 0, 16,
                                                                  1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    }
    return texel::bitCast<IntLanes>(__builtin_shufflevector(words, WordLanes{}, 0, 8, 1, 9, 2, 10, 3, 11));
}

} // namespace tb
