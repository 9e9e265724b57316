#include "tensor/TensorStatistics.h"

#include "tensor/TensorViews.h"

#include <algorithm>

namespace tb {
namespace {

constexpr size_t kBlockValues = 1024;

/// Elements of one channel, few enough for the first cache.
struct ValueBlock {
    size_t channel;
    const std::byte* first;
    size_t stride;
    size_t count;
};

/// Cuts a chunk of the tensor into blocks.
void forEachBlock(const MeasuredValues& values, size_t offset, Bytes bytes,
                  const std::function<void(const ValueBlock&)>& use)
{
    const size_t size = elementBytes(values.tensor.info().type);
    const size_t channels = values.channels();
    const size_t run = channels > 1 ? values.tensor.info().strides()[*values.channelAxis] / size : kOverflowedSize;
    const size_t start = offset / size;
    const size_t count = bytes.size() / size;
    if (run == 1) {
        for (size_t lane = 0; lane < std::min(channels, count); ++lane) {
            for (size_t at = lane; at < count; at += kBlockValues * channels)
                use({(start + lane) % channels, &bytes[at * size], channels * size,
                     std::min(kBlockValues, divideRoundingUp(count - at, channels))});
        }
        return;
    }
    for (size_t at = 0, length = 0; at < count; at += length) {
        length = std::min({kBlockValues, count - at, run - (start + at) % run});
        use({(start + at) / run % channels, &bytes[at * size], size, length});
    }
}

/// Empty where a value is not finite, or the sums overflow.
std::optional<Moments> quickMoments(std::span<const double> values)
{
    using Pair = double __attribute__((vector_size(16)));
    constexpr size_t kPairs = 2;
    const size_t quick = values.size() - values.size() % (2 * kPairs);
    // Sums about the first value keep their digits where all values are far from 0.
    const double center = values.front();
    std::array<Pair, kPairs> low{};
    low.fill(Pair{center, center});
    std::array<Pair, kPairs> high = low;
    std::array<Pair, kPairs> sum{};
    std::array<Pair, kPairs> squares{};
    const auto add = [&](size_t lane, Pair pair) {
        low[lane] = pair < low[lane] ? pair : low[lane];
        high[lane] = pair > high[lane] ? pair : high[lane];
        sum[lane] += pair - center;
        squares[lane] += (pair - center) * (pair - center);
    };
    for (size_t index = 0; index < quick; index += 2 * kPairs) {
        add(0, Pair{values[index], values[index + 1]});
        add(1, Pair{values[index + 2], values[index + 3]});
    }
    for (size_t index = quick; index < values.size(); ++index)
        add(0, Pair{values[index], center});
    const double total = sum[0][0] + sum[0][1] + sum[1][0] + sum[1][1];
    const double totalSquares = squares[0][0] + squares[0][1] + squares[1][0] + squares[1][1];
    if (!std::isfinite(totalSquares))
        return std::nullopt;
    const Number shift = total / static_cast<Number>(values.size());
    return Moments{std::min({low[0][0], low[0][1], low[1][0], low[1][1]}),
                   std::max({high[0][0], high[0][1], high[1][0], high[1][1]}), center + shift,
                   std::max<Number>(totalSquares - shift * total, 0), values.size()};
}

Moments momentsOf(ElementType type, const ValueBlock& block)
{
    std::array<double, kBlockValues> doubles;
    loadDoubles(type, block.first, block.stride, block.count, doubles.data());
    const std::optional<Moments> quick = quickMoments(std::span(doubles).first(block.count));
    const bool isRounded = !isFloating(type) && quick && std::max(-quick->lowest, quick->highest) >= 0x1p53;
    // Squares of doubles that small underflow.
    const bool isTiny = quick && quick->lowest < quick->highest && quick->highest - quick->lowest < 1e-140;
    if (quick && !isRounded && !isTiny)
        return *quick;
    Moments moments;
    for (size_t index = 0; index < block.count; ++index) {
        if (std::isfinite(doubles[index])) {
            const Number value = loadNumber(type, block.first + index * block.stride);
            moments.merge({value, value, value, 0, 1});
        } else {
            ++(std::isnan(doubles[index]) ? moments.nans : moments.infinities);
        }
    }
    return moments;
}

} // namespace

void Moments::merge(const Moments& other)
{
    nans += other.nans;
    infinities += other.infinities;
    if (other.finite == 0)
        return;
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    const Number distance = other.mean - mean;
    const Number share = static_cast<Number>(other.finite) / static_cast<Number>(finite + other.finite);
    mean += distance * share;
    squares += other.squares + distance * distance * static_cast<Number>(finite) * share;
    finite += other.finite;
}

MeasuredValues valuesOf(const TensorSlice& slice)
{
    const TensorInfo& info = slice.tensor.info();
    if (isComplex(info.type) && slice.slicing.part == ComplexPart::Both)
        return {asPairs(slice.tensor), info.shape.size()};
    return {converted(slice.tensor, scalarOf(info.type), slice.slicing.part), slice.slicing.axisOf(role::kChannel)};
}

Result<std::vector<Moments>> measureMoments(const MeasuredValues& values, Progress& progress)
{
    std::vector<Moments> total(values.channels());
    // Merged in order, so that the figures do not depend on the threads.
    std::array<std::map<size_t, Moments>, kChunksAtOnce> ofChunks;
    const auto measure = [&](size_t chunk, size_t offset, Bytes bytes) -> Result<void> {
        forEachBlock(values, offset, bytes, [&](const ValueBlock& block) {
            ofChunks[chunk][block.channel].merge(momentsOf(values.tensor.info().type, block));
        });
        return {};
    };
    TB_TRY(forEachChunk(values.tensor, progress, measure, [&](size_t count) {
        for (size_t chunk = 0; chunk < count; ++chunk) {
            for (const auto& [channel, moments] : std::exchange(ofChunks[chunk], {}))
                total[channel].merge(moments);
        }
        return true;
    }));
    return total;
}

Result<std::vector<std::vector<size_t>>> countInBins(const MeasuredValues& values, texel::Binning binning,
                                                     Progress& progress)
{
    std::vector<std::vector<size_t>> counts(values.channels(), std::vector<size_t>(texel::kHistogramBins));
    std::mutex mutex;
    const auto count = [&](size_t /*chunk*/, size_t offset, Bytes bytes) -> Result<void> {
        std::map<size_t, std::array<std::uint32_t, texel::kHistogramBins>> own;
        std::vector<double> doubles(kBlockValues);
        forEachBlock(values, offset, bytes, [&](const ValueBlock& block) {
            loadDoubles(values.tensor.info().type, block.first, block.stride, block.count, doubles.data());
            auto& bins = own[block.channel];
            for (const double value : std::span(doubles).first(block.count))
                bins[binning(value)] += std::isfinite(value) ? 1 : 0;
        });
        const std::scoped_lock lock(mutex);
        for (const auto& [channel, bins] : own)
            std::ranges::transform(bins, counts[channel], counts[channel].begin(), std::plus());
        return {};
    };
    TB_TRY(forEachChunk(values.tensor, progress, count, [](size_t) { return true; }));
    return counts;
}

Result<std::map<Number, size_t>> countLabels(const Tensor& tensor, Progress& progress, std::map<Number, size_t> counts)
{
    const ElementType type = tensor.info().type;
    const size_t size = elementBytes(type);
    std::mutex mutex;
    const auto count = [&](size_t /*chunk*/, size_t /*offset*/, Bytes bytes) -> Result<void> {
        std::map<Number, size_t> own;
        for (size_t at = 0, end = 0; at < bytes.size(); at = end) {
            for (end = at + size; end < bytes.size() && std::memcmp(&bytes[at], &bytes[end], size) == 0;)
                end += size;
            if (const Number value = loadNumber(type, &bytes[at]); !std::isnan(value))
                own[value] += (end - at) / size;
        }
        const std::scoped_lock lock(mutex);
        for (const auto& [label, times] : own)
            counts[label] += times;
        if (counts.size() > kMostLabels)
            return fail(ErrorKind::BadArgument, "There are more than {} different labels, which are not counted.",
                        kMostLabels);
        return {};
    };
    TB_TRY(forEachChunk(tensor, progress, count, [](size_t) { return true; }));
    return counts;
}

Result<std::optional<size_t>> findElement(const Tensor& tensor, size_t first, size_t end, bool takesLast,
                                          const std::function<bool(double)>& matches, Progress& progress)
{
    const ElementType type = tensor.info().type;
    const size_t size = elementBytes(type);
    const size_t parts = isComplex(type) ? 2 : 1;
    std::optional<size_t> found;
    std::array<std::optional<size_t>, kChunksAtOnce> ofChunks;
    const auto search = [&](size_t chunk, size_t offset, Bytes bytes) -> Result<void> {
        std::vector<double> doubles(bytes.size() / size * parts);
        loadDoubles(scalarOf(type), bytes.data(), size / parts, doubles.size(), doubles.data());
        ofChunks[chunk].reset();
        for (size_t index = 0; index < doubles.size() && (takesLast || !ofChunks[chunk]); ++index) {
            if (matches(doubles[index]))
                ofChunks[chunk] = first + offset / size + index / parts;
        }
        return {};
    };
    const Tensor range = stridedTensor({type, {end - first}}, tensor, first * size, {size});
    TB_TRY(forEachChunk(range, progress, search, [&](size_t count) {
        for (size_t chunk = 0; chunk < count; ++chunk)
            found = ofChunks[chunk] && (takesLast || !found) ? ofChunks[chunk] : found;
        return takesLast || !found;
    }));
    return found;
}

} // namespace tb
