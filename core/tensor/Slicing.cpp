// What a slicing gives. AxisRoles.cpp chooses one.

#include "tensor/Slicing.h"

#include "base/Checked.h"
#include "base/NumberText.h"
#include "model/TexelText.h"
#include "model/Validation.h"
#include "tensor/Slice.h"

#include <algorithm>
#include <numeric>

namespace tb {
namespace {

Encoding shownEncoding(ElementType type, bool asFloats)
{
    using enum texel::Encoding;
    constexpr std::array<Encoding, kElementTypeNames.size()> kShown{U8,  U8,  U16, U32, U32, I8,  I16, I32, I32,
                                                                    F16, F16, F16, F32, F32, F32, F32, F32};
    return asFloats ? F32 : kShown[static_cast<size_t>(type)];
}

Shape shapeOfRoles(const Slicing& slicing)
{
    const bool hasLayers = slicing.axisOf(role::kLayer).has_value();
    if (slicing.axisOf(role::kZ))
        return Shape::ThreeD;
    if (slicing.axisOf(role::kFace))
        return hasLayers ? Shape::CubemapLayered : Shape::Cubemap;
    if (slicing.axisOf(role::kY))
        return hasLayers ? Shape::TwoDLayered : Shape::TwoD;
    return hasLayers ? Shape::OneDLayered : Shape::OneD;
}

size_t countAlong(const Slicing& slicing, char role)
{
    const std::optional<size_t> axis = slicing.axisOf(role);
    return axis ? slicing.count[*axis] : 1;
}

} // namespace

std::optional<size_t> Slicing::axisOf(char role) const
{
    const size_t axis = axes.find(role);
    return axis < axes.size() ? std::optional(axis) : std::nullopt;
}

void Slicing::takeFirstChannels(size_t length)
{
    channels.resize(length);
    std::iota(channels.begin(), channels.end(), 0);
}

size_t SliceInfo::channels() const
{
    if (isComplex(tensor.type) && slicing.part == ComplexPart::Both)
        return 2;
    return std::max<size_t>(slicing.channels.size(), 1);
}

Descriptor SliceInfo::descriptor() const
{
    const Extent size{countAlong(slicing, role::kX), countAlong(slicing, role::kY),
                      countAlong(slicing, slicing.depthRole())};
    const Format format(shownEncoding(tensor.type, slicing.asFloats),
                        channels() > 2 ? 4 : static_cast<int>(channels()));
    return Descriptor::of(shapeOfRoles(slicing), size, size.depth, format);
}

bool SliceInfo::isWhole() const
{
    for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const bool isChannels = slicing.axes[axis] == role::kChannel;
        if ((isChannels ? slicing.channels.size() : slicing.count[axis]) != tensor.shape[axis])
            return false;
    }
    return slicing.part == ComplexPart::Both &&
           std::ranges::adjacent_find(slicing.channels, std::greater_equal()) == slicing.channels.end();
}

Index SliceInfo::indexOf(size_t x, size_t y, size_t image, size_t channel) const
{
    const size_t faces = countAlong(slicing, role::kFace);
    Index index = slicing.first;
    for (const auto& [role, place] :
         {std::pair(role::kX, x), std::pair(role::kY, y), std::pair(role::kFace, image % faces),
          std::pair(slicing.depthRole(), image / faces)}) {
        if (const std::optional<size_t> axis = slicing.axisOf(role))
            index[*axis] += place;
    }
    if (const std::optional<size_t> axis = slicing.axisOf(role::kChannel))
        index[*axis] = slicing.channels[channel];
    return index;
}

