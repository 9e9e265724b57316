#include "view/Linking.h"

#include "view/Sheet.h"
#include "view/Tones.h"

#include <algorithm>
#include <tuple>

namespace tb {
namespace {

/// The one of `to` places that holds the middle of a place among `from`.
size_t samePlace(size_t place, size_t from, size_t to)
{
    const double middle = (static_cast<double>(place) + 0.5) / static_cast<double>(from);
    return std::min(static_cast<size_t>(middle * static_cast<double>(to)), to - 1);
}

/// The first and the count of the places among `to` that are nearest to a run among `from`. There is at least one.
std::pair<size_t, size_t> sameRun(size_t first, size_t count, size_t from, size_t to)
{
    const auto edge = [&](size_t place) { return (place * to + from / 2) / from; };
    const size_t begin = std::min(edge(first), to - 1);
    return {begin, std::clamp(edge(first + count), begin + 1, to) - begin};
}

} // namespace

PaneLinks changedParts(const ViewSettings& before, const ViewSettings& after)
{
    const auto position = [](const ViewSettings& view) {
        return std::tie(view.fit, view.zoom, view.centerX, view.centerY, view.yawDegrees, view.pitchDegrees,
                        view.fieldOfViewDegrees, view.lamp);
    };
    const auto slice = [](const ViewSettings& view) {
        return std::tie(view.level, view.layer, view.face, view.column, view.row);
    };
    ViewSettings toned = before;
    copyTone(after, toned);
    toned.imageRanges = before.imageRanges;
    if (after.autoRange)
        toned.range = before.range;
    return {position(before) != position(after), slice(before) != slice(after), toned != before};
}

void takePosition(const ViewedArray& leader, ViewedArray& follower)
{
    const ViewSettings& from = leader.view;
    ViewSettings& to = follower.view;
    to.lamp = from.lamp;
    if (hasCamera(from.mode) && viewModeRow(from.mode).drag == viewModeRow(to.mode).drag) {
        to.yawDegrees = from.yawDegrees;
        to.pitchDegrees = from.pitchDegrees;
        to.fieldOfViewDegrees = from.fieldOfViewDegrees;
    }
    if (from.mode != to.mode || viewModeRow(from.mode).layOut == nullptr)
        return;
    const ScreenPoint own = sizeOfSheet(viewModeRow(to.mode).layOut(follower.descriptor, to));
    const ScreenPoint other = sizeOfSheet(viewModeRow(from.mode).layOut(leader.descriptor, from));
    to.fit = from.fit;
    to.zoom = from.zoom * (std::max(other.x, other.y) / std::max(own.x, own.y));
    to.centerX = from.centerX * (own.x / other.x);
    to.centerY = from.centerY * (own.y / other.y);
}

void takeSlice(const ViewedArray& leader, ViewedArray& follower)
{
    const Descriptor& from = leader.descriptor;
    const Descriptor& to = follower.descriptor;
    if (from.shape() == Shape::ThreeD && to.shape() == Shape::ThreeD) {
        follower.view.column = samePlace(leader.view.column, from.width, to.width);
        follower.view.row = samePlace(leader.view.row, from.height, to.height);
        follower.view.layer = samePlace(leader.view.layer, from.depth, to.depth);
    } else if (layerCount(from) > 1) {
        follower.view.layer = std::min(leader.view.layer, layerCount(to) - 1);
    }
    if (isCube(from.shape()) && isCube(to.shape()))
        follower.view.face = leader.view.face;
}

void copyTone(const ViewSettings& from, ViewSettings& to)
{
    const auto tone = [](auto& view) {
        return std::tie(view.range, view.autoRange, view.percentiles, view.rangeHolds, view.rangesEachImage,
                        view.imageRanges, view.scale, view.channels, view.exposure, view.toneMap, view.srgb,
                        view.checkerboard, view.colorMap, view.marks, view.showsLargest);
    };
    tone(to) = tone(from);
}

void takeTone(const ViewedArray& leader, ViewedArray& follower)
{
    constexpr unsigned kFourth = 8;
    const ViewSettings own = follower.view;
    ViewSettings& view = follower.view;
    copyTone(leader.view, view);
    view.imageRanges = own.imageRanges;
    if (view.autoRange)
        view.range = own.autoRange ? own.range : std::nullopt;
    else if (view.range)
        view.range = rangeFor(leader, *view.range, follower);
    if (leader.descriptor.format.decoded().channels() != follower.descriptor.format.decoded().channels())
        view.channels = own.channels;
    // A fourth channel that is no coverage would hide the other three.
    else if (view.channels != kFourth && (leader.tags.alpha == Alpha::None) != (follower.tags.alpha == Alpha::None))
        view.channels = (view.channels & ~kFourth) | (own.channels & kFourth);
}

bool canShareTone(const ViewedArray& one, const ViewedArray& other)
{
    const auto isSpecial = [](Content content) { return content == Content::Labels || content == Content::Flow; };
    return one.tags.content == other.tags.content || (!isSpecial(one.tags.content) && !isSpecial(other.tags.content));
}

bool haveLikeValues(const ViewedArray& one, const ViewedArray& other)
{
    const Format a = one.descriptor.format;
    const Format b = other.descriptor.format;
    const int channels = a.decoded().channels();
    // Floats of four channels are most likely a picture from 0 to 1, and others may be anything.
    const bool areOneKind =
        texel::isFloat(a.decoded().encoding()) == texel::isFloat(b.decoded().encoding()) || channels == 4;
    return canShareTone(one, other) && typeRange(a) == typeRange(b) && channels == b.decoded().channels() && areOneKind;
}

std::optional<ValueRange> widerRange(const std::optional<ValueRange>& one, const std::optional<ValueRange>& other)
{
    if (one && other)
        return ValueRange{std::min(one->black, other->black), std::max(one->white, other->white)};
    return one ? one : other;
}

ValueRange rangeFor(const ViewedArray& leader, ValueRange range, const ViewedArray& follower)
{
    ViewSettings view = leader.view;
    view.range = range;
    return viewOfCompared(view, leader.descriptor, follower.descriptor).range.value_or(range);
}

PickedTexel sameTexel(const ViewedArray& leader, const PickedTexel& texel, const ViewedArray& follower,
                      bool followsSlice)
{
    ViewedArray at = follower;
    if (followsSlice) {
        ViewedArray chosen = leader;
        chooseImageOf(leader.descriptor, texel, chosen.view);
        takeSlice(chosen, at);
    }
    const Extent from = leader.descriptor.levelExtent(texel.level);
    const Extent to = follower.descriptor.levelExtent(at.view.level);
    const Region place = texel.region();
    return {at.view.level,
            forKernels({samePlace(place.x, from.width, to.width), samePlace(place.y, from.height, to.height),
                        shownImage(at.descriptor, at.view)})};
}

std::optional<Region> sameRegion(const ViewedArray& leader, const Region& region, const ViewedArray& follower,
                                 bool followsSlice)
{
    const Extent from = leader.descriptor.levelExtent(region.level);
    const Extent to = follower.descriptor.levelExtent(follower.view.level);
    const auto [x, width] = sameRun(region.x, region.size.width, from.width, to.width);
    const auto [y, height] = sameRun(region.y, region.size.height, from.height, to.height);
    if (region.size.depth > 1) {
        if (!followsSlice || leader.descriptor.shape() != follower.descriptor.shape())
            return std::nullopt;
        const auto [z, depth] = sameRun(region.z, region.size.depth, from.depth, to.depth);
        return Region{follower.view.level, x, y, z, {width, height, depth}};
    }
    const PickedTexel corner{region.level, forKernels({region.x, region.y, region.z})};
    return Region{
        follower.view.level, x, y, sameTexel(leader, corner, follower, followsSlice).region().z, {width, height, 1}};
}

} // namespace tb
