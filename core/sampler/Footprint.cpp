#include "sampler/Footprint.h"

#include "model/Layout.h"
#include "sampler/LevelOfDetail.h"
#include "texel/Cube.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Baseline x86-64 has no instruction for it, and the library call is slow. `value` is below 2^63.
std::int64_t roundedDown(double value)
{
    const auto whole = static_cast<std::int64_t>(value);
    return whole - (static_cast<double>(whole) > value ? 1 : 0);
}

/// Floats this large are even, so they stand for all that are larger under every address mode.
double withinReach(double coordinate)
{
    return std::clamp(coordinate, -0x1p26, 0x1p26);
}

bool repeats(AddressMode mode)
{
    return mode == AddressMode::Wrap || mode == AddressMode::Mirror;
}

/// The texture unit keeps 21 bits of a normalized coordinate's fraction, and up to two more for a large level.
int fractionBitsOf(const Descriptor& viewed, Extent level)
{
    const size_t longest = std::max({level.width, level.height, viewed.shape() == Shape::ThreeD ? level.depth : 1});
    const size_t widest = viewed.isMipmapped() || viewed.depth > 0 ? 16384 : 65536;
    return 21 + (longest > 8192 ? 1 : 0) + (longest > widest ? 1 : 0);
}

/// `weight` times `fraction`, both in 256ths. The hardware's are whole.
int share(int weight, int fraction)
{
    return (weight * fraction + 128) >> 8;
}

double share(double weight, double fraction)
{
    return weight * fraction / 256;
}

/// The part of a weight that the second slice gets.
template <class Number>
Number weightBehind(Number weight, Number fraction)
{
    return weight - share(weight, 256 - fraction);
}

/// The weight is split between the columns, and then each column's between its rows, so none is lost to rounding.
template <class Number>
[[gnu::always_inline]] inline std::array<Number, 4> splitOverQuad(Number weight, Number across, Number down)
{
    const Number right = share(weight, across);
    const Number topLeft = share(weight - right, 256 - down);
    const Number bottomRight = share(right, down);
    return {topLeft, right - bottomRight, weight - right - topLeft, bottomRight};
}

/// A corner of a cube has three texels around it. They share the weight of the fourth.
void spreadOverCorner(std::array<Tap, 4>& quad, size_t missing, Precision precision)
{
    const double weight = std::exchange(quad[missing].weight, 0);
    const double third = precision == Precision::Hardware ? std::floor((weight + 1) / 3) : weight / 3;
    quad[missing ^ 1].weight += third;
    quad[missing ^ 2].weight += third;
    quad[missing ^ 3].weight += weight - 2 * third;
}

} // namespace

Addressing::Addressing(const Descriptor& descriptor, const Sampling& sampling, Precision precision)
    : m_viewed(viewedResource(descriptor, sampling.sampler)), m_shape(m_viewed.shape()), m_sampler(sampling.sampler),
      m_call(sampling.method.call), m_precision(precision),
      m_filters(m_sampler.filter == Filter::Linear || m_call == FetchCall::Gather),
      m_crossesEdges(m_sampler.seamless && m_filters), m_address(m_sampler.address), m_lastLayer(m_viewed.layers() - 1)
{
    for (AddressMode& mode : m_address) {
        const bool mayRepeat = m_sampler.normalizedCoordinates || isCube(m_shape);
        if (m_sampler.seamless || (!mayRepeat && mode != AddressMode::Border))
            mode = AddressMode::Clamp;
    }
    m_sampler.normalizedCoordinates = hasNormalizedCoordinates(descriptor, m_sampler);
    // The hardware has no 1D textures: it reads one row at y = 0. That is a flaw, so full precision is without it.
    if (m_shape == Shape::OneDLayered || (m_shape == Shape::OneD && precision == Precision::Full))
        m_address[1] = AddressMode::Clamp;
    for (size_t axis = 0; axis < m_address.size(); ++axis)
        m_clampsPosition[axis] =
            m_address[axis] == AddressMode::Clamp && !m_crossesEdges && m_call != FetchCall::Gather;
    for (size_t level = 0; level < m_viewed.levelCount(); ++level)
        m_levels.push_back(
            {forKernels(m_viewed.levelExtent(level)), fractionBitsOf(m_viewed, m_viewed.levelExtent(level))});
}

