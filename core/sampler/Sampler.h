#pragma once

#include "model/Descriptor.h"
#include "texel/Fetch.h"

#include <optional>

namespace tb {

class Fields;

using texel::FetchCall;
using texel::FetchMethod;
using texel::FetchPoint;

/// With the driver's numbers, as is Filter.
enum class AddressMode : std::uint8_t { Wrap, Clamp, Mirror, Border };
inline constexpr std::array kAddressModeNames{"wrap", "clamp", "mirror", "border"};
enum class Filter : std::uint8_t { Point, Linear };
inline constexpr std::array kFilterNames{"point", "linear"};
inline constexpr std::array kFetchCallNames{"plain", "lod", "grad", "gather", "surface"};

/// CUDA_RESOURCE_VIEW_DESC, whose size follows from the array and the format. Both ranges include their last number.
struct ResourceView {
    Format format;
    size_t firstLevel = 0;
    size_t lastLevel = 0;
    size_t firstLayer = 0; ///< Or cube. driverLayers() gives what the driver takes.
    size_t lastLayer = 0;
    bool operator==(const ResourceView&) const = default;
};

/// Everything that cuTexObjectCreate takes besides the resource: CUDA_TEXTURE_DESC and a view. It can hold mistakes.
struct Sampler {
    std::array<AddressMode, 3> address{AddressMode::Clamp, AddressMode::Clamp, AddressMode::Clamp};
    Filter filter = Filter::Point;
    texel::Float4 borderColor{};
    bool normalizedCoordinates = false;
    bool readAsInteger = false;
    bool srgb = false;
    bool seamless = false;
    unsigned maxAnisotropy = 1;
    Filter mipFilter = Filter::Point;
    float mipBias = 0;
    float minLod = 0;
    float maxLod = 0;
    bool trilinearOptimization = true;
    std::optional<ResourceView> view;
    size_t plane = 0; ///< Of a planar YUV array: the one from cuArrayGetPlane that the texture is made over.
    bool operator==(const Sampler&) const = default;
};

/// Its stored form. A new member gets a line there.
void listFields(Fields& field, Sampler& sampler);

/// How an array is read: through which texture or surface object, and with which call.
struct Sampling {
    Sampler sampler;
    FetchMethod method;
    bool operator==(const Sampling&) const = default;
};

/// A surface has no sampler, so this is the default one for it.
const Sampler& samplerInUse(const Sampling& sampling);

/// Point-filtered and clamped, with what the array demands, and reaching all of its levels.
Sampler defaultSampler(const Descriptor& descriptor);
/// All levels and layers, in the array's format or its integer twin.
ResourceView wholeView(const Descriptor& descriptor);
/// The formats of CUresourceViewFormat in its order, from 1 on.
const std::vector<Format>& viewFormats();
/// The firstLayer and lastLayer of CUDA_RESOURCE_VIEW_DESC. For a layered cubemap the driver counts the first in faces,
/// but the distance to the last in cubes.
std::pair<size_t, size_t> driverLayers(const Descriptor& descriptor, const ResourceView& view);
/// The CU_TRSF_ bits.
unsigned driverFlags(const Sampler& sampler);

/// The array that a texture is made over: itself, or the sampler's plane of a YUV array.
Descriptor sampledResource(const Descriptor& descriptor, const Sampler& sampler);
/// The array as fetches see it: with the view's format, size, levels and layers.
Descriptor viewedResource(const Descriptor& descriptor, const Sampler& sampler);

/// The axes that address modes apply to: 1 to 3, 2 for a cube's faces, and 0 for linear memory.
size_t addressedAxes(Shape shape);
/// The numbers in a coordinate or direction, and in a gradient, without the layer.
size_t coordinateCount(Shape shape);
/// True where coordinates run from 0 to 1, by the flag or because the resource takes no others.
bool hasNormalizedCoordinates(const Descriptor& descriptor, const Sampler& sampler);
/// The coordinates of the far corner of the viewed resource: its size, or ones.
texel::Float3 coordinateExtent(const Descriptor& descriptor, const Sampler& sampler);
/// The point at a place within an image of the viewed resource, given from 0 to 1 along each axis. It keeps the LOD and
/// the gradients of `point`.
FetchPoint pointWithin(const Descriptor& descriptor, const Sampling& sampling, texel::Float3 place, size_t image,
                       FetchPoint point = {});
/// True where gradients spread a fetch over several probes.
bool isAnisotropic(Shape shape, const Sampler& sampler);
/// True where fetches from the viewed `format` return integers.
bool readsIntegers(Format format, const Sampler& sampler);
/// The leading channels of the viewed `format` that fetches decode from sRGB.
int srgbChannels(Format format, const Sampler& sampler);

/// The plain format whose texels have the values that the calls return, before filtering: unorm8x4 for u8x4 read
/// normalized.
Format returnedFormat(const Descriptor& descriptor, const Sampling& sampling);
/// The encoding of the words that Device::sample() gives: four 32-bit numbers, or for a surface the array's own.
Encoding wordEncoding(const Descriptor& descriptor, const Sampling& sampling);

} // namespace tb
