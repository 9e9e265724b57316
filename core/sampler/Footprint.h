#pragma once

#include "sampler/Sampler.h"

namespace tb {

/// Whether to round as the texture unit does, or to keep what the coordinates say.
enum class Precision : std::uint8_t { Hardware, Full };

/// One texel that a fetch reads. Its level and layer count from the view's first.
struct Tap {
    double weight; ///< In 256ths; whole numbers for the hardware, except under anisotropy.
    texel::Int3 place;
    int level;
    bool isBorder; ///< `place` lies outside the level, and the border color stands in for it.
};

/// The texels of one fetch. The texture unit adds them up in quads, so each run of `tapsPerQuad` belongs together; some
/// may have a weight of 0. Gather's four are in the order of its result.
class Footprint {
public:
    std::span<const Tap> taps() const { return {m_taps.data(), m_count}; }
    void add(const Tap& tap) { m_taps[m_count++] = tap; }

    size_t tapsPerQuad = 1;
    double lod = 0; ///< After the bias and the clamps.
    int probes = 1; ///< The filtered reads that anisotropy averages.

    /// 16 probes, each in 2 levels.
    static constexpr size_t kMostTaps = size_t{16} * 2 * 4;

private:
    std::array<Tap, kMostTaps> m_taps;
    size_t m_count = 0;
};

/// Finds the texels and weights of texture fetches. docs/sampling.md states its rules.
class Addressing {
public:
    /// The sampling must have no problem, and is not a surface read.
    Addressing(const Descriptor& descriptor, const Sampling& sampling, Precision precision);

    Footprint footprintOf(const FetchPoint& point) const;

private:
    /// Within the level or face, in the texture's coordinates.
    struct Position {
        std::array<double, 3> at;
        int image;
    };
    struct Level {
        texel::Int3 size;
        double stepsPerUnit; ///< Of a normalized coordinate.
    };
    struct AxisTaps {
        std::array<int, 2> index;
        std::array<bool, 2> isBorder;
        double fraction;
    };

    Position positionOf(const FetchPoint& point) const;
    AxisTaps alongAxis(size_t axis, double coordinate, int length, double stepsPerUnit) const;
    void addLevel(const Position& position, int level, double weight, double scale, Footprint& footprint) const;
    void addQuad(const AxisTaps& x, const AxisTaps& y, Tap plane, double scale, Footprint& footprint) const;
    /// `weight` times `fraction`, both in 256ths.
    double share(double weight, double fraction) const;

    Descriptor m_viewed;
    Shape m_shape;
    Sampler m_sampler;
    FetchCall m_call;
    Precision m_precision;

    bool m_filters;
    bool m_crossesEdges;
    std::array<AddressMode, 3> m_address;
    std::vector<Level> m_levels;
};

} // namespace tb