[[gnu::always_inline]] inline Addressing::Position Addressing::positionOf(const FetchPoint& point) const
{
    // The layer is unsigned, so a negative one clamps to the last.
    const auto layer = static_cast<int>(std::min<size_t>(static_cast<unsigned>(point.index), m_lastLayer));
    const auto flushed = [](float value) { return std::isnormal(value) || std::isinf(value) ? value : 0.F; };
    const texel::Float3 at{flushed(point.at.x), flushed(point.at.y), flushed(point.at.z)};
    if (m_shape == Shape::OneDLayered)
        return {{at.x, 0.5, 0}, layer};
    if (!isCube(m_shape))
        return {{at.x, m_shape == Shape::OneD ? 0 : at.y, at.z}, layer};
    const texel::FacePoint hit = texel::directionToFace(at);
    const auto unit = [](float signedUnit) { return std::isnan(signedUnit) ? 0.5 : 0.5 * signedUnit + 0.5; };
    return {{unit(hit.s), unit(hit.t), 0}, layer * texel::kCubeFaces + hit.face};
}

[[gnu::always_inline]] inline std::int64_t Addressing::hardwarePosition(size_t axis, double coordinate, int length,
                                                                        int fractionBits) const
{
    std::int64_t position = 0;
    if (m_sampler.normalizedCoordinates) {
        const std::int64_t one = std::int64_t{1} << fractionBits;
        const std::int64_t cut = roundedDown(withinReach(coordinate) * static_cast<double>(one));
        const std::int64_t near = repeats(m_address[axis]) ? cut & (2 * one - 1) : std::clamp(cut, -2 * one, 3 * one);
        position = (near * length * 256 + (m_filters ? one / 2 : 0)) >> fractionBits;
    } else {
        position = roundedDown(withinReach(coordinate) * 256 + (m_filters ? 0.5 : 0));
    }
    position -= m_filters ? 128 : 0;
    return m_clampsPosition[axis] ? std::clamp<std::int64_t>(position, 0, std::int64_t{length - 1} * 256) : position;
}

double Addressing::exactPosition(size_t axis, double coordinate, int length) const
{
    double position = withinReach(coordinate);
    if (m_sampler.normalizedCoordinates)
        position =
            (repeats(m_address[axis]) ? position - 2 * std::floor(position / 2) : std::clamp(position, -2.0, 3.0)) *
            length;
    position -= m_filters ? 0.5 : 0;
    return m_clampsPosition[axis] ? std::clamp(position, 0.0, length - 1.0) : position;
}

[[gnu::always_inline]] inline std::array<int, 2> Addressing::texelsFrom(size_t axis, int first, int length) const
{
    const AddressMode mode = m_address[axis];
    if ((first >= 0 && first < length - 1) || m_crossesEdges || mode == AddressMode::Border)
        return {first, first + 1};
    const auto within = [&](int index) {
        if (mode == AddressMode::Clamp)
            return std::clamp(index, 0, length - 1);
        // A position that repeats lies within a texel of the first period.
        const int inPeriod = index < 0 ? index + 2 * length : (index < 2 * length ? index : index - 2 * length);
        if (inPeriod < length)
            return inPeriod;
        return mode == AddressMode::Wrap ? inPeriod - length : 2 * length - 1 - inPeriod;
    };
    return {within(first), within(first + 1)};
}

[[gnu::always_inline]] inline Addressing::AxisTaps Addressing::alongAxis(size_t axis, double coordinate, int length,
                                                                         int fractionBits) const
{
    int first = 0;
    double fraction = 0;
    if (m_precision == Precision::Hardware) {
        const std::int64_t position = hardwarePosition(axis, coordinate, length, fractionBits);
        first = static_cast<int>(position >> 8);
        fraction = static_cast<double>(position & 255);
    } else {
        const double position = exactPosition(axis, coordinate, length);
        first = static_cast<int>(roundedDown(position));
        fraction = (position - first) * 256;
    }
    const auto isBorder = [&](int index) {
        return m_address[axis] == AddressMode::Border && (index < 0 || index >= length);
    };
    return {texelsFrom(axis, first, length), {isBorder(first), isBorder(first + 1)}, m_filters ? fraction : 0};
}