std::pair<Slicing, Region> SliceInfo::showing(const Index& index) const
{
    Slicing moved = slicing;
    for (size_t axis = 0; axis < index.size(); ++axis) {
        if (slicing.axes[axis] == role::kChannel) {
            if (std::ranges::count(moved.channels, index[axis]) == 0)
                moved.channels.front() = index[axis];
        } else if (index[axis] < moved.first[axis] || index[axis] >= moved.first[axis] + moved.count[axis]) {
            moved.first[axis] =
                std::min(index[axis] - index[axis] % moved.count[axis], tensor.shape[axis] - moved.count[axis]);
        }
    }
    const auto place = [&](char role) {
        const std::optional<size_t> axis = moved.axisOf(role);
        return axis ? index[*axis] - moved.first[*axis] : 0;
    };
    const size_t image = place(moved.depthRole()) * countAlong(moved, role::kFace) + place(role::kFace);
    return {moved, {0, place(role::kX), place(role::kY), image, {}}};
}

std::string SliceInfo::text() const
{
    std::vector<std::string> parts;
    for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const size_t first = slicing.first[axis];
        if (slicing.axes[axis] == role::kSlider)
            parts.push_back(std::to_string(first));
        else if (slicing.axes[axis] == role::kChannel)
            parts.push_back(indexText(slicing.channels));
        else if (slicing.count[axis] < tensor.shape[axis])
            parts.push_back(fmt::format("{}:{}", first, first + slicing.count[axis]));
        else
            parts.emplace_back(":");
    }
    return "[" + join(parts, ", ") + "]";
}

std::string SliceInfo::axisName(size_t axis) const
{
    return tensor.axisNames.empty() ? fmt::format("axis {}", axis) : tensor.axisNames[axis];
}

Slicing fittedSlicing(SliceInfo slice, const Limits& limits, size_t mostBytes)
{
    Slicing& slicing = slice.slicing;
    const auto shorten = [&](char role, size_t most) {
        if (const std::optional<size_t> axis = slicing.axisOf(role))
            slicing.count[*axis] = std::min(slicing.count[*axis], std::max<size_t>(most, 1));
    };
    // The faces of a cube belong together.
    if (slicing.axisOf(role::kFace)) {
        shorten(role::kLayer, validate(slice.descriptor(), limits).nearest.layers());
        return slicing;
    }
    const Descriptor nearest = validate(slice.descriptor(), limits).nearest;
    shorten(role::kX, nearest.width);
    shorten(role::kY, nearest.height);
    shorten(slicing.depthRole(), nearest.depth);
    for (const char role : {slicing.depthRole(), role::kY, role::kX}) {
        if (const size_t bytes = arrayBytes(slice.descriptor()); bytes > mostBytes)
            shorten(role, mostBytes / (bytes / countAlong(slicing, role)));
    }
    return slicing;
}

bool stepSliders(const TensorInfo& info, Slicing& slicing)
{
    for (size_t axis = info.shape.size(); axis-- > 0;) {
        if (slicing.axes[axis] != role::kSlider)
            continue;
        slicing.first[axis] = (slicing.first[axis] + 1) % info.shape[axis];
        if (slicing.first[axis] != 0)
            return true;
    }
    return false;
}

size_t sliceCount(const TensorInfo& info, const Slicing& slicing)
{
    size_t count = 1;
    for (size_t axis = 0; axis < info.shape.size(); ++axis)
        count *= slicing.axes[axis] == role::kSlider ? info.shape[axis] : 1;
    return count;
}

ElementType elementTypeOf(Format format)
{
    const Encoding encoding = format.asIntegers().encoding();
    auto type = ElementType::Bool;
    while (type < ElementType::F32 && (!isNative(type) || shownEncoding(type, false) != encoding))
        type = static_cast<ElementType>(static_cast<int>(type) + 1);
    return type;
}

