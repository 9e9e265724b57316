#include "cpu/PlainReader.h"

#include "texel/Packing.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tb::cpu {
namespace {

struct Half {
    std::uint16_t bits;
};

/// For a processor that converts halves by itself, as every one with AVX2 does.
struct NativeHalf : Half {};

struct Packed1010102 {
    std::uint32_t bits;
};

template <class Field, int Channels>
IntLanes fieldsAt(const unsigned char* at)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, at, sizeof(Field) * Channels);
    return widened<Field>(bits);
}

template <class Field, int Channels>
[[gnu::always_inline]] inline Lanes codesAt(const unsigned char* at)
{
    if constexpr (std::is_same_v<Field, Half>) {
        return halvesToFloats(fieldsAt<Field, Channels>(at));
    } else if constexpr (std::is_same_v<Field, NativeHalf>) {
        // The intrinsic would need the whole loop compiled for such a processor.
        std::uint64_t halves = 0;
        std::memcpy(&halves, at, sizeof(Field) * Channels);
        Lanes values;
        asm("vcvtph2ps %1, %0" : "=x"(values) : "m"(halves));
        return values;
    } else if constexpr (std::is_same_v<Field, Packed1010102>) {
        texel::Bits bits{};
        std::memcpy(&bits, at, sizeof(Field));
        return texel::bitCast<Lanes>(texel::unpack<float>(Encoding::Unorm1010102, bits));
    } else if constexpr (sizeof(Field) < 4) {
        constexpr int kSignBit = std::is_signed_v<Field> ? 1 << (8 * sizeof(Field) - 1) : 0;
        return __builtin_convertvector((fieldsAt<Field, Channels>(at) ^ kSignBit) - kSignBit, Lanes);
    } else {
        std::array<Field, 4> f{};
        std::memcpy(f.data(), at, sizeof(Field) * Channels);
        return Lanes{static_cast<float>(f[0]), static_cast<float>(f[1]), static_cast<float>(f[2]),
                     static_cast<float>(f[3])};
    }
}

template <class Field, int Channels>
void gather(const unsigned char* base, const size_t* offsets, const Lanes* weights, int taps, int count, Lanes* sums)
{
    const auto read = [&](int index) { return codesAt<Field, Channels>(base + offsets[index]); };
    if (taps == 1) {
        for (int i = 0; i < count; ++i)
            sums[i] = read(i);
        return;
    }
    for (int i = 0; i < count; ++i) {
        constexpr int kPixelsAhead = 24;
        const size_t* later = &offsets[4 * std::min(i + kPixelsAhead, count - 1)];
        __builtin_prefetch(base + later[0]);
        __builtin_prefetch(base + later[3]);
        const Lanes w = weights[i];
        sums[i] = (read(4 * i) * w[0] + read(4 * i + 1) * w[1]) + (read(4 * i + 2) * w[2] + read(4 * i + 3) * w[3]);
    }
}

template <class Field, int Channels>
void average(const unsigned char* upper, const unsigned char* lower, const size_t* columns, Lanes valuePerCode,
             int count, Lanes* values)
{
    const Lanes weight = valuePerCode * 0.25F;
    const auto read = [&](const unsigned char* at) { return codesAt<Field, Channels>(at) * weight; };
    for (int i = 0; i < count; ++i, columns += 2)
        values[i] =
            read(upper + columns[0]) + read(upper + columns[1]) + read(lower + columns[0]) + read(lower + columns[1]);
}

template <class Field, int Channels>
void row(const unsigned char* first, size_t stride, Lanes valuePerCode, int count, Lanes* values)
{
    for (int i = 0; i < count; ++i, first += stride)
        values[i] = codesAt<Field, Channels>(first) * valuePerCode;
}

template <class Field, int Channels>
constexpr PlainReader kReader{gather<Field, Channels>, average<Field, Channels>, row<Field, Channels>};

template <class Field>
PlainReader readerOf(int channels)
{
    if (channels == 4)
        return kReader<Field, 4>;
    return channels == 2 ? kReader<Field, 2> : kReader<Field, 1>;
}

} // namespace

PlainReader plainReaderFor(Format format)
{
    switch (format.encoding()) {
    case Encoding::U8:
    case Encoding::Unorm8: return readerOf<std::uint8_t>(format.channels());
    case Encoding::I8:
    case Encoding::Snorm8: return readerOf<std::int8_t>(format.channels());
    case Encoding::U16:
    case Encoding::Unorm16: return readerOf<std::uint16_t>(format.channels());
    case Encoding::I16:
    case Encoding::Snorm16: return readerOf<std::int16_t>(format.channels());
    case Encoding::U32: return readerOf<std::uint32_t>(format.channels());
    case Encoding::I32: return readerOf<std::int32_t>(format.channels());
    case Encoding::F16:
#ifdef __x86_64__
        if (__builtin_cpu_supports("avx2"))
            return readerOf<NativeHalf>(format.channels());
#endif
        return readerOf<Half>(format.channels());
    case Encoding::Unorm1010102: return kReader<Packed1010102, 1>;
    default: return readerOf<float>(format.channels());
    }
}

} // namespace tb::cpu