void Addressing::addQuad(const AxisTaps& x, const AxisTaps& y, Tap plane, double scale, Footprint& footprint) const
{
    std::array<double, 4> weights{};
    if (m_precision == Precision::Hardware)
        std::ranges::copy(
            splitOverQuad(static_cast<int>(plane.weight), static_cast<int>(x.fraction), static_cast<int>(y.fraction)),
            weights.begin());
    else
        weights = splitOverQuad(plane.weight, x.fraction, y.fraction);
    std::array<Tap, 4> quad{};
    TB_UNROLL
    for (size_t i = 0; i < 4; ++i)
        quad[i] = {weights[i],
                   {x.index[i % 2], y.index[i / 2], plane.place.z},
                   plane.level,
                   plane.isBorder || x.isBorder[i % 2] || y.isBorder[i / 2]};

    for (size_t i = 0; i < 4 && m_crossesEdges; ++i) {
        const int side = m_levels[plane.level].size.x;
        const int face = plane.place.z % texel::kCubeFaces;
        texel::Int3& place = quad[i].place;
        if ((place.x < 0 || place.x >= side) && (place.y < 0 || place.y >= side))
            spreadOverCorner(quad, i, m_precision);
        place = texel::acrossCubeEdge(face, place.x, place.y, side);
        place.z += plane.place.z - face;
    }

    constexpr std::array<size_t, 4> kGatherOrder{2, 3, 1, 0};
    for (size_t i = 0; i < 4; ++i) {
        Tap& tap = quad[m_call == FetchCall::Gather ? kGatherOrder[i] : i];
        tap.weight *= scale;
        footprint.add(tap);
    }
}

void Addressing::addLevel(const Position& position, int level, double weight, double scale, Footprint& footprint) const
{
    const auto [size, bits] = m_levels[level];
    const AxisTaps x = alongAxis(0, position.at[0], size.x, bits);
    const AxisTaps y = alongAxis(1, position.at[1], size.y, bits);
    const AxisTaps z = m_shape == Shape::ThreeD ? alongAxis(2, position.at[2], size.z, bits)
                                                : AxisTaps{{position.image, position.image}, {}, 0};
    if (!m_filters)
        return footprint.add({weight * scale,
                              {x.index[0], y.index[0], z.index[0]},
                              level,
                              x.isBorder[0] || y.isBorder[0] || z.isBorder[0]});
    const double behind = m_precision == Precision::Hardware
                              ? weightBehind(static_cast<int>(weight), static_cast<int>(z.fraction))
                              : weightBehind(weight, z.fraction);
    addQuad(x, y, {weight - behind, {0, 0, z.index[0]}, level, z.isBorder[0]}, scale, footprint);
    if (behind > 0)
        addQuad(x, y, {behind, {0, 0, z.index[1]}, level, z.isBorder[1]}, scale, footprint);
}

Footprint Addressing::footprintOf(const FetchPoint& point) const
{
    Footprint footprint;
    findFootprint(point, levelsOf(point), footprint);
    return footprint;
}

LevelChoice Addressing::levelsOf(const FetchPoint& point) const
{
    return m_shape == Shape::Linear ? LevelChoice() : chooseLevels(m_viewed, m_sampler, m_call, point, m_precision);
}

bool Addressing::choosesAlike(const FetchPoint& first, const FetchPoint& second) const
{
    if (m_call != FetchCall::Grad)
        return first.lod == second.lod;
    return !isCube(m_shape) && first.dx == second.dx && first.dy == second.dy;
}

void Addressing::findFootprint(const FetchPoint& point, const LevelChoice& levels, Footprint& footprint) const
{
    footprint.clear();
    if (m_shape == Shape::Linear)
        return footprint.add({256, {point.index, 0, 0}, 0, point.index < 0 || point.index >= m_levels[0].size.x});

    const Position center = positionOf(point);
    footprint.tapsPerQuad = m_filters ? 4 : 1;
    footprint.lod = levels.lod;
    footprint.probes = levels.probes;
    for (int probe = 0; probe < levels.probes; ++probe) {
        Position position = center;
        for (size_t axis = 0; axis < 2 && levels.probes > 1; ++axis) {
            position.at[axis] += (probe - (levels.probes - 1) / 2.0) * levels.probeStep[axis];
            if (isCube(m_shape))
                position.at[axis] = std::clamp(position.at[axis], 0.0, 1.0);
        }
        addLevel(position, levels.level, 256 - levels.nextWeight, 1.0 / levels.probes, footprint);
        if (levels.nextWeight > 0)
            addLevel(position, levels.level + 1, levels.nextWeight, 1.0 / levels.probes, footprint);
    }
}

