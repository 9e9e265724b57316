#include "sampler/LevelOfDetail.h"

#include "texel/Cube.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

using texel::Float3;

/// The texture unit estimates a length without a square root.
double gradientLength(Float3 gradient, Precision precision)
{
    if (precision == Precision::Full)
        return std::hypot(gradient.x, gradient.y, gradient.z);
    const double x = std::abs(gradient.x);
    const double y = std::abs(gradient.y);
    const double z = std::abs(gradient.z);
    const double longest = std::max({x, y, z});
    const double shortest = std::min({x, y, z});
    return longest + (x + y + z - longest - shortest) * (11.0 / 32) + shortest / 4;
}

/// The gradient in texels of the first level. On a cube it is the step across the plane of the face.
Float3 gradientInTexels(const Descriptor& viewed, const Sampler& sampler, Float3 at, Float3 gradient)
{
    const Extent size = viewed.size();
    if (isCube(viewed.shape())) {
        const int face = texel::directionToFace(at).face;
        const Float3 normal = texel::faceToDirection(face, 0, 0);
        const auto onFace = [&](Float3 direction) { return direction * (1 / std::abs(dot(direction, normal))); };
        const Float3 step = (onFace(at + gradient) - onFace(at)) * (0.5F * static_cast<float>(size.width));
        return {dot(step, texel::faceToDirection(face, 1, 0) - normal),
                dot(step, texel::faceToDirection(face, 0, 1) - normal), 0};
    }
    const size_t axes = coordinateCount(viewed.shape());
    const auto scale = [&](size_t length) { return sampler.normalizedCoordinates ? static_cast<float>(length) : 1; };
    return {gradient.x * scale(size.width), axes > 1 ? gradient.y * scale(size.height) : 0,
            axes > 2 ? gradient.z * scale(size.depth) : 0};
}

/// Returns the LOD before its bias, and sets the probes.
double lodOfGradients(const Descriptor& viewed, const Sampler& sampler, const FetchPoint& point, Precision precision,
                      LevelChoice& choice)
{
    const Float3 dx = gradientInTexels(viewed, sampler, point.at, point.dx);
    const Float3 dy = gradientInTexels(viewed, sampler, point.at, point.dy);
    // The hardware also measures along the two diagonals of the pixel.
    const std::array candidates{dx, dy, (dx + dy) * (11.F / 16), (dx - dy) * (11.F / 16)};
    const Float3 major = std::ranges::max(std::span(candidates).first(precision == Precision::Hardware ? 4 : 2), {},
                                          [&](Float3 each) { return gradientLength(each, precision); });
    const double longest = gradientLength(major, precision);
    if (!isAnisotropic(viewed.shape(), sampler) || !std::isnormal(longest))
        return std::log2(longest);

    const double area = std::abs(1.0 * dx.x * dy.y - 1.0 * dx.y * dy.x);
    const double across = std::clamp(area / longest, longest / std::min(sampler.maxAnisotropy, 16U), longest);
    const double ratio = longest / std::max(across, 1.0);
    if (ratio > 1) {
        choice.probes = std::min(2 * static_cast<int>(std::ceil(ratio / 2)), 16);
        // The probes lie so that they spread as far as a box of the footprint's length does.
        const double spacing = std::sqrt((ratio * ratio - 1) / (choice.probes * choice.probes - 1)) / ratio;
        const auto perTexel = [&](size_t length) {
            return sampler.normalizedCoordinates ? 1 / static_cast<double>(length) : 1;
        };
        choice.probeStep = {major.x * spacing * perTexel(viewed.width),
                            major.y * spacing * perTexel(viewed.size().height)};
    }
    return std::log2(across);
}

/// The optimization comes with anisotropy. It blends two levels only over the middle of the way between them.
double optimizedTrilinear(double lod, unsigned anisotropy)
{
    constexpr std::array<std::pair<double, double>, 3> kStartAndSlope{{{42, 1.5}, {54, 1.75}, {64, 2}}};
    const auto [start, slope] = kStartAndSlope[std::min<size_t>(anisotropy / 4, 2)];
    const double whole = std::floor(lod);
    return whole + std::clamp(std::floor(((lod - whole) * 256 - start) * slope), 0.0, 256.0) / 256;
}

} // namespace

LevelChoice chooseLevels(const Descriptor& viewed, const Sampler& sampler, FetchCall call, const FetchPoint& point,
                         Precision precision)
{
    LevelChoice choice;
    if (call == FetchCall::Gather || (viewed.mipLevels < 2 && call != FetchCall::Grad))
        return choice;

    // The hardware holds each of these in 256ths of a level.
    const bool isHardware = precision == Precision::Hardware;
    const auto bounded = [](double lod) { return std::isnan(lod) ? 0 : std::clamp(lod, -64.0, 64.0); };
    const auto setting = [&](double lod) { return isHardware ? std::trunc(bounded(lod) * 256) / 256 : bounded(lod); };
    double lod = call == FetchCall::Lod ? setting(point.lod) : 0;
    if (call == FetchCall::Grad) {
        lod = bounded(lodOfGradients(viewed, sampler, point, precision, choice));
        // The offset is fitted: it stands for the rounding within the hardware's logarithm.
        lod = isHardware ? std::floor(lod * 256 + 0.15) / 256 : lod;
    }
    lod += call == FetchCall::Plain ? 0 : setting(sampler.mipBias);
    if (isHardware && sampler.trilinearOptimization && sampler.maxAnisotropy > 1)
        lod = optimizedTrilinear(lod, sampler.maxAnisotropy);
    lod = std::max(std::min(lod, setting(sampler.maxLod)), setting(sampler.minLod));
    choice.lod = std::clamp(lod, 0.0, static_cast<double>(viewed.levelCount() - 1));

    choice.level = static_cast<int>(choice.lod + (sampler.mipFilter == Filter::Point ? 0.5 : 0));
    choice.nextWeight = sampler.mipFilter == Filter::Point ? 0 : (choice.lod - choice.level) * 256;
    return choice;
}

} // namespace tb
