#include "measure/TensorComparison.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "measure/Similarity.h"
#include "measure/TensorMeasures.h"
#include "tensor/TensorViews.h"

#include <algorithm>
#include <cfloat>
#include <numeric>

namespace tb {
namespace {

double peakOfTensors(const TensorDifference& difference, ElementType first, ElementType second)
{
    if (isFloating(first) || isFloating(second) || std::max(elementBytes(first), elementBytes(second)) > 2)
        return static_cast<double>(std::max<Number>(std::ranges::min(difference.largestMagnitudes), 1));
    std::array<std::byte, 8> largest{};
    const ElementType wider = elementBytes(first) >= elementBytes(second) ? first : second;
    storeNumber(wider, INFINITY, largest.data());
    return static_cast<double>(loadNumber(wider, largest.data()));
}

Result<Tensor> boxOfTensor(const Tensor& tensor, const Index& corner, const Index& counts)
{
    const TensorInfo info{tensor.info().type, counts};
    const Index strides = tensor.info().strides();
    const size_t offset = std::inner_product(corner.begin(), corner.end(), strides.begin(), size_t{0});
    HostBuffer elements = TB_TRY(HostBuffer::allocate(info.bytes()));
    TB_TRY(readBox(tensor, packedBox(offset, elementBytes(info.type), counts, strides), elements.data()));
    return Tensor(info, std::move(elements));
}

/// A tensor's images, as stacks along the longest of its other axes.
class ImageStacks {
public:
    ImageStacks(const Index& shape, size_t xAxis, size_t yAxis) : m_others(shape)
    {
        const Index strides = TensorInfo{ElementType::U8, shape}.strides();
        m_others[xAxis] = m_others[yAxis] = 1;
        const auto longest = static_cast<size_t>(std::ranges::max_element(m_others) - m_others.begin());
        m_size = {shape[xAxis], shape[yAxis], std::exchange(m_others[longest], 1)};
        m_steps = {strides[xAxis], strides[yAxis], strides[longest]};
        m_strides = strides;
    }

    Extent size() const { return m_size; }
    size_t count() const { return TensorInfo{ElementType::U8, m_others}.count(); }

    /// In the order of an array's texels.
    Result<std::vector<double>> read(const Tensor& tensor, size_t stack, const Region& region) const
    {
        const Index index = TensorInfo{ElementType::U8, m_others}.indexOf(stack);
        const size_t first = std::inner_product(index.begin(), index.end(), m_strides.begin(),
                                                region.x * m_steps[0] + region.y * m_steps[1] + region.z * m_steps[2]);
        const ElementType type = tensor.info().type;
        const size_t bytes = elementBytes(type);
        const auto [width, height, depth] = region.size;
        std::vector<double> values(width * height * depth);
        const HostBuffer elements = TB_TRY(HostBuffer::allocate(values.size() * bytes));
        const Index strides{m_steps[2] * bytes, m_steps[1] * bytes, m_steps[0] * bytes};
        TB_TRY(readBox(tensor, packedBox(first * bytes, bytes, {depth, height, width}, strides), elements.data()));
        loadDoubles(type, elements.data(), bytes, values.size(), values.data());
        return values;
    }

private:
    Index m_others;                  ///< The shape, with 1 for the three axes of a stack.
    Index m_strides;                 ///< In elements.
    std::array<size_t, 3> m_steps{}; ///< Those along x, y and the stack.
    Extent m_size;
};

/// The device takes floats, which hold the values well enough once they are counted in peaks from the one nearest 0.
Result<texel::SsimSums> ssimOfDoubles(const std::array<std::vector<double>, 2>& sides, const SsimPiece& piece,
                                      double peak, PixelWork& work)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (const double value : sides[0]) {
        lowest = std::isfinite(value) ? std::min(lowest, value) : lowest;
        highest = std::isfinite(value) ? std::max(highest, value) : highest;
    }
    const double center = lowest <= highest ? std::clamp(0.0, lowest, highest) : 0;
    std::array<ArrayPtr, 2> arrays;
    std::vector<float> floats(sides[0].size());
    for (size_t side = 0; side < sides.size(); ++side) {
        std::ranges::transform(sides[side], floats.begin(), [&](double value) {
            constexpr double kLargest = FLT_MAX;
            return std::isfinite(value) ? static_cast<float>(std::clamp((value - center) / peak, -kLargest, kLargest))
                                        : NAN;
        });
        arrays[side] = TB_TRY(work.temporary({Encoding::F32, 1}, piece.texels.size));
        TB_TRY(work.device().upload(wholeLevel(*arrays[side]), std::as_bytes(std::span(floats)), {.logged = false}));
    }
    return work.device().gatherSsim(wholeLevel(*arrays[0]), wholeLevel(*arrays[1]),
                                    piece.placed({.offset = center / peak}));
}

} // namespace

