#include "limits/Creation.h"

#include "model/Layout.h"
#include "model/Validation.h"

#include <algorithm>

namespace tb {
namespace {

/// The nearest legal descriptor without what checkCreatable() refuses besides the rules.
Descriptor nearestCreatable(Descriptor asked, std::optional<Shape> intended, const Limits& limits)
{
    asked.flags &= ~(flag::kSparse | flag::kDeferredMapping | flag::kUndocumented);
    Descriptor nearest = validate(asked, limits, intended).nearest;
    nearest.mipLevels = nearest.format.isYuv() ? 0 : std::min(nearest.mipLevels, nearest.fullMipCount());
    return nearest;
}

/// With `layers` layers, and its sides scaled so that the longest has `longest` texels. A pitch becomes the usual one.
Descriptor scaledTo(const Descriptor& descriptor, size_t longest, size_t layers)
{
    const Extent size = descriptor.size();
    const size_t unit = descriptor.format.isYuv() ? 2 : 1;
    const auto scaled = [&](size_t side) {
        const size_t length = checkedProduct(side, longest) / std::max({size.width, size.height, size.depth});
        return std::max(length - length % unit, unit);
    };
    Descriptor made = Descriptor::of(descriptor.shape(), {scaled(size.width), scaled(size.height), scaled(size.depth)},
                                     layers, descriptor.format, descriptor.flags);
    made.mipLevels = std::min(descriptor.mipLevels, made.fullMipCount());
    return made;
}

std::optional<Descriptor> shrunkToFit(const Descriptor& legal, const Room& room)
{
    const Extent size = legal.size();
    const size_t longest = std::max({size.width, size.height, size.depth});
    const auto fits = [&](size_t side, size_t layers) { return room.holds(scaledTo(legal, side, layers)); };
    if (!fits(1, 1))
        return std::nullopt;
    const size_t sideForLayers = fits(longest, 1) ? longest : 1;
    const size_t kept = largestThatFits(1, legal.layers(), [&](size_t layers) { return fits(sideForLayers, layers); });
    return scaledTo(legal, largestThatFits(sideForLayers, longest, [&](size_t side) { return fits(side, kept); }),
                    kept);
}

} // namespace

CreationVerdict judgeCreation(const Descriptor& asked, std::optional<Shape> intended, const Room& room)
{
    const bool isLegal = validate(asked, room.limits(), intended).isValid();
    CreationVerdict verdict{.isPossible = isLegal && checkCreatable(asked, room.limits()) && room.holds(asked),
                            .bytes = isLegal ? room.bytesOf(asked) : 0};
    if (verdict.isPossible)
        return verdict;
    const Descriptor nearest = nearestCreatable(asked, intended, room.limits());
    if (!checkCreatable(nearest, room.limits()))
        return verdict;
    verdict.isOfferShrunk = !room.holds(nearest);
    verdict.offer =
        verdict.isOfferShrunk ? shrunkToFit(nearest, room.taking(std::min(room.memory() / 16, 256 * kMiB))) : nearest;
    return verdict;
}

} // namespace tb
