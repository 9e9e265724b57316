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
    void clear() { m_count = 0; }

    size_t tapsPerQuad = 1;
    double lod = 0; ///< After the bias and the clamps.
    int probes = 1; ///< The filtered reads that anisotropy averages.

    /// 16 probes, each in 2 levels.
    static constexpr size_t kMostTaps = size_t{16} * 2 * 4;

private:
    std::array<Tap, kMostTaps> m_taps;
    size_t m_count = 0;
};

/// The hardware's footprints of a run of filtered fetches from the same levels, in a form that is quicker to make. Each
/// array has an entry for each fetch.
struct QuadRun {
    static constexpr size_t kLongest = 32;
    using Numbers = std::array<int, kLongest>;

    /// Four taps in two columns and two rows of one image, in the order of reading.
    struct Quad {
        int level;
        std::array<Numbers, 2> x, y;
        Numbers z;
        std::array<Numbers, 4> weights;
    };

    size_t quadCount = 0;
    std::array<Quad, 4> quads;
    /// Not 0 where the quads are wrong, because the fetch touches a border or the seam of a cube.
    Numbers isLeftOut;
};

struct LevelChoice;

/// Finds the texels and weights of texture fetches. docs/sampling.md states its rules.
class Addressing {
public:
    /// The sampling must have no problem, and is not a surface read.
    Addressing(const Descriptor& descriptor, const Sampling& sampling, Precision precision);

    Footprint footprintOf(const FetchPoint& point) const;

    // The same in steps, for many points.
    LevelChoice levelsOf(const FetchPoint& point) const;
    /// True where levelsOf() is sure to be the same for both.
    bool choosesAlike(const FetchPoint& first, const FetchPoint& second) const;
    void findFootprint(const FetchPoint& point, const LevelChoice& levels, Footprint& footprint) const;
    /// False where no fetch has that form: without a filter, and for gather and anisotropy.
    bool findQuads(std::span<const FetchPoint> points, const LevelChoice& levels, QuadRun& run) const;

private:
    /// Within the level or face, in the texture's coordinates.
    struct Position {
        std::array<double, 3> at;
        int image;
    };
    struct Level {
        texel::Int3 size;
        int fractionBits; ///< Of a normalized coordinate.
    };
    struct AxisTaps {
        std::array<int, 2> index;
        std::array<bool, 2> isBorder;
        double fraction;
    };

    Position positionOf(const FetchPoint& point) const;
    /// In 256ths of a texel, from the first texel's center if there is a filter.
    std::int64_t hardwarePosition(size_t axis, double coordinate, int length, int fractionBits) const;
    /// The same in texels.
    double exactPosition(size_t axis, double coordinate, int length) const;
    /// Applies the address mode to a texel and the one after it.
    std::array<int, 2> texelsFrom(size_t axis, int first, int length) const;
    AxisTaps alongAxis(size_t axis, double coordinate, int length, int fractionBits) const;
    /// Sets the two texels of each fetch and returns the fractions between them.
    QuadRun::Numbers alongAxis(size_t axis, std::span<const double> coordinates, int level,
                               std::array<QuadRun::Numbers, 2>& texels, QuadRun::Numbers& isLeftOut) const;
    void addLevel(const Position& position, int level, double weight, double scale, Footprint& footprint) const;
    void addQuad(const AxisTaps& x, const AxisTaps& y, Tap plane, double scale, Footprint& footprint) const;

    Descriptor m_viewed;
    Shape m_shape;
    Sampler m_sampler;
    FetchCall m_call;
    Precision m_precision;

    bool m_filters;
    bool m_crossesEdges;
    std::array<AddressMode, 3> m_address;
    std::array<bool, 3> m_clampsPosition{};
    size_t m_lastLayer;
    std::vector<Level> m_levels;
};

} // namespace tb
