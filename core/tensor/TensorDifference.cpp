#include "tensor/TensorDifference.h"

#include <algorithm>

namespace tb {
namespace {

Number distanceBetween(Number a, Number b)
{
    if (std::isnan(a) || std::isnan(b))
        return std::isnan(a) && std::isnan(b) ? 0 : INFINITY;
    return a == b ? 0 : std::abs(a - b);
}

/// In doubles, which are much faster, wherever their squares do not overflow.
double relativeSquare(Number distance, double reference)
{
    const auto apart = static_cast<double>(distance);
    if (std::max(apart, std::abs(reference)) < 1e150)
        return apart * apart / (reference * reference + 0.01);
    return static_cast<double>(distance * distance / (Number{reference} * reference + 0.01));
}

/// `start` is the position of the first elements.
TensorDifference subtractChunks(std::array<ElementType, 2> types, std::array<Bytes, 2> chunks, size_t start)
{
    const size_t parts = isComplex(types[0]) ? 2 : 1;
    const std::array scalars{scalarOf(types[0]), scalarOf(types[1])};
    const std::array sizes{elementBytes(scalars[0]), elementBytes(scalars[1])};
    TensorDifference difference{.values = chunks[0].size() / sizes[0]};
    std::array<std::vector<double>, 2> doubles;
    for (size_t side = 0; side < 2; ++side) {
        doubles[side].resize(difference.values);
        loadDoubles(scalars[side], chunks[side].data(), sizes[side], difference.values, doubles[side].data());
        double largest = 0;
        for (const double value : doubles[side])
            largest = std::abs(value) > largest && std::isfinite(value) ? std::abs(value) : largest;
        difference.largestMagnitudes[side] = largest;
    }
    // Doubles round only integers that large.
    const bool areExact =
        std::ranges::max(difference.largestMagnitudes) < 0x1p53 || (isFloating(types[0]) && isFloating(types[1]));
    size_t worst = 0;
    for (size_t index = 0; index < difference.values; ++index) {
        const bool areFinite = std::isfinite(doubles[0][index]) && std::isfinite(doubles[1][index]);
        difference.nonFinite += areFinite ? 0 : 1;
        if (areExact && doubles[0][index] == doubles[1][index])
            continue;
        const auto value = [&](size_t side) {
            return areExact ? doubles[side][index] : loadNumber(scalars[side], &chunks[side][index * sizes[side]]);
        };
        const Number distance = distanceBetween(value(0), value(1));
        difference.squares += distance * distance;
        for (size_t side = 0; side < 2 && areFinite; ++side)
            difference.relativeSquares[side] += relativeSquare(distance, doubles[side][index]);
        difference.largestFinite =
            std::isfinite(distance) ? std::max(distance, difference.largestFinite) : difference.largestFinite;
        worst = distance > difference.maxAbs ? index : worst;
        difference.maxAbs = std::max(difference.maxAbs, distance);
    }
    const auto worstOf = [&](size_t side) { return loadNumber(scalars[side], &chunks[side][worst * sizes[side]]); };
    if (difference.maxAbs > 0)
        difference.worst = {start + worst / parts, worstOf(0), worstOf(1)};
    return difference;
}

} // namespace

void TensorDifference::merge(const TensorDifference& other)
{
    if (other.maxAbs > maxAbs) {
        maxAbs = other.maxAbs;
        worst = other.worst;
    }
    largestFinite = std::max(largestFinite, other.largestFinite);
    squares += other.squares;
    values += other.values;
    nonFinite += other.nonFinite;
    for (size_t side = 0; side < 2; ++side) {
        largestMagnitudes[side] = std::max(largestMagnitudes[side], other.largestMagnitudes[side]);
        relativeSquares[side] += other.relativeSquares[side];
    }
}

double TensorDifference::rmse() const
{
    return static_cast<double>(std::sqrt(squares / static_cast<Number>(std::max<size_t>(values, 1))));
}

Result<TensorDifference> subtractTensors(const Tensor& first, const Tensor& second, Progress& progress)
{
    const std::array types{first.info().type, second.info().type};
    TensorDifference total;
    std::array<TensorDifference, kChunksAtOnce> ofChunks;
    const auto subtract = [&](size_t chunk, size_t offset, Bytes bytes) -> Result<void> {
        const size_t start = offset / elementBytes(types[0]);
        std::vector<std::byte> others(bytes.size() / elementBytes(types[0]) * elementBytes(types[1]));
        TB_TRY(second.read(start * elementBytes(types[1]), others));
        ofChunks[chunk] = subtractChunks(types, {bytes, others}, start);
        return {};
    };
    TB_TRY(forEachChunk(first, progress, subtract, [&](size_t count) {
        for (size_t chunk = 0; chunk < count; ++chunk)
            total.merge(ofChunks[chunk]);
        return true;
    }));
    return total;
}

bool areComparable(const TensorInfo& first, const TensorInfo& second)
{
    std::array shapes{first.shape, second.shape};
    for (Index& shape : shapes)
        std::erase(shape, 1);
    return shapes[0] == shapes[1] && isComplex(first.type) == isComplex(second.type);
}

} // namespace tb