Result<ChannelNumbers> parseElements(const SliceInfo& slice, std::string_view text)
{
    const auto padded = static_cast<size_t>(slice.descriptor().format.channels());
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, padded));
    if (words.size() != 1 && words.size() != slice.channels() && words.size() != padded)
        return fail(ErrorKind::BadArgument, "The slice has {}; you gave {}.", counted(slice.channels(), "channel"),
                    counted(words.size(), "value"));
    // An opaque fourth channel is what the array has anyway.
    if (words.size() > slice.channels() &&
        !parseTexel({slice.descriptor().format.encoding(), 1}, words.back())
             .map([&](const texel::Bits& bits) { return bits[0] == gatherOf(slice).opaque; })
             .value_or(false))
        return fail(ErrorKind::BadArgument, "The tensor has 3 channels, and no fourth to hold {}.", words.back());
    ChannelNumbers numbers{};
    for (size_t c = 0; c < slice.channels(); ++c)
        numbers[c] = TB_TRY(parseElement(scalarOf(slice.tensor.type), words[c % words.size()]));
    return numbers;
}

Tags guessedTags(const SliceInfo& slice)
{
    const std::optional<size_t> axis = slice.slicing.axisOf(role::kChannel);
    const bool mayBeColor = axis && slice.tensor.shape[*axis] <= 4 && slice.tensor.type != ElementType::Bool &&
                            !isComplex(slice.tensor.type) && !slice.slicing.asFloats;
    Tags tags = mayBeColor ? plainDataTags(slice.descriptor().format) : Tags{};
    // Four planes of floats are latents or features, and four columns in a checkpoint are weights: neither has an
    // alpha.
    if (tags.isGuessed && slice.tensor.shape[*axis] == 4 &&
        (*axis + 1 < slice.tensor.shape.size() || !slice.entry.empty()))
        tags = {};
    tags.source.channels = slice.sourceChannels();
    return tags;
}

Tags withSpacingOf(const SliceInfo& slice, Tags tags)
{
    if (!tags.spacing || slice.tensor.steps.empty())
        return tags;
    const std::array roles{role::kX, role::kY, slice.slicing.depthRole()};
    for (size_t index = 0; index < roles.size(); ++index) {
        const std::optional<size_t> axis = slice.slicing.axisOf(roles[index]);
        tags.spacing->step[index] = axis ? slice.tensor.steps[*axis] : 1;
    }
    return tags;
}

std::vector<std::string> channelTitles(const SliceInfo& slice, size_t count)
{
    const std::optional<size_t> axis = slice.slicing.axisOf(role::kChannel);
    if (!axis && count == 2)
        return {"real", "imag"};
    if (axis && slice.tensor.channelNames.size() == count && slice.axisName(*axis) == "C")
        return slice.tensor.channelNames;
    std::vector<std::string> titles(count);
    for (size_t c = 0; c < count; ++c)
        titles[c] = count <= 4 ? std::string(1, "RGBA"[c]) : std::to_string(c);
    return titles;
}

Omission restOfTensor()
{
    return {Omission::Kind::Pages, "the rest of the tensor"};
}

SliceInfo standingAlone(const SliceInfo& slice)
{
    if (slice.isWhole() && !slice.slicing.axisOf(role::kSlider))
        return slice;
    const Slicing& own = slice.slicing;
    SliceInfo alone{{own.part == ComplexPart::Both ? slice.tensor.type : scalarOf(slice.tensor.type)}, {}, slice.entry};
    for (size_t axis = 0; axis < own.axes.size(); ++axis) {
        if (own.axes[axis] == role::kSlider)
            continue;
        alone.slicing.axes += own.axes[axis];
        alone.tensor.shape.push_back(own.axes[axis] == role::kChannel ? own.channels.size() : own.count[axis]);
        if (!slice.tensor.axisNames.empty())
            alone.tensor.axisNames.push_back(slice.tensor.axisNames[axis]);
        if (!slice.tensor.steps.empty())
            alone.tensor.steps.push_back(slice.tensor.steps[axis]);
    }
    alone.slicing.first.resize(alone.tensor.shape.size());
    alone.slicing.count = alone.tensor.shape;
    alone.slicing.takeFirstChannels(own.channels.size());
    alone.slicing.asFloats = own.asFloats;
    return alone;
}

} // namespace tb
