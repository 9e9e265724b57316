#include "measure/FetchExplanation.h"

#include "document/Texture.h"
#include "model/DescriptorText.h"
#include "sampler/FetchText.h"
#include "texel/Packing.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tb {
namespace {

using ElementKey = std::tuple<size_t, int, int, int>;

ElementKey keyOf(const StoredPlace& place)
{
    return {place.level, place.element.x, place.element.y, place.element.z};
}

Result<texel::Bits> readElement(Array& array, size_t plane, const StoredPlace& place, Device& device)
{
    const PlaneShape element = array.format().plane(plane);
    const Region texel{place.level,
                       place.element.x * element.width,
                       place.element.y * element.height,
                       static_cast<size_t>(place.element.z),
                       {}};
    const Region region = alignedToBlocks(array.descriptor(), texel);
    std::vector<std::byte> bytes(packedBytes(array.format(), region.size));
    TB_TRY(device.readBack({&array, region}, bytes, {.logged = false}));
    return packedStorage(array.format(), region.size, bytes.data(), {0, texel.x - region.x, texel.y - region.y, 0, {}})
        .load(static_cast<int>(plane), 0, 0, 0);
}

std::string touchedPlaceText(const Descriptor& descriptor, const Tap& tap, const std::optional<StoredPlace>& stored,
                             FetchCall call)
{
    const Shape shape = descriptor.shape();
    if (!stored)
        return tap.isBorder && call != FetchCall::Surface && shape != Shape::Linear ? "border" : "outside";
    const auto image = static_cast<size_t>(stored->element.z);
    std::string text =
        isOneDimensional(shape) ? fmt::format("{}", tap.place.x) : fmt::format("{}, {}", tap.place.x, tap.place.y);
    if (shape == Shape::ThreeD)
        text += fmt::format(", {}", image);
    if (isCube(shape))
        text += fmt::format(" on {}", faceLabel(image % kFaces));
    if (isLayered(shape))
        text += fmt::format(", {} {}", layerNoun(shape), image / imagesPerLayer(shape));
    return descriptor.levelCount() > 1 ? fmt::format("{}, mip {}", text, stored->level) : text;
}

std::vector<Tap> mergedTaps(const Footprint& footprint, FetchCall call)
{
    std::vector<Tap> taps;
    for (const Tap& tap : footprint.taps()) {
        const auto same = std::ranges::find_if(
            taps, [&](const Tap& other) { return other.level == tap.level && other.place == tap.place; });
        if (call == FetchCall::Gather || (same == taps.end() && tap.weight > 0))
            taps.push_back(tap);
        else if (same != taps.end())
            same->weight += tap.weight;
    }
    return taps;
}

double largestDifference(const texel::Double4& a, const texel::Double4& b, int channels)
{
    double largest = 0;
    for (int c = 0; c < channels; ++c) {
        const double difference = a[c] == b[c] || (std::isnan(a[c]) && std::isnan(b[c])) ? 0 : a[c] - b[c];
        largest = std::abs(difference) <= std::abs(largest) || std::isnan(largest) ? largest : difference;
    }
    return largest;
}

} // namespace

double FetchExplanation::error() const
{
    return largestDifference(value, exact, channels);
}

std::string FetchExplanation::numberText(double number) const
{
    return integers ? fmt::format("{:.10g}", number) : fmt::format("{}", static_cast<float>(number));
}

std::string weightText(double weight)
{
    return fmt::format("{:.3g}/256", weight);
}

Result<FetchExplanation> explainFetch(Array& array, const Sampling& sampling, const FetchPoint& point, Device& device)
{
    const Descriptor& descriptor = array.descriptor();
    const texel::Bits words = TB_TRY(device.sample(array, sampling, {&point, 1})).front();
    const TextureUnit unit(descriptor, sampling);
    std::map<ElementKey, texel::Bits> elements;
    for (const Precision precision : {Precision::Hardware, Precision::Full}) {
        const Footprint footprint = unit.footprintOf(point, precision);
        for (const Tap& tap : footprint.taps()) {
            const std::optional<StoredPlace> place = unit.placeOf(tap);
            if (place && !elements.contains(keyOf(*place)))
                elements[keyOf(*place)] = TB_TRY(readElement(array, samplerInUse(sampling).plane, *place, device));
        }
    }
    const ElementReader read = [&](const StoredPlace& place) { return elements.at(keyOf(place)); };

    const FetchCall call = sampling.method.call;
    const Format returned = fetchTypeFormat(descriptor, sampling);
    const Encoding encoding = resultEncoding(descriptor, sampling);
    const Footprint footprint = unit.footprintOf(point);
    FetchExplanation explained{.viewed = viewedResource(descriptor, samplerInUse(sampling)),
                               .sampling = sampling,
                               .point = point,
                               .extent = coordinateExtent(descriptor, samplerInUse(sampling)),
                               .call = fetchExpression(descriptor, sampling, point),
                               .channels = returned.channels(),
                               .integers = !texel::isFloat(encoding),
                               .value = texel::unpack<double>(encoding, words),
                               .exact = unit.fetchExactly(point, read),
                               .lod = footprint.lod,
                               .probes = footprint.probes,
                               .caveat = whyApproximate(descriptor, sampling)};
    for (const Tap& tap : mergedTaps(footprint, call)) {
        const std::optional<StoredPlace> place = unit.placeOf(tap);
        explained.texels.push_back({tap, touchedPlaceText(descriptor, tap, place, call), unit.valueOf(tap, read)});
        if (place && call != FetchCall::Surface && explained.viewed.format.isBlockCompressed())
            explained.texels.back().block = readBlock(explained.viewed.format, read(*place), tap.place.x, tap.place.y);
    }
    if (call == FetchCall::Surface) {
        explained.viewed.format = returned;
        explained.exact = explained.texels.front().value = texel::unpack<double>(encoding, unit.fetch(point, read));
    }

    const double apart = largestDifference(texel::unpack<double>(encoding, unit.fetch(point, read)), explained.value,
                                           explained.channels);
    if (apart != 0)
        explained.caveat += fmt::format("{}The listed weights give a value {:.3g} from this GPU's.",
                                        explained.caveat.empty() ? "" : " ", std::abs(apart));
    return explained;
}

} // namespace tb
