#include "view/FigureSeries.h"

#include "document/SliceTexture.h"
#include "measure/Compare.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "view/AutoRange.h"
#include "view/FetchPlace.h"
#include "view/Linking.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

size_t layersInSeries(const PaneContents& contents)
{
    const ViewSubject subject = viewModeRow(contents.view.mode).subject;
    if (subject == ViewSubject::AllImages || subject == ViewSubject::Volume)
        return 1;
    const Descriptor& descriptor = contents.descriptor;
    return descriptor.shape() == Shape::ThreeD ? descriptor.levelExtent(contents.view.level).depth
                                               : layerCount(descriptor);
}

size_t mipsInSeries(const PaneContents& contents)
{
    const ViewSettings& view = contents.view;
    const bool showsOneLevel = viewModeRow(view.mode).subject != ViewSubject::AllLevels && !view.throughSampler;
    return showsOneLevel ? contents.descriptor.levelCount() : 1;
}

bool hasSliderOf(const SliceInfo& slice, const Series& series)
{
    return series.kind == Series::Slider && series.axis < slice.slicing.axes.size() &&
           slice.slicing.axes[series.axis] == role::kSlider && slice.tensor.shape[series.axis] == series.count;
}

/// Changes the view, and returns the place in words. That is empty where there is nothing to run through.
std::string goToPlace(FigurePane& pane, const Series& series, size_t index)
{
    const Descriptor& descriptor = pane.contents.descriptor;
    ViewSettings& view = pane.contents.view;
    if (const size_t layers = layersInSeries(pane.contents); series.kind == Series::Layers && layers > 1) {
        // As in linked panes, slices go by their relative depth, and layers by their number.
        const bool isVolume = descriptor.shape() == Shape::ThreeD;
        const size_t layer = isVolume ? (2 * index + 1) * layers / (2 * series.count) : std::min(index, layers - 1);
        view.layer = isVolume ? layer << view.level : layer;
        moveFetchToShownImage(descriptor, view);
        return fmt::format("{} {}", layerNoun(descriptor.shape()), layer);
    }
    if (const size_t mips = mipsInSeries(pane.contents); series.kind == Series::Mips && mips > 1) {
        view.level = std::min(index, mips - 1);
        return fmt::format("mip {}", view.level);
    }
    if (series.kind == Series::Turns && hasCamera(view.mode)) {
        view.yawDegrees += 360 * static_cast<double>(index) / static_cast<double>(series.count);
        return fmt::format("yaw {:.4g}°", view.yawDegrees - 360 * std::floor(view.yawDegrees / 360));
    }
    return pane.slice && hasSliderOf(*pane.slice, series)
               ? fmt::format("{} = {}", pane.slice->axisName(series.axis), index)
               : "";
}

bool rangeWouldMove(const ViewSettings& view, const Series& series)
{
    return view.autoRange && (series.kind == Series::Versions || (series.kind == Series::Slider && !view.rangeHolds));
}

bool overlaidRangeWouldMove(const PaneContents& contents, const Series& series)
{
    return contents.overlay && contents.overlay->look.style == OverlayStyle::HeatMap &&
           rangeWouldMove(contents.overlay->view, series);
}

/// It may have no width: a slice with one value throughout adds just that value to the run's range.
Result<std::optional<ValueRange>> rangeOfStep(const Texture& texture, const ViewSettings& view, Device& device,
                                              Progress& progress)
{
    if (view.percentiles || view.rangeHolds || texture.tags.content == Content::Flow)
        return findAutoRange(texture, view, device, progress);
    return TB_TRY(computeStatistics(texture, wholeLevel(texture.descriptor()), false, device, progress)).range;
}

bool hasWidth(const std::optional<ValueRange>& range)
{
    return range && range->black < range->white;
}

std::filesystem::path fileOfSeries(const std::filesystem::path& name, size_t index, size_t count)
{
    const size_t digits = std::max<size_t>(std::to_string(count - 1).size(), 3);
    return name.parent_path() /
           fmt::format("{}-{:0{}}{}", name.stem().string(), index, digits, name.extension().string());
}

} // namespace

std::vector<Series> seriesFor(const FigurePane& pane)
{
    std::vector<Series> all{{Series::Layers, layersInSeries(pane.contents)},
                            {Series::Mips, mipsInSeries(pane.contents)}};
    for (size_t axis = 0; pane.slice && axis < pane.slice->slicing.axes.size(); ++axis) {
        if (pane.slice->slicing.axes[axis] == role::kSlider)
            all.push_back({Series::Slider, pane.slice->tensor.shape[axis], axis});
    }
    if (hasCamera(pane.contents.view.mode))
        all.push_back({Series::Turns, kUsualTurns});
    std::erase_if(all, [](const Series& series) { return series.count < 2; });
    return all;
}

