#include "view/Marks.h"

#include "document/Texture.h"
#include "measure/Statistics.h"
#include "pixels/PixelWork.h"
#include "tensor/TensorStatistics.h"
#include "view/Tones.h"

#include <algorithm>
#include <numeric>

namespace tb {
namespace {

texel::Tone markingTone(const Texture& texture, const ViewSettings& view, const MarkedSearch& search)
{
    // Statistics see stored values, as the decoded format's fetches do.
    const Format plain = texture.array->format().decoded();
    const Tags tags =
        texture.array->format().row().srgb ? withTransfer(texture.tags, {ColorSpace::Srgb}) : texture.tags;
    texel::Tone tone = toneFor(plain, tags, view, 1);
    tone.marks = search.marks;
    if (search.inHiddenChannels)
        tone.colorChannels = (1U << plain.channels()) - 1;
    return tone;
}

bool hasMarkedValue(const texel::Tone& tone, const texel::RawStatistics& statistics)
{
    for (int c = 0; c < 4; ++c) {
        const texel::ChannelSums& sums = statistics.sums[c];
        const bool hasFinite = sums.lowest <= sums.highest;
        texel::Tone own = tone;
        own.colorChannels &= 1U << c;
        own.alphaChannel = tone.alphaChannel == c ? c : -1;
        const auto isMarked = [&](double value) {
            return own.marksOf(texel::Float4{{1, 1, 1, 1}} * static_cast<float>(value)) != 0;
        };
        if ((sums.nans > 0 && isMarked(NAN)) || (sums.infinities > 0 && isMarked(INFINITY)) ||
            (hasFinite && (isMarked(sums.lowest) || isMarked(sums.highest))))
            return true;
    }
    return false;
}

/// All other texels of the array, as regions in the order that leads away from this one and back to it. Some are empty.
std::vector<Region> regionsAround(const Descriptor& descriptor, const Region& at)
{
    const auto [width, height, depth] = descriptor.levelExtent(at.level);
    std::vector<Region> regions{{at.level, at.x + 1, at.y, at.z, {width - at.x - 1, 1, 1}},
                                {at.level, 0, at.y + 1, at.z, {width, height - at.y - 1, 1}},
                                {at.level, 0, 0, at.z + 1, {width, height, depth - at.z - 1}}};
    for (size_t step = 1; step < descriptor.levelCount(); ++step)
        regions.push_back(wholeLevel(descriptor, (at.level + step) % descriptor.levelCount()));
    regions.push_back({at.level, 0, 0, 0, {width, height, at.z}});
    regions.push_back({at.level, 0, 0, at.z, {width, at.y, 1}});
    regions.push_back({at.level, 0, at.y, at.z, {at.x, 1, 1}});
    return regions;
}

Result<std::vector<Region>> regionsToSearch(const Descriptor& descriptor, size_t shownLevel, const MarkedSearch& search)
{
    if (search.goal == MarkedSearch::Goal::First)
        return std::vector{wholeLevel(descriptor, shownLevel)};
    std::vector<Region> regions;
    if (search.from) {
        TB_TRY(checkTexels(descriptor, search.from->region()));
        regions = regionsAround(descriptor, search.from->region());
    } else {
        for (size_t level = 0; level < descriptor.levelCount(); ++level)
            regions.push_back(wholeLevel(descriptor, level));
    }
    if (search.goal == MarkedSearch::Goal::Previous)
        std::ranges::reverse(regions);
    if (search.from)
        regions.push_back(search.from->region());
    return regions;
}

bool liesBefore(const PickedTexel& a, const PickedTexel& b)
{
    return std::tie(a.level, a.place.z, a.place.y, a.place.x) < std::tie(b.level, b.place.z, b.place.y, b.place.x);
}

Result<std::optional<FoundMark>> findInTensor(const TensorSlice& slice, const MarkedSearch& search, Progress& progress)
{
    const SliceInfo info = slice.info();
    const bool goesBack = search.goal == MarkedSearch::Goal::Previous;
    const size_t count = info.tensor.count();
    const bool hasStart = search.from && search.goal != MarkedSearch::Goal::First;
    size_t start = goesBack ? count : 0;
    if (hasStart) {
        const Region at = search.from->region();
        const Index strides = info.tensor.strides();
        const Index index = search.fromIndex.value_or(info.indexOf(at.x, at.y, at.z));
        start = std::inner_product(index.begin(), index.end(), strides.begin(), size_t{0}) /
                    elementBytes(info.tensor.type) +
                (goesBack ? 0 : 1);
    }
    const auto matches = [&](double value) {
        return (search.marks & (std::isnan(value)   ? texel::mark::kNan
                                : std::isinf(value) ? texel::mark::kInfinite
                                                    : 0)) != 0;
    };
    for (const bool hasWrapped : {false, true}) {
        const auto [first, end] = hasWrapped == goesBack ? std::pair(start, count) : std::pair(size_t{0}, start);
        if (const std::optional<size_t> position =
                TB_TRY(findElement(slice.tensor, first, end, goesBack, matches, progress))) {
            const Index index = info.tensor.indexOf(*position);
            const Region texel = info.showing(index).second;
            return FoundMark{{0, forKernels({texel.x, texel.y, texel.z})}, hasWrapped, index};
        }
    }
    return std::nullopt;
}

} // namespace

Result<std::optional<FoundMark>> findMarked(const Texture& texture, const ViewSettings& view,
                                            const MarkedSearch& search, Device& device, Progress& progress)
{
    if (texture.tensor && !texture.tensor->info().isWhole() &&
        search.marks <= (texel::mark::kNan | texel::mark::kInfinite))
        return findInTensor(*texture.tensor, search, progress);
    const texel::Tone tone = markingTone(texture, view, search);
    const auto holds = [&](const texel::RawStatistics& statistics) { return hasMarkedValue(tone, statistics); };
    const bool goesBack = search.goal == MarkedSearch::Goal::Previous;
    const std::vector<Region> regions = TB_TRY(regionsToSearch(texture.descriptor(), view.level, search));
    progress.beginStage("Searching");
    PixelWork work(device, progress);
    for (const Region& region : regions) {
        const std::optional<texel::Int3> place =
            TB_TRY(findFirst(texture, region, holds, work, goesBack ? SearchOrder::Backward : SearchOrder::Forward));
        if (!place)
            continue;
        const PickedTexel found{region.level, *place};
        const bool hasStart = search.from && search.goal != MarkedSearch::Goal::First;
        return FoundMark{found,
                         hasStart && !(goesBack ? liesBefore(found, *search.from) : liesBefore(*search.from, found))};
    }
    return std::nullopt;
}

} // namespace tb
