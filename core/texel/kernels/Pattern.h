#pragma once

#include "texel/ChannelMask.h"
#include "texel/Conversion.h"
#include "texel/Cube.h"
#include "texel/FaceLabel.h"
#include "texel/SplitSum.h"
#include "texel/Storage.h"

namespace tb::texel {

enum class PatternKind : std::uint8_t { Checker, Gradient, Coordinates, Faces, MipColors, Noise, Brdf };

/// Test patterns. The source, which is the target region itself, is read only for channels that are kept.
struct Pattern {
    PatternKind kind;
    /// From four channels that run from 0 to 1, or for Coordinates from the codes themselves.
    Conversion conversion;
    int colorChannels; ///< Channels after these are alpha, and become opaque.
    Int3 origin;       ///< Of the target region within its level.
    Int3 levelSize;
    int level;
    int cellSize; ///< Of the checker, in texels of this level.
    std::uint32_t seed;
    unsigned channels = 0xF; ///< Bit c lets channel c be written.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        const Int3 at{origin.x + output.x, origin.y + output.y, origin.z + output.z};
        const Bits bits =
            conversion(kind == PatternKind::Coordinates ? coordinates(at) : withAlpha(color(at)), clamped);
        return channels == 0xF ? bits
                               : mergeChannels(source.format.encoding,
                                               source.storage.load(0, output.x, output.y, output.z), bits, channels);
    }

private:
    /// x, y and z, or for one channel the index in memory order. Each starts again where the type ends.
    TB_HD Double4 coordinates(Int3 at) const
    {
        const auto wrapped = [&](std::int64_t index) {
            const double count = isFloat(conversion.target) ? 0x1p62 : conversion.highest[0] + 1;
            return static_cast<double>(index %
                                       static_cast<std::int64_t>(conversion.target == Encoding::F16 ? 2048 : count));
        };
        const std::int64_t index = (static_cast<std::int64_t>(at.z) * levelSize.y + at.y) * levelSize.x + at.x;
        const double opaque = fullScaleCode(conversion.target, colorChannels);
        return colorChannels == 1 ? Double4{{wrapped(index), opaque}}
                                  : Double4{{wrapped(at.x), wrapped(at.y), wrapped(at.z), opaque}};
    }

    TB_HD Double4 withAlpha(Float3 rgb) const
    {
        if (colorChannels > 1)
            return {{rgb.x, rgb.y, rgb.z, 1}};
        const bool isPicture = kind == PatternKind::Faces || kind == PatternKind::MipColors;
        return {{isPicture ? dot(rgb, {0.3F, 0.6F, 0.1F}) : rgb.x, 1}};
    }

    TB_HD Float3 color(Int3 at) const
    {
        const auto ramp = [](int index, int length) {
            return static_cast<float>(index) / static_cast<float>(greater(length - 1, 1));
        };
        switch (kind) {
        case PatternKind::Checker:
            return Float3{1, 1, 1} * static_cast<float>((at.x / cellSize + at.y / cellSize + at.z / cellSize) & 1);
        case PatternKind::Gradient: return {ramp(at.x, levelSize.x), ramp(at.y, levelSize.y), ramp(at.z, levelSize.z)};
        case PatternKind::Faces: return labelledFace(at);
        case PatternKind::MipColors: return hue(level);
        case PatternKind::Brdf: return splitSumAt(at);
        default: return {noise(at, 0), noise(at, 1), noise(at, 2)};
        }
    }

    /// The cosine of the view rises with x and the roughness with y, each from 0 to 1 between the image's edges.
    TB_HD Float3 splitSumAt(Int3 at) const
    {
        const SplitSum sum = splitSum((static_cast<float>(at.x) + 0.5F) / static_cast<float>(levelSize.x),
                                      (static_cast<float>(at.y) + 0.5F) / static_cast<float>(levelSize.y));
        return {sum.scale, sum.bias, 0};
    }

    /// Red, orange, yellow, green, cyan, blue, magenta, white, and then the same at half the brightness.
    TB_HD static Float3 hue(int index)
    {
        const auto halves = [&](std::uint32_t digits) {
            return static_cast<float>(digits >> (4 * (index % 8)) & 15U) / 2;
        };
        return Float3{halves(0x22000222), halves(0x20022210), halves(0x22220000)} * (index % 16 < 8 ? 1.F : 0.5F);
    }

    /// The face's name over its directions as a color, which runs on across every edge.
    TB_HD Float3 labelledFace(Int3 at) const
    {
        const int face = at.z % kCubeFaces;
        const float s = (2 * static_cast<float>(at.x) + 1) / static_cast<float>(levelSize.x) - 1;
        const float t = (2 * static_cast<float>(at.y) + 1) / static_cast<float>(levelSize.y) - 1;
        const Float3 direction = faceToDirection(face, s, t);
        const Float3 behind = direction * (0.4F / sqrtf(dot(direction, direction))) + Float3{0.4F, 0.4F, 0.4F};
        const float ink = clampTo(
            (0.18F - distanceToFaceLabel(face, s * 4, t * 4)) * static_cast<float>(levelSize.x) / 8 + 0.5F, 0.F, 1.F);
        return behind * (1 - ink) + Float3{ink, ink, ink};
    }

    /// Uniform from 0 to 1, and the same for a place whatever region it is computed in.
    TB_HD float noise(Int3 at, int channel) const
    {
        const auto stir = [](std::uint32_t state, int input) {
            state = (state ^ static_cast<std::uint32_t>(input)) * 0x9e3779b1U + 0x7f4a7c15U;
            state = (state ^ state >> 16) * 0x85ebca6bU;
            return state ^ state >> 15;
        };
        return static_cast<float>(stir(stir(stir(stir(stir(seed, level), at.z), at.y), at.x), channel) >> 8) * 0x1p-24F;
    }
};

} // namespace tb::texel
