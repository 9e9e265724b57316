#include "sampler/Sampler.h"

#include "base/Checked.h"
#include "model/ModelFields.h"
#include "sampler/FetchText.h"
#include "texel/Cube.h"
#include <algorithm>

namespace tb {

static void listFields(Fields& field, AddressMode& mode)
{
    field.asName(mode, kAddressModeNames);
}

static void listFields(Fields& field, Filter& filter)
{
    field.asName(filter, kFilterNames);
}

static void listFields(Fields& field, ResourceView& view)
{
    field.required("format", view.format);
    field.required("first_level", view.firstLevel);
    field.required("last_level", view.lastLevel);
    field.required("first_layer", view.firstLayer);
    field.required("last_layer", view.lastLayer);
}

void listFields(Fields& field, Sampler& sampler)
{
    // JSON has no infinity, and the hardware tells no LOD beyond these apart.
    for (float* lod : {&sampler.mipBias, &sampler.minLod, &sampler.maxLod})
        *lod = texel::clampTo(*lod, -1e6F, 1e6F);
    field("address", sampler.address);
    field("filter", sampler.filter);
    if (!field.isReading() || field.has("border_color"))
        field.at("border_color").asText(sampler.borderColor, borderColorText, parseBorderColor);
    field("normalized_coords", sampler.normalizedCoordinates);
    field("read_as_integer", sampler.readAsInteger);
    field("srgb", sampler.srgb);
    field("seamless", sampler.seamless);
    field("anisotropy", sampler.maxAnisotropy);
    field("mip_filter", sampler.mipFilter);
    field("mip_bias", sampler.mipBias);
    field("min_lod", sampler.minLod);
    field("max_lod", sampler.maxLod);
    field("trilinear_optimization", sampler.trilinearOptimization);
    field("plane", sampler.plane);
    field.writeIf(sampler.view.has_value(), "view", sampler.view);
}

const Sampler& samplerInUse(const Sampling& sampling)
{
    static const Sampler none;
    return sampling.method.call == FetchCall::Surface ? none : sampling.sampler;
}

Sampler defaultSampler(const Descriptor& descriptor)
{
    Sampler sampler;
    sampler.normalizedCoordinates = descriptor.isMipmapped() || isCube(descriptor.shape());
    sampler.srgb = descriptor.format.row().srgb;
    sampler.maxLod = static_cast<float>(descriptor.levelCount() - 1);
    return sampler;
}

ResourceView wholeView(const Descriptor& descriptor)
{
    const Format format = descriptor.format.encoding() == Encoding::Unorm1010102 ? Format(Encoding::U32, 1)
                                                                                 : descriptor.format.asIntegers();
    return {format, 0, descriptor.levelCount() - 1, 0, descriptor.layers() - 1};
}

const std::vector<Format>& viewFormats()
{
    static const std::vector<Format> formats = [] {
        using enum Encoding;
        std::vector<Format> list;
        for (const Encoding encoding : {U8, I8, U16, I16, U32, I32, F16, F32}) {
            for (const int channels : {1, 2, 4})
                list.emplace_back(encoding, channels);
        }
        for (const FormatRow& row : formatTable()) {
            if (const Format format(row, row.channels); format.isBlockCompressed() && !row.srgb)
                list.push_back(format);
        }
        return list;
    }();
    return formats;
}

std::pair<size_t, size_t> driverLayers(const Descriptor& descriptor, const ResourceView& view)
{
    const size_t first = view.firstLayer * imagesPerLayer(descriptor.shape());
    return {first, first + view.lastLayer - view.firstLayer};
}

unsigned driverFlags(const Sampler& sampler)
{
    return (sampler.readAsInteger ? 0x01U : 0) | (sampler.normalizedCoordinates ? 0x02U : 0) |
           (sampler.srgb ? 0x10U : 0) | (sampler.trilinearOptimization ? 0 : 0x20U) | (sampler.seamless ? 0x40U : 0);
}

Descriptor sampledResource(const Descriptor& descriptor, const Sampler& sampler)
{
    const Format format = descriptor.format;
    if (format.planeCount() == 1 || sampler.plane >= format.planeCount())
        return descriptor;
    const PlaneShape element = format.plane(sampler.plane);
    const bool isWide = format.row().yuv.bits > 8;
    Descriptor plane = descriptor;
    plane.width /= element.width;
    plane.height /= element.height;
    plane.format = {isWide ? Encoding::U16 : Encoding::U8, static_cast<int>(element.bytes) / (isWide ? 2 : 1)};
    return plane;
}

Descriptor viewedResource(const Descriptor& descriptor, const Sampler& sampler)
{
    Descriptor viewed = sampledResource(descriptor, sampler);
    if (!sampler.view)
        return viewed;
    const ResourceView& view = *sampler.view;
    viewed.format = view.format;
    viewed.width *= view.format.blockSide();
    viewed.height *= view.format.blockSide();
    const size_t layers = view.lastLayer - view.firstLayer + 1;
    Descriptor narrowed =
        Descriptor::of(viewed.shape(), viewed.levelExtent(view.firstLevel), layers, view.format, viewed.flags);
    narrowed.mipLevels = viewed.isMipmapped() ? view.lastLevel - view.firstLevel + 1 : 0;
    return narrowed;
}

size_t addressedAxes(Shape shape)
{
    if (shape == Shape::Linear)
        return 0;
    return isCube(shape) ? 2 : coordinateCount(shape);
}

size_t coordinateCount(Shape shape)
{
    if (isCube(shape) || shape == Shape::ThreeD)
        return 3;
    return isOneDimensional(shape) ? 1 : 2;
}

bool hasNormalizedCoordinates(const Descriptor& descriptor, const Sampler& sampler)
{
    return descriptor.shape() != Shape::Linear &&
           (sampler.normalizedCoordinates || descriptor.levelCount() > 1 || isCube(descriptor.shape()));
}

texel::Float3 coordinateExtent(const Descriptor& descriptor, const Sampler& sampler)
{
    const Extent size =
        hasNormalizedCoordinates(descriptor, sampler) ? Extent{} : viewedResource(descriptor, sampler).size();
    return {static_cast<float>(size.width), static_cast<float>(size.height), static_cast<float>(size.depth)};
}

FetchPoint pointWithin(const Descriptor& descriptor, const Sampling& sampling, texel::Float3 place, size_t image,
                       FetchPoint point)
{
    const Shape shape = descriptor.shape();
    const auto face = static_cast<int>(image % kFaces);
    const auto texelAt = [](float share, size_t length) {
        return static_cast<int>(share * static_cast<double>(length));
    };
    point.index =
        shape == Shape::Linear ? texelAt(place.x, descriptor.width) : static_cast<int>(image / imagesPerLayer(shape));
    if (sampling.method.call == FetchCall::Surface) {
        const Extent size = descriptor.levelExtent(
            std::clamp(texel::surfaceIndex(point.lod), 0, static_cast<int>(descriptor.levelCount()) - 1));
        point.at = {static_cast<float>(texelAt(place.x, size.width)), static_cast<float>(texelAt(place.y, size.height)),
                    static_cast<float>(isCube(shape) ? face : texelAt(place.z, size.depth))};
    } else if (isCube(shape)) {
        // Rounded, so that the direction reads well.
        const auto centered = [](float share) { return static_cast<float>(std::round((2.0 * share - 1) * 1e6) / 1e6); };
        point.at = texel::faceToDirection(face, centered(place.x), centered(place.y));
    } else {
        const texel::Float3 extent = coordinateExtent(descriptor, sampling.sampler);
        point.at = {place.x * extent.x, place.y * extent.y, place.z * extent.z};
    }
    return point;
}

bool isAnisotropic(Shape shape, const Sampler& sampler)
{
    return sampler.maxAnisotropy > 1 && shape != Shape::ThreeD && shape != Shape::OneDLayered && shape != Shape::Linear;
}

bool readsIntegers(Format format, const Sampler& sampler)
{
    return texel::isInteger(format.encoding()) && (sampler.readAsInteger || format.asNormalized() == format);
}

int srgbChannels(Format format, const Sampler& sampler)
{
    const Format bytes = format.decoded().asNormalized();
    const bool decodes = sampler.srgb && !readsIntegers(format, sampler) && bytes.encoding() == Encoding::Unorm8 &&
                         (format.isPlain() || bytes.channels() == 4);
    if (!decodes)
        return 0;
    return bytes.channels() == 4 ? 3 : 1;
}

Format returnedFormat(const Descriptor& descriptor, const Sampling& sampling)
{
    if (sampling.method.call == FetchCall::Surface)
        return descriptor.format.asIntegers();
    const Format format = viewedResource(descriptor, sampling.sampler).format;
    return readsIntegers(format, sampling.sampler) ? format : format.decoded().asNormalized();
}

Encoding wordEncoding(const Descriptor& descriptor, const Sampling& sampling)
{
    const Encoding returned = returnedFormat(descriptor, sampling).encoding();
    if (sampling.method.call == FetchCall::Surface)
        return returned;
    if (!texel::isInteger(returned))
        return Encoding::F32;
    return texel::isSignedInteger(returned) ? Encoding::I32 : Encoding::U32;
}

} // namespace tb
