#include "measure/Profile.h"

#include "base/Csv.h"
#include "document/Texture.h"
#include "measure/Readout.h"
#include "model/RegionBounds.h"
#include "tensor/Slice.h"
#include "texel/Packing.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// In one copy. A slanted line needs few of them, so more would cost more than the calls that they save.
constexpr size_t kMostTexelsAroundLine = 8192;

std::array<std::int64_t, 3> lineAxes(texel::Int3 place)
{
    return {place.x, place.y, place.z};
}

/// The texels that samples are made of. Those of weight 0 are left out, so that their NaNs do not spread.
struct LineTaps {
    std::vector<texel::Int3> places;
    std::vector<Number> weights;
    std::vector<size_t> ends; ///< For each sample, of its part of the other two.

    /// The position is kept as a fraction of whole numbers, so a sample that falls on a center has one tap.
    void addBetween(const ProfileLine& line, size_t sample)
    {
        const auto steps = std::max<std::int64_t>(static_cast<std::int64_t>(line.samples()) - 1, 1);
        const auto from = lineAxes(line.from);
        const auto to = lineAxes(line.to);
        for (int corner = 0; corner < 8; ++corner) {
            std::array<int, 3> place{};
            Number weight = 1;
            for (size_t axis = 0; axis < place.size(); ++axis) {
                const std::int64_t at =
                    from[axis] * steps + (to[axis] - from[axis]) * static_cast<std::int64_t>(sample);
                const int beyond = corner >> axis & 1;
                place[axis] = static_cast<int>(at / steps) + beyond;
                weight *= static_cast<Number>(beyond != 0 ? at % steps : steps - at % steps) / steps;
            }
            if (weight > 0)
                add({place[0], place[1], place[2]}, weight);
        }
    }

    void add(texel::Int3 place, Number weight)
    {
        places.push_back(place);
        weights.push_back(weight);
    }

    /// `texels` has the channels of each tap.
    void blendInto(ProfileChannels& channels, const std::vector<Number>& texels) const
    {
        for (size_t c = 0; c < channels.size(); ++c) {
            size_t tap = 0;
            for (const size_t end : ends) {
                const Number first = texels[tap * channels.size() + c];
                Number sum = 0;
                bool isFlat = true;
                for (; tap < end; ++tap) {
                    sum += weights[tap] * texels[tap * channels.size() + c];
                    isFlat = isFlat && texels[tap * channels.size() + c] == first;
                }
                channels[c].values.push_back(isFlat ? first : sum);
            }
        }
    }
};

/// Those of the samples from `first` on that one copy can serve, and the region to copy.
std::pair<LineTaps, Region> tapsOfOneCopy(const ProfileLine& line, size_t first, bool takesNearest)
{
    LineTaps taps;
    Region around = regionOfTexel(line.level, line.texelNearest(first));
    for (size_t sample = first; sample < line.samples() && texelsIn(around) < kMostTexelsAroundLine; ++sample) {
        const size_t begin = taps.places.size();
        if (takesNearest)
            taps.add(line.texelNearest(sample), 1);
        else
            taps.addBetween(line, sample);
        taps.ends.push_back(taps.places.size());
        for (size_t tap = begin; tap < taps.places.size(); ++tap)
            around = boundsOf(around, regionOfTexel(line.level, taps.places[tap]));
    }
    return {std::move(taps), around};
}

Result<std::vector<Number>> tensorValuesAt(const TensorSlice& slice, const Region& around,
                                           const std::vector<texel::Int3>& places)
{
    const SliceInfo info = slice.info();
    const HostBuffer elements = TB_TRY(readElements(slice, around));
    const size_t texelBytes = elements.size() / texelsIn(around);
    std::vector<Number> values;
    for (const texel::Int3 place : places) {
        const size_t index =
            ((place.z - around.z) * around.size.height + place.y - around.y) * around.size.width + place.x - around.x;
        for (size_t c = 0; c < info.channels(); ++c)
            values.push_back(
                channelOfElements(info.tensor.type, info.slicing.part, elements.data() + index * texelBytes, c));
    }
    return values;
}

