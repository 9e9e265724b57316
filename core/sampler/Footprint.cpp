#include "sampler/Footprint.h"

#include "model/Layout.h"
#include "sampler/LevelOfDetail.h"
#include "texel/Cube.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Baseline x86-64 has no instruction for it, and the library call is slow. `value` is below 2^63.
double roundedDown(double value)
{
    const auto whole = static_cast<double>(static_cast<std::int64_t>(value));
    return whole > value ? whole - 1 : whole;
}

/// The texture unit keeps 21 bits of a normalized coordinate's fraction, and up to two more for a large level.
double stepsPerUnitOf(const Descriptor& viewed, Extent level)
{
    const size_t longest = std::max({level.width, level.height, viewed.shape() == Shape::ThreeD ? level.depth : 1});
    const size_t widest = viewed.isMipmapped() || viewed.depth > 0 ? 16384 : 65536;
    return 1 << (21 + (longest > 8192 ? 1 : 0) + (longest > widest ? 1 : 0));
}

/// A corner of a cube has three texels around it. They share the weight of the fourth.
void spreadOverCorner(std::array<Tap, 4>& quad, size_t missing, Precision precision)
{
    const double weight = std::exchange(quad[missing].weight, 0);
    const double third = precision == Precision::Hardware ? roundedDown((weight + 1) / 3) : weight / 3;
    quad[missing ^ 1].weight += third;
    quad[missing ^ 2].weight += third;
    quad[missing ^ 3].weight += weight - 2 * third;
}

} // namespace

Addressing::Addressing(const Descriptor& descriptor, const Sampling& sampling, Precision precision)
    : m_viewed(viewedResource(descriptor, sampling.sampler)), m_shape(m_viewed.shape()), m_sampler(sampling.sampler),
      m_call(sampling.method.call), m_precision(precision),
      m_filters(m_sampler.filter == Filter::Linear || m_call == FetchCall::Gather),
      m_crossesEdges(m_sampler.seamless && m_filters), m_address(m_sampler.address)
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
    for (size_t level = 0; level < m_viewed.levelCount(); ++level)
        m_levels.push_back(
            {forKernels(m_viewed.levelExtent(level)), stepsPerUnitOf(m_viewed, m_viewed.levelExtent(level))});
}

double Addressing::share(double weight, double fraction) const
{
    const double product = weight * fraction / 256;
    return m_precision == Precision::Hardware ? roundedDown(product + 0.5) : product;
}

Addressing::Position Addressing::positionOf(const FetchPoint& point) const
{
    // The layer is unsigned, so a negative one clamps to the last.
    const auto layer = static_cast<int>(std::min<size_t>(static_cast<unsigned>(point.index), m_viewed.layers() - 1));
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

Addressing::AxisTaps Addressing::alongAxis(size_t axis, double coordinate, int length, double stepsPerUnit) const
{
    const AddressMode mode = m_address[axis];
    const bool isHardware = m_precision == Precision::Hardware;
    // Floats this large are even, so they stand for all that are larger under every address mode.
    double position = std::clamp(coordinate, -0x1p26, 0x1p26);
    if (m_sampler.normalizedCoordinates) {
        if (isHardware)
            position = roundedDown(position * stepsPerUnit) / stepsPerUnit;
        const bool repeats = mode == AddressMode::Wrap || mode == AddressMode::Mirror;
        position = (repeats ? position - 2 * roundedDown(position / 2) : std::clamp(position, -2.0, 3.0)) * length;
    }
    if (m_filters)
        position = isHardware ? roundedDown(position * 256 + 0.5) / 256 - 0.5 : position - 0.5;

    if (mode == AddressMode::Clamp && !m_crossesEdges && m_call != FetchCall::Gather)
        position = std::clamp(position, 0.0, length - 1.0);

    const double first = roundedDown(position);
    AxisTaps taps{{}, {}, m_filters ? (position - first) * 256 : 0};
    for (size_t i = 0; i < 2; ++i) {
        int index = static_cast<int>(first) + static_cast<int>(i);
        if ((index < 0 || index >= length) && !m_crossesEdges) {
            const int inPeriod = (index + 2 * length) % (2 * length);
            taps.isBorder[i] = mode == AddressMode::Border;
            if (mode == AddressMode::Clamp)
                index = std::clamp(index, 0, length - 1);
            else if (mode == AddressMode::Wrap)
                index = inPeriod % length;
            else if (mode == AddressMode::Mirror)
                index = std::min(inPeriod, 2 * length - 1 - inPeriod);
        }
        taps.index[i] = index;
    }
    return taps;
}

void Addressing::addQuad(const AxisTaps& x, const AxisTaps& y, Tap plane, double scale, Footprint& footprint) const
{
    // The weight is split between the columns, and then each column's between its rows, so none is lost to rounding.
    const double right = share(plane.weight, x.fraction);
    const double topLeft = share(plane.weight - right, 256 - y.fraction);
    const double bottomRight = share(right, y.fraction);
    const std::array weights{topLeft, right - bottomRight, plane.weight - right - topLeft, bottomRight};
    std::array<Tap, 4> quad{};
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
    const auto [size, steps] = m_levels[level];
    const AxisTaps x = alongAxis(0, position.at[0], size.x, steps);
    const AxisTaps y = alongAxis(1, position.at[1], size.y, steps);
    const AxisTaps z = m_shape == Shape::ThreeD ? alongAxis(2, position.at[2], size.z, steps)
                                                : AxisTaps{{position.image, position.image}, {}, 0};
    if (!m_filters)
        return footprint.add({weight * scale,
                              {x.index[0], y.index[0], z.index[0]},
                              level,
                              x.isBorder[0] || y.isBorder[0] || z.isBorder[0]});
    const double behind = weight - share(weight, 256 - z.fraction);
    addQuad(x, y, {weight - behind, {0, 0, z.index[0]}, level, z.isBorder[0]}, scale, footprint);
    if (behind > 0)
        addQuad(x, y, {behind, {0, 0, z.index[1]}, level, z.isBorder[1]}, scale, footprint);
}

Footprint Addressing::footprintOf(const FetchPoint& point) const
{
    Footprint footprint;
    if (m_shape == Shape::Linear) {
        footprint.add({256, {point.index, 0, 0}, 0, point.index < 0 || point.index >= m_levels[0].size.x});
        return footprint;
    }

    const Position center = positionOf(point);
    const LevelChoice levels = chooseLevels(m_viewed, m_sampler, m_call, point, m_precision);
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
    return footprint;
}

} // namespace tb