QuadRun::Numbers Addressing::alongAxis(size_t axis, std::span<const double> coordinates, int level,
                                       std::array<QuadRun::Numbers, 2>& texels, QuadRun::Numbers& isLeftOut) const
{
    const auto [size, bits] = m_levels[level];
    const int length = std::array{size.x, size.y, size.z}[axis];
    std::array<std::int64_t, QuadRun::kLongest> positions{};
    for (size_t i = 0; i < coordinates.size(); ++i)
        positions[i] = hardwarePosition(axis, coordinates[i], length, bits);
    QuadRun::Numbers fractions{};
    int isAnyAtEdge = 0;
    for (size_t i = 0; i < coordinates.size(); ++i) {
        const auto first = static_cast<int>(positions[i] >> 8);
        fractions[i] = static_cast<int>(positions[i] & 255);
        texels[0][i] = first;
        texels[1][i] = first + 1;
        isAnyAtEdge |= first | (length - 2 - first);
    }
    for (size_t i = 0; isAnyAtEdge < 0 && i < coordinates.size(); ++i) {
        const auto [first, second] = texelsFrom(axis, texels[0][i], length);
        texels[0][i] = first;
        texels[1][i] = second;
        isLeftOut[i] |= first < 0 || second >= length ? 1 : 0;
    }
    return fractions;
}

bool Addressing::findQuads(std::span<const FetchPoint> points, const LevelChoice& levels, QuadRun& run) const
{
    if (!m_filters || m_call == FetchCall::Gather || m_shape == Shape::Linear || levels.probes > 1)
        return false;
    std::array<std::array<double, QuadRun::kLongest>, 3> coordinates{};
    QuadRun::Numbers images{};
    for (size_t i = 0; i < points.size(); ++i) {
        const Position position = positionOf(points[i]);
        for (size_t axis = 0; axis < 3; ++axis)
            coordinates[axis][i] = position.at[axis];
        images[i] = position.image;
    }
    run.quadCount = 0;
    run.isLeftOut = {};
    const auto nextWeight = static_cast<int>(levels.nextWeight);
    for (int next = 0; next < (nextWeight > 0 ? 2 : 1); ++next) {
        QuadRun::Quad& front = run.quads[run.quadCount++];
        front.level = levels.level + next;
        const auto along = [&](size_t axis, std::array<QuadRun::Numbers, 2>& texels) {
            return alongAxis(axis, std::span(coordinates[axis]).first(points.size()), front.level, texels,
                             run.isLeftOut);
        };
        const QuadRun::Numbers across = along(0, front.x);
        const QuadRun::Numbers down = along(1, front.y);
        const auto weigh = [&](QuadRun::Quad& quad, const auto& weightAt) {
            for (size_t i = 0; i < points.size(); ++i) {
                const std::array<int, 4> weights = splitOverQuad(weightAt(i), across[i], down[i]);
                for (size_t corner = 0; corner < 4; ++corner)
                    quad.weights[corner][i] = weights[corner];
            }
        };
        const int weight = next == 0 ? 256 - nextWeight : nextWeight;
        if (m_shape != Shape::ThreeD) {
            front.z = images;
            weigh(front, [&](size_t /*i*/) { return weight; });
            continue;
        }
        std::array<QuadRun::Numbers, 2> slices{};
        const QuadRun::Numbers deep = along(2, slices);
        QuadRun::Quad& back = run.quads[run.quadCount++] = {front.level, front.x, front.y, slices[1]};
        front.z = slices[0];
        weigh(front, [&](size_t i) { return weight - weightBehind(weight, deep[i]); });
        weigh(back, [&](size_t i) { return weightBehind(weight, deep[i]); });
    }
    return true;
}

} // namespace tb
