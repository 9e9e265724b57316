#include "import/Samples.h"

#include "base/Parallel.h"
#include "document/Texture.h"
#include "model/Validation.h"
#include "pixels/PixelWork.h"
#include "texel/FaceLabel.h"

#include <algorithm>

namespace tb {
namespace {

using texel::Float3;
using texel::Float4;

Float3 mixColors(Float3 from, Float3 to, float amount)
{
    amount = std::clamp(amount, 0.F, 1.F);
    return from * (1 - amount) + to * amount;
}

Float3 unitLength(Float3 vector)
{
    return vector * (1 / std::sqrt(dot(vector, vector)));
}

/// An evening sky over hills and a tiled floor, in linear light. Everything runs on across the edges of the faces, so a
/// face that is turned or flipped shows at once. The sun is far brighter than 1, for trying exposure.
Float3 landscape(Float3 d)
{
    const Float3 haze{0.95F, 0.55F, 0.32F};
    const float towardSun = std::max(dot(d, unitLength({0.62F, 0.2F, 0.75F})), 0.F);
    const float bearing = std::atan2(d.x, d.z);
    if (d.y < 0) {
        const float distance = -1.5F / d.y;
        const float tiles = std::sin(d.x * distance * texel::kPi) * std::sin(d.z * distance * texel::kPi);
        const Float3 floor =
            mixColors({0.012F, 0.022F, 0.04F}, {0.06F, 0.1F, 0.15F}, 0.5F + tiles * 60 / (distance * distance));
        return mixColors(haze * 0.22F, floor, std::exp(-distance * 0.07F) * 1.15F);
    }
    Float3 color = mixColors(haze, {0.16F, 0.36F, 0.72F}, std::pow(d.y * 2.2F, 0.7F));
    color = mixColors(color, {0.02F, 0.08F, 0.32F}, (d.y - 0.3F) * 1.3F);
    color = color + Float3{1, 0.6F, 0.25F} * (0.7F * std::pow(towardSun, 40.F));
    color = mixColors(color, {40, 30, 16}, (towardSun - 0.9988F) * 4000);
    for (const float range : {1.F, 2.F}) {
        const float ridge = (0.1F + 0.035F * std::sin(3 * bearing + range * 2) + 0.02F * std::sin(8 * bearing + range) +
                             0.006F * std::sin(23 * bearing * range)) /
                            range;
        color = mixColors(color, Float3{0.26F, 0.17F, 0.24F} * (1 / (range * range)), (ridge - d.y) * 500);
    }
    return color;
}

Float4 labelledCubemapTexel(float u, float v, size_t face)
{
    constexpr std::array<Float3, 3> kAxisColors{{{1, 0.25F, 0.2F}, {0.3F, 1, 0.3F}, {0.45F, 0.7F, 1}}};
    const float s = 2 * u - 1;
    const float t = 2 * v - 1;
    const Float3 scene = landscape(unitLength(texel::faceToDirection(static_cast<int>(face), s, t)));
    const float distance = texel::distanceToFaceLabel(static_cast<int>(face), s * 6, t * 6);
    const Float3 outlined = mixColors(scene, {0.004F, 0.006F, 0.012F}, (0.25F - distance) * 50);
    const Float3 color = mixColors(outlined, kAxisColors[face / 2], (0.16F - distance) * 50);
    return {{color.x, color.y, color.z, 1}};
}

/// A hollow ball that holds a ring and three beads of rising density, as a CT phantom might.
Float4 volumeTexel(Float3 p)
{
    const auto inside = [](float distance) { return std::clamp(0.5F - distance * 64, 0.F, 1.F); };
    const auto ball = [&](Float3 center, float radius) {
        const Float3 offset = p + center * -1;
        return inside(std::sqrt(dot(offset, offset)) - radius);
    };
    const float ring = inside(std::hypot(std::hypot(p.x, p.y) - 0.5F, p.z - 0.3F * p.x) - 0.12F);
    const float density =
        std::max({0.35F * ball({}, 0.92F) - 0.27F * ball({}, 0.85F), 0.7F * ring, 0.5F * ball({-0.15F, 0.1F, 0}, 0.16F),
                  0.8F * ball({0.17F, -0.12F, 0.05F}, 0.11F), ball({0.1F, 0.3F, -0.5F}, 0.18F)});
    return {{density}};
}

/// Red rises with x, green with y, and blue with the layer.
Float4 rampTexel(float u, float v, float w)
{
    return {{u, v, w, 1}};
}

Descriptor sampleDescriptor(Sample sample)
{
    switch (sample) {
    case Sample::LabelledCubemap: return Descriptor::of(Shape::Cubemap, {512, 512, 1}, 1, {Encoding::F16, 4}, 0, 10);
    case Sample::Volume: return Descriptor::of(Shape::ThreeD, {128, 128, 128}, 1, {Encoding::Unorm16, 1});
    default: return Descriptor::of(Shape::TwoDLayered, {256, 256, 1}, 8, {Encoding::Unorm8, 4});
    }
}

Float4 sampleTexel(Sample sample, texel::Int3 at, texel::Int3 size)
{
    const auto center = [](int index, int length) {
        return (static_cast<float>(index) + 0.5F) / static_cast<float>(length);
    };
    const Float3 unit{center(at.x, size.x), center(at.y, size.y), center(at.z, size.z)};
    switch (sample) {
    case Sample::LabelledCubemap: return labelledCubemapTexel(unit.x, unit.y, static_cast<size_t>(at.z));
    case Sample::Volume: return volumeTexel(unit * 2 + Float3{-1, -1, -1});
    default: return rampTexel(unit.x, unit.y, unit.z);
    }
}

} // namespace

Result<LoadedArray> makeSample(Sample sample, Device& device, Progress& progress)
{
    progress.beginStage("Generating");
    const Descriptor descriptor = withSurfaceWhereLegal(sampleDescriptor(sample), device.limits());
    const ArrayPtr array = TB_TRY(device.create(descriptor));
    const Texture texture{array, sample == Sample::LayeredRamp ? pictureTags() : guessedTags(descriptor.format)};
    const Extent extent = descriptor.levelExtent(0);
    const HostBuffer packed = TB_TRY(HostBuffer::allocate(packedBytes(descriptor.format, extent)));
    const texel::LinearStorage storage = packedStorage(descriptor.format, extent, packed.data());
    const texel::Conversion conversion = makeConversion({Encoding::F32, 4}, descriptor.format);
    const texel::Int3 size = forKernels(extent);
    parallelFor(extent.height * extent.depth, 16, [&](size_t begin, size_t end) {
        std::uint32_t clamped = 0;
        for (int row = static_cast<int>(begin); row < static_cast<int>(end); ++row) {
            for (texel::Int3 at{0, row % size.y, row / size.y}; at.x < size.x; ++at.x)
                storage.store(0, at.x, at.y, at.z,
                              conversion(texel::vectorCast<double>(sampleTexel(sample, at, size)), clamped));
        }
    });
    TB_TRY(device.upload(wholeLevel(*texture.array), packed.bytes()));
    TB_TRY(PixelWork(device, progress).generateMips(*texture.array, texture.tags));
    return LoadedArray{texture, {}};
}

} // namespace tb
