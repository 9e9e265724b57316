#pragma once

#include "tensor/Tensor.h"

namespace tb {

/// Of two tensors' exact values. NaN equals NaN, and is infinitely far from all else. The two parts of a complex value
/// count as two values.
struct TensorDifference {
    struct Worst {
        size_t position; ///< In C order.
        Number first;
        Number second;
    };

    Number maxAbs = 0;
    Number largestFinite = 0; ///< Of the differences.
    Number squares = 0;
    size_t values = 0;
    size_t nonFinite = 0; ///< The pairs with a NaN or an infinity.
    /// Over the other pairs: the squared difference over the square of each tensor's value plus 0.01.
    std::array<double, 2> relativeSquares{};
    std::array<Number, 2> largestMagnitudes{}; ///< Of each tensor's finite values.
    std::optional<Worst> worst;                ///< The first of the largest differences.

    /// Of equal differences, this one's stays the worst.
    void merge(const TensorDifference& other);
    double rmse() const;
};

/// The tensors have equally many elements, and both are complex or neither is.
Result<TensorDifference> subtractTensors(const Tensor& first, const Tensor& second, Progress& progress);

/// True where the shapes differ at most by axes of length 1, and both are complex or neither is.
bool areComparable(const TensorInfo& first, const TensorInfo& second);

} // namespace tb