Result<std::vector<Number>> arrayValuesAt(const Texture& texture, const Region& around,
                                          const std::vector<texel::Int3>& places, Device& device)
{
    const Format plain = texture.array->format().decoded();
    const std::vector<texel::Bits> texels = TB_TRY(readTexelsAt(texture, around, places, device));
    std::vector<Number> values;
    for (const texel::Bits& bits : texels) {
        const texel::Double4 value =
            texel::codesToValues(plain.encoding(), texel::unpack<double>(plain.encoding(), bits));
        for (int c = 0; c < plain.channels(); ++c)
            values.push_back(value[c]);
    }
    return values;
}

ProfileChannels channelsOfSlice(const SliceInfo& slice)
{
    const std::optional<size_t> axis = slice.slicing.axisOf(role::kChannel);
    const std::vector<std::string> titles = channelTitles(slice, axis ? slice.tensor.shape[*axis] : slice.channels());
    ProfileChannels channels(slice.channels());
    for (size_t c = 0; c < channels.size(); ++c) {
        const bool isComplexPair = isComplex(slice.tensor.type) && slice.slicing.part == ComplexPart::Both;
        channels[c].name = isComplexPair       ? (c == 0 ? "real" : "imag")
                           : titles.size() > 1 ? titles[slice.slicing.channels[c]]
                                               : "value";
    }
    return channels;
}

ProfileChannels channelsOfTexture(const Texture& texture)
{
    if (texture.tensor)
        return channelsOfSlice(texture.tensor->info());
    const std::string letters = channelLetters(texture.array->format(), texture.tags);
    ProfileChannels channels;
    for (const char letter : letters)
        channels.push_back({letters.size() > 1 ? std::string(1, letter) : "value", {}});
    return channels;
}

Result<void> checkSampleCount(size_t samples)
{
    if (samples > kMostProfileSamples)
        return fail(ErrorKind::BadArgument, "A profile has at most {} samples, and this one would have {}.",
                    kMostProfileSamples, samples);
    return {};
}

} // namespace

size_t ProfileLine::samples() const
{
    std::int64_t longest = 0;
    for (size_t axis = 0; axis < 3; ++axis)
        longest = std::max(longest, std::abs(lineAxes(to)[axis] - lineAxes(from)[axis]));
    return static_cast<size_t>(longest) + 1;
}

texel::Int3 ProfileLine::texelNearest(size_t sample) const
{
    const auto steps = std::max<std::int64_t>(static_cast<std::int64_t>(samples()) - 1, 1);
    const auto nearest = [&](std::int64_t first, std::int64_t last) {
        return static_cast<int>((first * steps + (last - first) * static_cast<std::int64_t>(sample) + steps / 2) /
                                steps);
    };
    return {nearest(from.x, to.x), nearest(from.y, to.y), nearest(from.z, to.z)};
}

std::string LineLength::text() const
{
    return fmt::format("{:.6g}{}{}", value, unit.empty() ? "" : " ", value == 1 && unit == "texels" ? "texel" : unit);
}

std::string LineLength::axisTitle() const
{
    return unit.empty() ? "distance" : fmt::format("distance ({})", unit);
}

double LineLength::distanceOf(size_t sample, size_t samples) const
{
    return sample + 1 < samples ? value * static_cast<double>(sample) / static_cast<double>(samples - 1) : value;
}

LineLength lengthOf(const Descriptor& descriptor, const Tags& tags, const ProfileLine& line)
{
    const bool isSpaced = tags.spacing && !isCube(descriptor.shape());
    const auto finest = lineAxes(forKernels(descriptor.levelExtent(0)));
    const auto own = lineAxes(forKernels(descriptor.levelExtent(line.level)));
    std::array<double, 3> sides{};
    for (size_t axis = 0; axis < sides.size(); ++axis) {
        const double coarsening = static_cast<double>(finest[axis]) / static_cast<double>(own[axis]);
        sides[axis] = static_cast<double>(lineAxes(line.to)[axis] - lineAxes(line.from)[axis]) *
                      (isSpaced ? tags.spacing->step[axis] * coarsening : 1);
    }
    return {std::hypot(std::hypot(sides[0], sides[1]), sides[2]), isSpaced ? tags.spacing->unit : "texels"};
}

