#include "edits/Paint.h"

#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/TexelWriting.h"
#include "model/TexelText.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

texel::Float3 cornerOf(const Region& region)
{
    return {static_cast<float>(region.x), static_cast<float>(region.y), static_cast<float>(region.z)};
}

/// A long slanted dab is painted in short ones, so that the history keeps the line and not the rectangle around it.
Result<void> paintDab(Change& change, const Dab& dab, const texel::Bits& value, const EditTarget& target,
                      PixelWork& work)
{
    const std::optional<Region> reach = reachOf(dab);
    if (!reach)
        return {};
    TB_TRY(checkTexels(change.descriptor(), *reach));
    std::array sides{reach->size.width, reach->size.height, reach->size.depth};
    std::ranges::sort(sides);
    if (static_cast<float>(sides[1]) > 2 * dab.diameter + 256) {
        const texel::Float3 middle = (dab.from + dab.to) * 0.5F;
        TB_TRY(paintDab(change, {dab.plane, dab.from, middle, dab.diameter}, value, target, work));
        return paintDab(change, {dab.plane, middle, dab.to, dab.diameter}, value, target, work);
    }
    TB_TRY(change.willTouch(*reach));
    TB_TRY(runOnTexels(
        change, *reach,
        [&](const Region& piece) {
            return texel::Paint{value, dab.from - cornerOf(piece), dab.to - cornerOf(piece), dab.diameter / 2,
                                target.channels};
        },
        work));
    return target.mipsFollow ? followInMips(change, dab, *reach, work) : Result<void>();
}

/// Of `target`, the regions are not used.
Result<void> paintDabs(Change& change, const std::vector<Dab>& dabs, const std::string& value, const EditTarget& target)
{
    const texel::Bits bits = TB_TRY(parseTexel(change.array().format().decoded(), value));
    PixelWork work(change.device(), change.progress());
    // A recipe makes whole levels, so it follows once, at the end.
    const bool followsAtEnd = target.mipsFollow && change.texture().tags.mips;
    Regions painted;
    for (const Dab& dab : dabs) {
        TB_TRY(paintDab(change, dab, bits, {{}, target.channels, target.mipsFollow && !followsAtEnd}, work));
        if (const std::optional<Region> reach = reachOf(dab))
            painted.push_back(*reach);
    }
    return followsAtEnd ? followInMips(change, painted, work) : Result<void>();
}

Result<float> parseDiameter(std::string_view text)
{
    const double diameter = parseReal(text).value_or(0);
    if (!(diameter >= 1 && diameter <= 65536))
        return fail(ErrorKind::BadArgument, "A brush is 1 to 65536 texels wide; you asked for {}.", text);
    return static_cast<float>(diameter);
}

Result<Dab> parseDab(std::string_view text)
{
    const std::vector<std::string> words = split(text, ",:");
    const Failure refusal =
        fail(ErrorKind::BadArgument, "\"{}\" is not a dab. Give X,Y,Z:X,Y,Z:SIZE:LEVEL,X,Y,Z,W,H,D.", text);
    if (words.size() != 14)
        return refusal;
    std::array<float, 6> ends{};
    for (size_t index = 0; index < ends.size(); ++index) {
        const double place = parseReal(words[index]).value_or(NAN);
        // Far beyond any array, and near enough that a line can be halved into short ones.
        if (!(std::abs(place) <= 0x1p30))
            return refusal;
        ends[index] = static_cast<float>(place);
    }
    const float diameter = TB_TRY(parseDiameter(words[6]));
    std::array<size_t, 7> box{};
    for (size_t index = 0; index < box.size(); ++index) {
        const std::optional<size_t> number = parseUnsigned(words[7 + index]);
        if (!number)
            return refusal;
        box[index] = *number;
    }
    return Dab{{box[0], box[1], box[2], box[3], {box[4], box[5], box[6]}},
               {ends[0], ends[1], ends[2]},
               {ends[3], ends[4], ends[5]},
               diameter};
}

std::string dabText(const Dab& dab)
{
    const Region& box = dab.plane;
    return fmt::format("{},{},{}:{},{},{}:{}:{},{},{},{},{},{},{}", dab.from.x, dab.from.y, dab.from.z, dab.to.x,
                       dab.to.y, dab.to.z, dab.diameter, box.level, box.x, box.y, box.z, box.size.width,
                       box.size.height, box.size.depth);
}

struct PaintEdit {
    std::string value = "1";
    std::vector<TexelPlace> points;
    float diameter = 1;
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "paint", .title = "Paint", .help = "A stroke through the centers of the texels."};

    EditParameters parameters()
    {
        return {textParameter("VALUE", {}, value), listParameter("X,Y ...", points, parseTexelPlace, texelPlaceText),
                parameter("size=TEXELS", diameter, parseDiameter, [](float size) { return fmt::to_string(size); }),
                partParameter(part)};
    }

    Result<void> apply(Change& change) const
    {
        EditTarget target;
        std::vector<Dab> dabs;
        for (const TexelPlace& point : points) {
            target = TB_TRY(findTexel(change.descriptor(), part, point));
            const Region& one = target.regions.front();
            const texel::Float3 center = cornerOf(one) + texel::Float3{0.5F, 0.5F, 0.5F};
            dabs.push_back({wholeImages(change.descriptor(), one.level, one.z), dabs.empty() ? center : dabs.back().to,
                            center, diameter});
        }
        return paintDabs(change, dabs, value, target);
    }
};

} // namespace

std::optional<Region> reachOf(const Dab& dab)
{
    Region reach = dab.plane;
    const auto narrow = [&](size_t& start, size_t& length, float from, float to) {
        const double low = std::max<double>(std::floor(std::min(from, to) - dab.diameter / 2), start);
        const double high = std::min<double>(std::ceil(std::max(from, to) + dab.diameter / 2), start + length);
        if (low >= high)
            return false;
        start = static_cast<size_t>(low);
        length = static_cast<size_t>(high - low);
        return true;
    };
    const bool meets = narrow(reach.x, reach.size.width, dab.from.x, dab.to.x) &&
                       narrow(reach.y, reach.size.height, dab.from.y, dab.to.y) &&
                       narrow(reach.z, reach.size.depth, dab.from.z, dab.to.z);
    return meets ? std::optional(reach) : std::nullopt;
}

EditParameters BrushEdit::parameters()
{
    return {textParameter("VALUE", {}, value), listParameter("DAB ...", dabs, parseDab, dabText),
            channelsParameter(channels)};
}

Result<void> BrushEdit::apply(Change& change) const
{
    return paintDabs(change, dabs, value, {.channels = channels});
}

std::vector<EditKind> paintEdits()
{
    return {kindOf<PaintEdit>(), kindOf<BrushEdit>()};
}

} // namespace tb