FigurePane paneInSeries(FigurePane pane, const Series& series, size_t index)
{
    pane.contents.view.rangesEachImage = false;
    if (const std::string place = goToPlace(pane, series, index); !place.empty() && !pane.contents.title.empty())
        pane.contents.title += ", " + place;
    return pane;
}

Result<std::vector<Texture>> sourcesInSeries(const FigurePane& pane, std::vector<Texture> inputs, const Series& series,
                                             size_t index, Device& device, Progress& progress)
{
    for (Texture& input : inputs) {
        if (!input.tensor || !hasSliderOf(input.tensor->info(), series))
            continue;
        TensorSlice slice = *input.tensor;
        slice.slicing.first[series.axis] = index;
        input = TB_TRY(showSlice(slice, input.tags, device, progress));
    }
    if (pane.map) {
        inputs[0] = TB_TRY(pane.map->make(inputs[0], inputs[1], pane.basis, device, progress));
        inputs.erase(inputs.begin() + 1);
    }
    return inputs;
}

void SeriesRanges::widen(const SeriesRanges& other)
{
    own = widerRange(own, other.own);
    overlaid = widerRange(overlaid, other.overlaid);
    hasNonFiniteErrors = hasNonFiniteErrors || other.hasNonFiniteErrors;
}

bool needsRanges(const FigurePane& pane, const Series& series)
{
    return rangeWouldMove(pane.contents.view, series) || overlaidRangeWouldMove(pane.contents, series) ||
           (series.kind == Series::Versions && pane.error);
}

Result<SeriesRanges> findRanges(const FigurePane& pane, const Series& series, std::span<const Texture> sources,
                                Device& device, Progress& progress)
{
    const PaneContents& contents = pane.contents;
    SeriesRanges ranges;
    const Errors* errors = contents.second ? std::get_if<Errors>(&contents.second->shownAs) : nullptr;
    if (errors != nullptr) {
        // Without their tensors, only these two slices are measured.
        const Texture first{sources[0].array, sources[0].tags};
        const Texture second{sources[1].array, sources[1].tags};
        const Comparison comparison = TB_TRY(compareArrays(first, second, device, progress, errors->basis));
        ranges.hasNonFiniteErrors = !std::isfinite(comparison.maxAbs);
        // Equal slices would add the range that stands in for none.
        if (rangeWouldMove(contents.view, series) && comparison.largestFinite > 0)
            ranges.own = TB_TRY(findErrorRange(first, second, *errors, contents.view, device, progress));
    } else if (rangeWouldMove(contents.view, series)) {
        ranges.own = TB_TRY(rangeOfStep(sources[0], contents.view, device, progress));
    }
    if (overlaidRangeWouldMove(contents, series))
        ranges.overlaid = TB_TRY(rangeOfStep(sources.back(), contents.overlay->view, device, progress));
    return ranges;
}

void holdRanges(std::vector<FigurePane>& panes, std::span<const SeriesRanges> found)
{
    const std::vector<FigurePane> before = panes;
    for (size_t index = 0; index < panes.size(); ++index) {
        PaneContents& contents = panes[index].contents;
        std::optional<ValueRange> range = found[index].own;
        for (size_t other = 0; other < panes.size(); ++other) {
            if (before[other].error == before[index].error && before[other].contents.view.range == contents.view.range)
                range = widerRange(range, found[other].own);
        }
        if (contents.view.autoRange && hasWidth(range))
            contents.view.range = range;
        if (hasWidth(found[index].overlaid))
            contents.overlay->view.range = found[index].overlaid;
        if (found[index].hasNonFiniteErrors)
            contents.view.marks |= texel::mark::kNan | texel::mark::kInfinite;
    }
}

std::vector<std::filesystem::path> seriesFiles(const std::filesystem::path& name, size_t count)
{
    std::vector<std::filesystem::path> files(count);
    for (size_t index = 0; index < count; ++index)
        files[index] = fileOfSeries(name, index, count);
    return files;
}

Notes noteRestOfLongerSeries(const std::filesystem::path& name, size_t count)
{
    std::error_code ignored;
    const std::filesystem::path next = fileOfSeries(name, count, count);
    if (!exists(next, ignored))
        return {};
    return {fmt::format("{} and any files after it were already there, and are no part of this series.",
                        next.filename().string())};
}

} // namespace tb