TensorPair::TensorPair(const TensorSlice& first, const Tensor& second)
    : m_slice(first.info()), m_parts{first.tensor, second.describedAs({second.info().type, m_slice.tensor.shape})},
      m_corner(m_slice.tensor.shape.size())
{
}

Result<TensorPair> TensorPair::within(const Region& region, bool ofEverySlice) const
{
    TB_TRY(checkTexels(m_slice.descriptor(), region));
    const auto [width, height, depth] = region.size;
    TensorPair part = *this;
    part.m_corner = m_slice.indexOf(region.x, region.y, region.z);
    const Index last = m_slice.indexOf(region.x + width - 1, region.y + height - 1, region.z + depth - 1);
    Index counts = m_slice.tensor.shape;
    for (size_t axis = 0; axis < counts.size(); ++axis) {
        const char own = m_slice.slicing.axes[axis];
        if (own == role::kChannel || (own == role::kSlider && ofEverySlice))
            part.m_corner[axis] = 0;
        else if (last[axis] >= part.m_corner[axis])
            counts[axis] = last[axis] - part.m_corner[axis] + 1;
        else
            return fail(ErrorKind::BadArgument, "A part of a tensor has whole cubes, or lies within one.");
    }
    for (size_t side = 0; side < m_parts.size() && counts != m_slice.tensor.shape; ++side)
        part.m_parts[side] = TB_TRY(boxOfTensor(m_parts[side], part.m_corner, counts));
    return part;
}

Result<Comparison> TensorPair::compare(const ComparisonRequest& request, Progress& progress) const
{
    progress.beginStage("Comparing");
    const TensorDifference difference = TB_TRY(subtractTensors(m_parts[0], m_parts[1], progress));
    Comparison comparison{1,
                          static_cast<double>(difference.maxAbs),
                          static_cast<double>(difference.largestFinite),
                          difference.rmse(),
                          difference.rmse(),
                          peakOfTensors(difference, m_parts[0].info().type, m_parts[1].info().type)};
    comparison.basis = ComparisonBasis::Stored;
    comparison.coversEveryLevel = m_parts[0].info().shape == m_slice.tensor.shape;
    if (const auto& worst = difference.worst) {
        Index index = m_parts[0].info().indexOf(worst->position);
        std::ranges::transform(index, m_corner, index.begin(), std::plus());
        const Region texel = m_slice.showing(index).second;
        const std::optional<size_t> channels = m_slice.slicing.axisOf(role::kChannel);
        comparison.worst = {0,
                            forKernels({texel.x, texel.y, texel.z}),
                            channels ? static_cast<int>(index[*channels]) : 0,
                            worst->first,
                            worst->second,
                            index};
    }
    if (request.peakIsRange) {
        const Tensor& reference = m_parts[request.reference];
        const Tensor values = isComplex(reference.info().type) ? asPairs(reference) : reference;
        const ValueRange range = TB_TRY(computeStatistics({values}, false, progress)).range.value_or(ValueRange());
        comparison.peak = range.white > range.black ? range.white - range.black : 1;
    }
    comparison.peak = request.peak.value_or(comparison.peak);
    const size_t pairs = difference.values - difference.nonFinite;
    const double mean = pairs > 0 ? difference.relativeSquares[request.reference] / static_cast<double>(pairs) : NAN;
    comparison.similarity = {{}, mean, difference.nonFinite, pairs};
    return comparison;
}

Result<void> TensorPair::addSsim(Comparison& comparison, Device& device, Progress& progress) const
{
    const std::optional<size_t> xAxis = m_slice.slicing.axisOf(role::kX);
    const std::optional<size_t> yAxis = m_slice.slicing.axisOf(role::kY);
    if (!comparison.similarity || !xAxis || !yAxis || isComplex(m_slice.tensor.type))
        return {};
    const ImageStacks stacks(m_parts[0].info().shape, *xAxis, *yAxis);
    if (!hasWholeWindows(stacks.size()))
        return {};
    if (comparison.maxAbs == 0 && comparison.similarity->nonFinite == 0) {
        comparison.similarity->ssim = 1;
        return {};
    }
    progress.beginStage("Measuring the SSIM");
    PixelWork work(device, progress);
    const std::vector<SsimPiece> pieces = ssimPieces({.size = stacks.size()}, false, kMiB);
    const size_t steps = stacks.count() * pieces.size();
    texel::SsimSums sums;
    for (size_t step = 0; step < steps; ++step) {
        TB_TRY(progress.advance(static_cast<double>(step), static_cast<double>(steps)));
        const SsimPiece& piece = pieces[step % pieces.size()];
        std::array<std::vector<double>, 2> sides;
        for (size_t side = 0; side < sides.size(); ++side)
            sides[side] = TB_TRY(stacks.read(m_parts[side], step / pieces.size(), piece.texels));
        sums.merge(TB_TRY(ssimOfDoubles(sides, piece, comparison.peak, work)));
    }
    comparison.similarity->ssim = meanOf(sums);
    return {};
}

} // namespace tb
