#include "cpu/RowSampler.h"

#include <algorithm>
#include <array>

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

Lanes halvesToFloats(IntLanes halves)
{
    const IntLanes magnitude = halves & 0x7fff;
    const IntLanes normal = (magnitude << 13) + (112 << 23) + ((magnitude >= 0x7c00) & (112 << 23));
    const auto subnormal = texel::bitCast<IntLanes>(__builtin_convertvector(magnitude, Lanes) * 0x1p-24F);
    return texel::bitCast<Lanes>((magnitude < 0x400 ? subnormal : normal) | (halves & 0x8000) << 16);
}

/// Spreads 8- or 16-bit unsigned fields over the lanes by interleaving them with zeros, which every SIMD unit can do.
template <class Field, int Channels>
IntLanes widened(const unsigned char* at)
{
    using Bytes = std::uint8_t __attribute__((vector_size(16)));
    using Words = std::uint16_t __attribute__((vector_size(16)));
    using Longs = std::uint64_t __attribute__((vector_size(16)));
    std::uint64_t bits = 0;
    std::memcpy(&bits, at, sizeof(Field) * Channels);
    auto words = texel::bitCast<Words>(Longs{bits, 0});
    if constexpr (sizeof(Field) == 1) {
        words = texel::bitCast<Words>(__builtin_shufflevector(texel::bitCast<Bytes>(words), Bytes{}, 0, 16, 1, 17, 2,
                                                              18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    }
    return texel::bitCast<IntLanes>(__builtin_shufflevector(words, Words{}, 0, 8, 1, 9, 2, 10, 3, 11));
}

template <class Field, int Channels>
[[gnu::always_inline]] inline Lanes codesAt(const unsigned char* at)
{
    if constexpr (std::is_same_v<Field, Half>) {
        return halvesToFloats(widened<Field, Channels>(at));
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
        return __builtin_convertvector((widened<Field, Channels>(at) ^ kSignBit) - kSignBit, Lanes);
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

template <class Field>
RowSampler::Gather gatherOf(int channels)
{
    if (channels == 4)
        return gather<Field, 4>;
    return channels == 2 ? gather<Field, 2> : gather<Field, 1>;
}

RowSampler::Gather gatherFor(Format format)
{
    switch (format.encoding()) {
    case Encoding::U8:
    case Encoding::Unorm8: return gatherOf<std::uint8_t>(format.channels());
    case Encoding::I8:
    case Encoding::Snorm8: return gatherOf<std::int8_t>(format.channels());
    case Encoding::U16:
    case Encoding::Unorm16: return gatherOf<std::uint16_t>(format.channels());
    case Encoding::I16:
    case Encoding::Snorm16: return gatherOf<std::int16_t>(format.channels());
    case Encoding::U32: return gatherOf<std::uint32_t>(format.channels());
    case Encoding::I32: return gatherOf<std::int32_t>(format.channels());
    case Encoding::F16:
#ifdef __x86_64__
        if (__builtin_cpu_supports("avx2"))
            return gatherOf<NativeHalf>(format.channels());
#endif
        return gatherOf<Half>(format.channels());
    case Encoding::Unorm1010102: return gather<Packed1010102, 1>;
    default: return gatherOf<float>(format.channels());
    }
}

/// directionToFace() for four directions, with the places given in texels.
struct FacePoints {
    IntLanes face;
    Lanes x, y;

    FacePoints(Lanes dx, Lanes dy, Lanes dz, int side)
    {
        const auto magnitude = [](Lanes v) { return texel::bitCast<Lanes>(texel::bitCast<IntLanes>(v) & 0x7fffffff); };
        const Lanes ax = magnitude(dx);
        const Lanes ay = magnitude(dy);
        const Lanes az = magnitude(dz);
        const IntLanes onZ = (az >= ax) & (az >= ay);
        const IntLanes onY = ~onZ & (ay >= ax);
        const Lanes major = onZ ? dz : (onY ? dy : dx);
        const IntLanes negative = major < 0;
        face = (onZ & 4) | (onY & 2) | (negative & 1);
        const Lanes scale = 1 / (magnitude(major) + 1e-30F);
        const Lanes s = onY ? dx : ((onZ ^ negative) ? (onZ ? dx : dz) : (onZ ? -dx : -dz));
        const Lanes t = onY ? (negative ? -dz : dz) : -dy;
        const float half = 0.5F * static_cast<float>(side);
        x = (s * scale + 1) * half;
        y = (t * scale + 1) * half;
    }
};

} // namespace

RowSampler::RowSampler(const texel::Panel& panel, const texel::LinearPlane& plane, Format format)
    : m_panel(panel), m_plane(plane), m_gather(gatherFor(format))
{
    for (int c = 0; c < 4 && texel::isNormalized(format.encoding()); ++c)
        m_valuePerCode[c] = static_cast<float>(1 / texel::fullScaleCode(format.encoding(), c));
    const float spread = panel.smooth ? 0.25F : 0;
    for (int pixel = panel.area.left; pixel < panel.area.right; ++pixel) {
        const float x = static_cast<float>(pixel) + 0.5F;
        if (panel.projection == texel::Projection::Panorama)
            m_longitudes.push_back(texel::Equirect{}.toDirection(panel.panoramaU(x), 0.5F));
        if (panel.projection != texel::Projection::Flat)
            continue;
        for (const float sampled : {x - spread, x + spread})
            m_columnOffsets.push_back(offsetOf(alongAxes(panel.axes, texel::Int3{panel.columnAt(sampled), 0, 0})));
    }
}

inline size_t RowSampler::offsetOf(texel::Int3 at) const
{
    return static_cast<size_t>(at.z) * m_plane.imagePitch + static_cast<size_t>(at.y) * m_plane.rowPitch +
           static_cast<size_t>(at.x) * static_cast<size_t>(m_plane.elementBytes);
}

void RowSampler::locateFlat(int x, int y, int count, size_t* offsets, Lanes* weights) const
{
    const auto rowOffset = [&](float within) {
        return offsetOf(
            alongAxes(m_panel.axes, texel::Int3{0, m_panel.rowAt(static_cast<float>(y) + within), m_panel.image}));
    };
    const size_t* columns = &m_columnOffsets[2 * static_cast<size_t>(x - m_panel.area.left)];
    const size_t upper = rowOffset(m_panel.smooth ? 0.25F : 0.5F);
    const size_t lower = rowOffset(0.75F);
    if (!m_panel.smooth) {
        for (int i = 0; i < count; ++i)
            offsets[i] = upper + columns[2 * i];
        return;
    }
    for (int i = 0; i < count; ++i, columns += 2, offsets += 4) {
        offsets[0] = upper + columns[0];
        offsets[1] = upper + columns[1];
        offsets[2] = lower + columns[0];
        offsets[3] = lower + columns[1];
        weights[i] = Lanes{} + 0.25F;
    }
}

void RowSampler::locateOnCube(int x, int y, int count, size_t* offsets, Lanes* weights) const
{
    const int side = m_panel.size.x;
    const float middle = static_cast<float>(y) + 0.5F;
    const texel::Float3 latitude = texel::Equirect{}.toDirection(0.5F, m_panel.panoramaV(middle));
    const texel::Float3 rowStart = m_panel.rays.through(0, middle);
    const auto pixelsFrom = [&](int first) {
        if (m_longitudes.empty()) {
            const Lanes across = Lanes{0.5F, 1.5F, 2.5F, 3.5F} + static_cast<float>(first);
            const texel::Float3 right = m_panel.rays.right;
            return FacePoints(rowStart.x + right.x * across, rowStart.y + right.y * across,
                              rowStart.z + right.z * across, side);
        }
        const auto d = [&](int i) {
            return m_longitudes[std::min(first + i, m_panel.area.right - 1) - m_panel.area.left];
        };
        return FacePoints(Lanes{d(0).x, d(1).x, d(2).x, d(3).x} * latitude.z, Lanes{} + latitude.y,
                          Lanes{d(0).z, d(1).z, d(2).z, d(3).z} * latitude.z, side);
    };
    const size_t cube = offsetOf({0, 0, m_panel.image});
    const auto elementBytes = static_cast<size_t>(m_plane.elementBytes);
    for (int first = 0; first < count; first += 4) {
        const FacePoints points = pixelsFrom(x + first);
        // Truncating rounds down, because the positions are shifted to be positive.
        const float shift = m_panel.smooth ? 0.5F : 1;
        const IntLanes left = __builtin_convertvector(points.x + shift, IntLanes) - 1;
        const IntLanes top = __builtin_convertvector(points.y + shift, IntLanes) - 1;
        const Lanes a = points.x - 0.5F - __builtin_convertvector(left, Lanes);
        const Lanes b = points.y - 0.5F - __builtin_convertvector(top, Lanes);
        const IntLanes inside = (left >= 0) & (top >= 0) & (left < side - 1) & (top < side - 1);
        for (int lane = 0, i = first; lane < 4 && i < count; ++lane, ++i) {
            if (!m_panel.smooth) {
                offsets[i] = cube + offsetOf({std::clamp(left[lane], 0, side - 1), std::clamp(top[lane], 0, side - 1),
                                              points.face[lane]});
                continue;
            }
            weights[i] = (Lanes{1, 0, 1, 0} + Lanes{-1, 1, -1, 1} * a[lane]) *
                         (Lanes{1, 1, 0, 0} + Lanes{-1, -1, 1, 1} * b[lane]);
            size_t* taps = &offsets[4 * i];
            if (inside[lane] != 0) {
                taps[0] = cube + offsetOf({left[lane], top[lane], points.face[lane]});
                taps[1] = taps[0] + elementBytes;
                taps[2] = taps[0] + m_plane.rowPitch;
                taps[3] = taps[2] + elementBytes;
                continue;
            }
            for (int corner = 0; corner < 4; ++corner)
                taps[corner] = cube + offsetOf(texel::acrossCubeEdge(points.face[lane], left[lane] + (corner & 1),
                                                                     top[lane] + (corner >> 1), side));
        }
    }
}

void RowSampler::sample(int x, int y, int count, Lanes* values) const
{
    size_t offsets[4 * kLongestRun];
    Lanes weights[kLongestRun];
    if (m_panel.projection == texel::Projection::Flat)
        locateFlat(x, y, count, offsets, weights);
    else
        locateOnCube(x, y, count, offsets, weights);
    m_gather(m_plane.corner, offsets, weights, m_panel.smooth ? 4 : 1, count, values);
    const Lanes scale = m_valuePerCode;
    for (int i = 0; i < count && scale[0] != 1; ++i)
        values[i] *= scale;
}

} // namespace tb::cpu