Result<ProfileChannels> measureLine(const Texture& texture, const ProfileLine& line, Device& device, Progress& progress)
{
    const Descriptor& descriptor = texture.descriptor();
    for (const texel::Int3 end : {line.from, line.to})
        TB_TRY(checkTexels(descriptor, regionOfTexel(line.level, end)));
    if (isCube(descriptor.shape()) && line.from.z != line.to.z &&
        (line.from.x != line.to.x || line.from.y != line.to.y))
        return fail(ErrorKind::BadArgument, "A line on a cube stays within one face.");
    TB_TRY(checkSampleCount(line.samples()));

    ProfileChannels channels = channelsOfTexture(texture);
    for (size_t done = 0; done < line.samples();) {
        TB_TRY(progress.advance(static_cast<double>(done), static_cast<double>(line.samples())));
        const auto [taps, around] = tapsOfOneCopy(line, done, texture.tags.content == Content::Labels);
        const Result<std::vector<Number>> texels = texture.tensor ? tensorValuesAt(*texture.tensor, around, taps.places)
                                                                  : arrayValuesAt(texture, around, taps.places, device);
        if (!texels)
            return Failure(texels.error());
        taps.blendInto(channels, *texels);
        done += taps.ends.size();
    }
    return channels;
}

Result<ProfileChannels> measureRun(const TensorSlice& slice, const ElementRun& run)
{
    const SliceInfo info = slice.info();
    const Index& shape = info.tensor.shape;
    TB_TRY(checkSampleCount(run.count));
    if (run.axis >= shape.size() || !std::ranges::equal(run.first, shape, std::less()) ||
        run.count > shape[run.axis] - run.first[run.axis])
        return fail(ErrorKind::BadArgument, "{} elements from {} on do not lie within the shape {}.", run.count,
                    indexText(run.first), shapeText(shape));

    const std::optional<size_t> channelAxis = info.slicing.axisOf(role::kChannel);
    const bool isComplexPair = isComplex(info.tensor.type) && info.slicing.part == ComplexPart::Both;
    const bool picksChannels = channelAxis && channelAxis != run.axis;
    ProfileChannels channels = picksChannels || isComplexPair ? channelsOfSlice(info) : ProfileChannels{{"value", {}}};
    const Index strides = info.tensor.strides();
    const size_t size = elementBytes(info.tensor.type);
    std::vector<std::byte> elements(run.count * size);
    for (size_t c = 0; c < channels.size(); ++c) {
        size_t offset = 0;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            const bool isPicked = picksChannels && axis == channelAxis;
            offset += strides[axis] * (isPicked ? info.slicing.channels[isComplexPair ? 0 : c] : run.first[axis]);
        }
        TB_TRY(readBox(slice.tensor, packedBox(offset, size, {run.count}, {strides[run.axis]}), elements.data()));
        for (size_t index = 0; index < run.count; ++index)
            channels[c].values.push_back(
                channelOfElements(info.tensor.type, info.slicing.part, &elements[index * size], isComplexPair ? c : 0));
    }
    return channels;
}

std::string profileToCsv(const ProfileChannels& channels, const LineLength& length)
{
    std::string csv = csvText(length.axisTitle());
    for (const ProfileChannel& channel : channels)
        csv += ',' + csvText(channel.name);
    const size_t samples = channels.front().values.size();
    for (size_t sample = 0; sample < samples; ++sample) {
        csv += '\n' + csvNumber(length.distanceOf(sample, samples));
        for (const ProfileChannel& channel : channels)
            csv += ',' + csvNumber(channel.values[sample]);
    }
    return csv + '\n';
}

} // namespace tb
