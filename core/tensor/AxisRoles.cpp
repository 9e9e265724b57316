// The functions of Slicing.h that guess, check and change the roles of axes.

#include "tensor/Slicing.h"

#include <algorithm>

namespace tb {
namespace {

constexpr size_t kMostChannels = 4;

/// For a shape that the user named: our own files' axes, with or without channels. Empty where that does not fit.
std::string axesForShape(const Index& shape, Shape wanted)
{
    constexpr std::array kAxes{"w", "hw", "dhw", "nw", "nhw", "fhw", "nfhw", "w", "hw"};
    std::string axes = kAxes[static_cast<size_t>(wanted)];
    if (shape.size() == axes.size() + 1 && shape.back() <= kMostChannels)
        axes += 'c';
    const size_t faces = axes.find('f');
    const bool fits = shape.size() == axes.size() &&
                      (faces == std::string::npos || (shape[faces] == kFaces && shape[faces + 1] == shape[faces + 2]));
    // One color picture is more likely than many layers that are 3 texels wide.
    return fits && (axes != "nhw" || shape.back() > kMostChannels) ? axes : "";
}

/// An axis of at most `mostChannels`, in a place where channels usually are, is taken for them.
std::string guessAxes(const Index& shape, size_t mostChannels)
{
    const auto few = [&](size_t axis) { return shape[axis] <= mostChannels; };
    const size_t rank = shape.size();
    if (rank < 3)
        return std::string("hw").substr(2 - rank);
    if (rank == 3)
        return few(2) ? "hwc" : few(0) ? "chw" : "dhw";
    if (rank == 4)
        return few(3) ? "dhwc" : few(1) ? "nchw" : "inhw";
    if (rank == 5 && few(4) && shape[1] == kFaces && shape[2] == shape[3])
        return "nfhwc";
    if (rank == 5 && !few(4) && few(1))
        return shape[0] == 1 ? "ncdhw" : "icdhw";
    const std::string last = few(rank - 1) ? "dhwc" : "dhw";
    return std::string(rank - last.size(), role::kSlider) + last;
}

std::string guessedRoles(const TensorInfo& info, const SliceChoice& choice, std::optional<Shape> wanted)
{
    const Index& shape = info.shape;
    const bool needsChannels = !choice.channels.empty();
    // The two parts of complex values take the channels.
    if (isComplex(info.type) && !needsChannels)
        return guessAxes(shape, 0);
    if (const std::string axes = wanted && !needsChannels ? axesForShape(shape, *wanted) : ""; !axes.empty())
        return axes;
    const size_t shortest = shape.size() < 3 ? 0 : std::min(shape.back(), shape[shape.size() == 3 ? 0 : 1]);
    return guessAxes(shape, needsChannels ? std::max(shortest, kMostChannels) : kMostChannels);
}

Result<void> checkRoles(const TensorInfo& info, const Slicing& slicing)
{
    const std::string& axes = slicing.axes;
    const auto has = [&](char role) { return slicing.axisOf(role).has_value(); };
    const auto length = [&](char role) { return has(role) ? info.shape[*slicing.axisOf(role)] : 1; };
    const bool areDistinct = std::ranges::all_of(
        axes, [&](char role) { return role == role::kSlider || std::ranges::count(axes, role) == 1; });
    if (axes.size() != info.shape.size() || axes.find_first_not_of("infdhwc") != std::string::npos || !areDistinct ||
        (!has(role::kX) && !axes.empty())) {
        return fail(ErrorKind::BadArgument,
                    "The axes \"{}\" do not name the shape {}: give one letter for each, out of i (stepped through), n "
                    "(layers), f (faces), d, h, w and c, with w among them. Only i may repeat.",
                    axes, shapeText(info.shape));
    }
    if (has(role::kFace) && (length(role::kFace) != kFaces || has(role::kZ) || !has(role::kY)))
        return fail(ErrorKind::BadArgument, "As {}, the shape {} is no cubemap: that has 6 faces of two axes.", axes,
                    shapeText(info.shape));
    if (has(role::kZ) && length(role::kLayer) > 1)
        return fail(ErrorKind::BadArgument,
                    "As {}, the shape {} has layers of volumes, which CUDA lacks. Name one of the two axes i.", axes,
                    shapeText(info.shape));
    if (slicing.part != ComplexPart::Both && !isComplex(info.type))
        return fail(ErrorKind::BadArgument, "Only complex values have parts, and these are {}.", typeName(info.type));
    if (has(role::kChannel) && isComplex(info.type) && slicing.part == ComplexPart::Both)
        return fail(ErrorKind::BadArgument,
                    "The two parts of complex values take the channels. Choose one part, or name no axis c.");
    return {};
}

/// Takes each axis whole, each slider's first element, and the first channels.
Slicing fromRoles(const TensorInfo& info, const std::string& axes, ComplexPart part)
{
    Slicing slicing{axes, Index(info.shape.size()), info.shape, {}, part};
    for (size_t axis = 0; axis < std::min(axes.size(), info.shape.size()); ++axis) {
        if (axes[axis] == role::kSlider)
            slicing.count[axis] = 1;
        if (axes[axis] == role::kChannel)
            slicing.takeFirstChannels(info.shape[axis] <= kMostChannels ? info.shape[axis] : 3);
    }
    return slicing;
}

Result<void> placeSliders(const TensorInfo& info, const Index& index, Slicing& slicing)
{
    const auto sliders = static_cast<size_t>(std::ranges::count(slicing.axes, role::kSlider));
    if (index.size() != sliders)
        return fail(ErrorKind::BadArgument, Remedy{Setting::Axes},
                    "The index has {}, and needs one for each i among the axes {} of the shape {}.",
                    counted(index.size(), "number"), slicing.axes, shapeText(info.shape));
    for (size_t axis = 0, next = 0; axis < info.shape.size(); ++axis) {
        if (slicing.axes[axis] != role::kSlider)
            continue;
        slicing.first[axis] = index[next++];
        if (slicing.first[axis] >= info.shape[axis])
            return fail(ErrorKind::BadArgument,
                        "There is no index {} along axis {} of the shape {}; they count from 0.", slicing.first[axis],
                        axis, shapeText(info.shape));
    }
    return {};
}

Result<void> pickChannels(const TensorInfo& info, const std::vector<std::string>& picks, Slicing& slicing)
{
    const std::optional<size_t> axis = slicing.axisOf(role::kChannel);
    if (!axis)
        return fail(ErrorKind::BadArgument, Remedy{Setting::Axes}, "As {}, the shape {} has no channels to pick.",
                    slicing.axes, shapeText(info.shape));
    const size_t length = info.shape[*axis];
    std::vector<std::string> names = info.channelNames;
    if (names.size() != length)
        names = length <= kMostChannels ? split(std::string_view("R,G,B,A").substr(0, 2 * length - 1), ",")
                                        : std::vector<std::string>();
    slicing.channels.clear();
    for (const std::string& pick : picks) {
        const auto named = std::ranges::find(names, toLower(pick), toLower);
        slicing.channels.push_back(named != names.end() ? static_cast<size_t>(named - names.begin())
                                                        : parseUnsigned(pick).value_or(length));
        if (slicing.channels.back() >= length)
            return fail(ErrorKind::BadArgument, "There is no channel \"{}\". The channels are 0 to {}{}.", pick,
                        length - 1, names.empty() ? "" : ", or by name " + joinAsSentence(names));
    }
    return {};
}

} // namespace

Result<Slicing> chooseSlicing(const TensorInfo& info, const SliceChoice& choice, const std::string& ownAxes,
                              std::optional<Shape> wanted, Notes& notes)
{
    if (info.count() == 0)
        return fail(ErrorKind::UnsupportedFile, "The tensor is empty: its shape is {}, so it has no value to show.",
                    shapeText(info.shape));
    std::string axes = choice.axes.empty() ? ownAxes : toLower(choice.axes);
    if (axes.empty() && !info.shape.empty()) {
        axes = guessedRoles(info, choice, wanted);
        notes.emplace_back(fmt::format("The shape {} is read as {}.", shapeText(info.shape), axes),
                           Remedy{Setting::Axes});
    }
    Slicing slicing = fromRoles(info, axes, choice.part);
    TB_TRY(checkRoles(info, slicing));
    if (!choice.index.empty())
        TB_TRY(placeSliders(info, choice.index, slicing));
    if (!choice.channels.empty())
        TB_TRY(pickChannels(info, choice.channels, slicing));
    return slicing;
}

Result<void> checkSlicing(const TensorInfo& info, const Slicing& slicing)
{
    TB_TRY(checkRoles(info, slicing));
    const size_t rank = info.shape.size();
    bool fits =
        slicing.first.size() == rank && slicing.count.size() == rank && slicing.channels.size() <= kMostChannels &&
        slicing.channels.empty() != slicing.axisOf(role::kChannel).has_value() &&
        (info.axisNames.empty() || info.axisNames.size() == rank) && (info.steps.empty() || info.steps.size() == rank);
    for (size_t axis = 0; fits && axis < rank; ++axis) {
        const size_t length = info.shape[axis];
        const char role = slicing.axes[axis];
        fits = slicing.count[axis] > 0 && slicing.first[axis] < length &&
               slicing.count[axis] <= length - slicing.first[axis] &&
               (role != role::kSlider || slicing.count[axis] == 1) &&
               (role != role::kFace || slicing.count[axis] == kFaces) &&
               (role != role::kChannel || std::ranges::max(slicing.channels) < length);
    }
    if (!fits)
        return fail(ErrorKind::BadArgument, "The slice does not lie within the shape {}.", shapeText(info.shape));
    return {};
}

Result<Slicing> carriedOver(const TensorInfo& info, const Slicing& slicing)
{
    Slicing carried = fromRoles(info, slicing.axes, isComplex(info.type) ? slicing.part : ComplexPart::Both);
    TB_TRY(checkRoles(info, carried));
    for (size_t axis = 0; axis < std::min(info.shape.size(), slicing.first.size()); ++axis) {
        const size_t last = info.shape[axis] - 1;
        if (slicing.axes[axis] == role::kSlider)
            carried.first[axis] = std::min(slicing.first[axis], last);
        if (slicing.axes[axis] == role::kChannel && !slicing.channels.empty() &&
            slicing.channels.size() <= kMostChannels && std::ranges::max(slicing.channels) <= last)
            carried.channels = slicing.channels;
    }
    return carried;
}

Slicing withoutManyChannels(const TensorInfo& info, Slicing slicing)
{
    const std::optional<size_t> axis = slicing.axisOf(role::kChannel);
    if (!axis || info.shape[*axis] <= kMostChannels)
        return slicing;
    const bool hasDepth = slicing.axisOf(role::kLayer) || slicing.axisOf(role::kZ) || slicing.axisOf(role::kFace);
    slicing.axes[*axis] = hasDepth ? role::kSlider : role::kLayer;
    slicing.count[*axis] = hasDepth ? 1 : info.shape[*axis];
    slicing.channels.clear();
    return slicing;
}

Result<Slicing> withRole(const TensorInfo& info, Slicing slicing, size_t axis, char role)
{
    std::string& axes = slicing.axes;
    const char before = axes[axis];
    const auto isDeep = [](char each) { return each == role::kZ || each == role::kLayer; };
    if (role == role::kChannel || before == role::kChannel)
        slicing.channels.clear();
    // An array has layers or slices, so either takes the other's place.
    bool hasSwapped = false;
    for (char& other : axes) {
        if (role != role::kSlider && &other != &axes[axis] && (other == role || (isDeep(other) && isDeep(role))))
            other = std::exchange(hasSwapped, true) || (isDeep(before) && isDeep(role)) ? role::kSlider : before;
    }
    axes[axis] = role;
    // Where x or y is given up, the last axis that the picture can spare takes it.
    for (const std::string_view spare : {"i", "nd", "h", "c"}) {
        const bool lacksIt = !slicing.axisOf(before) && (before == role::kX || (before == role::kY && spare != "c"));
        for (size_t other = axes.size(); lacksIt && other-- > 0;) {
            if (other != axis && spare.find(axes[other]) != std::string_view::npos) {
                axes[other] = before;
                break;
            }
        }
    }
    if (const auto faces = slicing.axisOf(role::kFace); faces && role != before)
        axes[*faces] = role::kSlider;
    if (isComplex(info.type) && slicing.axisOf(role::kChannel) && slicing.part == ComplexPart::Both)
        slicing.part = ComplexPart::Magnitude;
    Slicing changed = TB_TRY(carriedOver(info, slicing));
    changed.asFloats = slicing.asFloats;
    return changed;
}

} // namespace tb
