#include "sampler/TextureUnit.h"

#include "model/Layout.h"
#include "sampler/Blending.h"
#include "texel/Cube.h"
#include "texel/Packing.h"

#include <algorithm>

namespace tb {
namespace {

/// Surfaces have no sampler, and linear memory has no border color.
Sampling withoutIgnoredSettings(const Descriptor& descriptor, Sampling sampling)
{
    sampling.sampler = samplerInUse(sampling);
    if (descriptor.shape() == Shape::Linear)
        sampling.sampler.borderColor = {};
    return sampling;
}

} // namespace

TextureUnit::TextureUnit(const Descriptor& descriptor, const Sampling& sampling)
    : m_sampling(withoutIgnoredSettings(descriptor, sampling)),
      m_stored(sampledResource(descriptor, m_sampling.sampler)), m_words(wordEncoding(descriptor, m_sampling)),
      m_decoder(viewedResource(descriptor, m_sampling.sampler).format, m_sampling.sampler),
      m_hardware(descriptor, m_sampling, Precision::Hardware), m_exact(descriptor, m_sampling, Precision::Full),
      m_blockShift(viewedResource(descriptor, m_sampling.sampler).format.isBlockCompressed() ? 2 : 0)
{
    const Sampler& sampler = m_sampling.sampler;
    m_roundsLoneTexels =
        m_words == Encoding::F32 &&
        ((m_stored.isMipmapped() && sampler.mipFilter == Filter::Linear) ||
         isAnisotropic(m_stored.shape() == Shape::OneDLayered ? Shape::OneD : m_stored.shape(), sampler));
    if (const std::optional<ResourceView>& view = sampler.view) {
        m_firstLevel = view->firstLevel;
        m_firstImage = static_cast<int>(driverLayers(descriptor, *view).first);
    }
    for (size_t level = 0; level < m_stored.levelCount(); ++level) {
        const Extent size = m_stored.levelExtent(level);
        const PlaneLayout plane = packedLayout(m_stored.format, size).planes[0];
        m_elements.push_back(forKernels({plane.columns, plane.rows, size.depth}));
    }
}

Footprint TextureUnit::footprintOnSurface(const FetchPoint& point) const
{
    const Shape shape = m_stored.shape();
    const int level = std::clamp(texel::surfaceIndex(point.lod), 0, static_cast<int>(m_elements.size()) - 1);
    const texel::Int3 size = m_elements[level];
    const int layer = isLayered(shape) ? std::clamp(point.index, -1, 1 << 16) : 0;
    const int z = coordinateCount(shape) > 2 ? texel::surfaceIndex(point.at.z) : 0;
    const texel::Int3 asked{texel::surfaceIndex(point.at.x),
                            isOneDimensional(shape) ? 0 : texel::surfaceIndex(point.at.y),
                            layer * (isCube(shape) ? texel::kCubeFaces : 1) + z};
    const texel::Int3 clamped{std::clamp(asked.x, 0, size.x - 1), std::clamp(asked.y, 0, size.y - 1),
                              std::clamp(asked.z, 0, size.z - 1)};
    const bool isOutside = asked != clamped && !m_sampling.method.clampsSurface;
    Footprint footprint;
    footprint.lod = level;
    footprint.add({256, isOutside ? asked : clamped, level, isOutside});
    return footprint;
}

Footprint TextureUnit::footprintOf(const FetchPoint& point, Precision precision) const
{
    if (m_sampling.method.call == FetchCall::Surface)
        return footprintOnSurface(point);
    return (precision == Precision::Hardware ? m_hardware : m_exact).footprintOf(point);
}

std::optional<StoredPlace> TextureUnit::placeOf(const Tap& tap) const
{
    const size_t level = m_firstLevel + tap.level;
    const texel::Int3 element{tap.place.x >> m_blockShift, tap.place.y >> m_blockShift, tap.place.z + m_firstImage};
    if (tap.isBorder || element.x >= m_elements[level].x || element.y >= m_elements[level].y)
        return std::nullopt;
    return StoredPlace{level, element};
}

texel::Bits TextureUnit::elementOf(const Tap& tap, const ElementReader& read) const
{
    const std::optional<StoredPlace> place = placeOf(tap);
    return place ? read(*place) : texel::Bits{};
}

FilterInput TextureUnit::inputOf(const Tap& tap, const ElementReader& read) const
{
    return tap.isBorder ? m_decoder.border()
                        : m_decoder.decode(elementOf(tap, read), placeInBlock(tap.place.x, tap.place.y));
}

texel::Double4 TextureUnit::valueOf(const Tap& tap, const ElementReader& read) const
{
    return texel::unpack<double>(m_words, m_sampling.method.call == FetchCall::Surface ? elementOf(tap, read)
                                                                                       : inputOf(tap, read).words);
}

texel::Bits TextureUnit::gathered(const FilterInput* inputs) const
{
    const int component = m_sampling.method.component;
    const Arithmetic arithmetic = m_decoder.arithmetic(component);
    texel::Bits words{};
    IntLanes codes{};
    for (int i = 0; i < 4; ++i) {
        words[i] = inputs[i].words[component];
        codes[i] = inputs[i].codes[component];
    }
    const bool widens =
        component < m_decoder.channels() && (arithmetic == Arithmetic::Snorm8 || arithmetic == Arithmetic::Unorm16);
    return widens ? texel::bitCast<texel::Bits>(wordsOfSums(arithmetic, codes * 256)) : words;
}

texel::Bits TextureUnit::resultOf(const FilterTaps& taps) const
{
    if (taps.count == 1 && !m_roundsLoneTexels)
        return taps.inputs[0].words;
    if (m_sampling.method.call == FetchCall::Gather)
        return gathered(taps.inputs);

    constexpr IntLanes kChannel{0, 1, 2, 3};
    const int last = m_decoder.channels() - 1;
    IntLanes words = blend(m_decoder.arithmetic(0), taps);
    // The channel after those of sRGB has an arithmetic of its own.
    if (m_decoder.arithmetic(last) != m_decoder.arithmetic(0))
        words = kChannel < last ? words : blend(m_decoder.arithmetic(last), taps);
    return texel::bitCast<texel::Bits>(kChannel <= last ? words : texel::bitCast<IntLanes>(m_decoder.border().words));
}

texel::Bits TextureUnit::fetch(const FetchPoint& point, const ElementReader& read) const
{
    const Footprint footprint = footprintOf(point);
    const std::span<const Tap> taps = footprint.taps();
    if (m_sampling.method.call == FetchCall::Surface)
        return elementOf(taps[0], read);
    std::vector<double> weights(taps.size());
    std::vector<FilterInput> inputs(taps.size());
    for (size_t i = 0; i < taps.size(); ++i) {
        weights[i] = taps[i].weight;
        if (weights[i] > 0 || m_sampling.method.call == FetchCall::Gather)
            inputs[i] = inputOf(taps[i], read);
    }
    return resultOf({weights.data(), inputs.data(), taps.size(), footprint.tapsPerQuad});
}

texel::Double4 TextureUnit::fetchExactly(const FetchPoint& point, const ElementReader& read) const
{
    const Footprint footprint = footprintOf(point, Precision::Full);
    const auto exactValue = [&](const Tap& tap) {
        if (m_sampling.method.call == FetchCall::Surface)
            return valueOf(tap, read);
        if (!tap.isBorder)
            return m_decoder.decodeExactly(elementOf(tap, read), placeInBlock(tap.place.x, tap.place.y));
        texel::Double4 color = valueOf(tap, read);
        for (int c = 0; c < m_decoder.channels() && m_words == Encoding::F32; ++c)
            color[c] = m_sampling.sampler.borderColor[c];
        return color;
    };
    texel::Double4 sum{};
    for (int i = 0; const Tap& tap : footprint.taps()) {
        if (m_sampling.method.call == FetchCall::Gather) {
            sum[i++] = exactValue(tap)[m_sampling.method.component];
        } else if (tap.weight > 0) {
            const texel::Double4 value = exactValue(tap);
            for (int c = 0; c < 4; ++c)
                sum[c] += value[c] * tap.weight / 256;
        }
    }
    return sum;
}

std::string whyApproximate(const Descriptor& descriptor, const Sampling& sampling)
{
    const Sampler& sampler = sampling.sampler;
    const FetchCall call = sampling.method.call;
    if (call == FetchCall::Surface || call == FetchCall::Gather || descriptor.shape() == Shape::Linear)
        return {};
    const Descriptor viewed = viewedResource(descriptor, sampler);
    const bool hasLevels = viewed.levelCount() > 1;
    if (call == FetchCall::Grad && isAnisotropic(viewed.shape(), sampler))
        return "The model only approximates where anisotropic filtering puts its probes.";
    if (readsIntegers(viewed.format, sampler) &&
        (sampler.filter == Filter::Linear || (hasLevels && sampler.mipFilter == Filter::Linear)))
        return "The model only approximates the filtering of integers, which CUDA leaves undefined.";
    if (hasLevels && call == FetchCall::Grad && isCube(viewed.shape()))
        return "The model only approximates the LOD of gradients on a cube, above all across its edges.";
    const bool biasesOptimized = sampler.trilinearOptimization && sampler.maxAnisotropy > 1 && sampler.mipBias != 0;
    if (hasLevels && (call == FetchCall::Grad || (call == FetchCall::Lod && biasesOptimized)))
        return "The model's LOD may be a few 256ths of a level from the hardware's.";
    return {};
}

} // namespace tb
