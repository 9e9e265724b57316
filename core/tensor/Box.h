#pragma once

// Strided copies between a tensor and a buffer, and the tensors that are made of them.

#include "tensor/Tensor.h"

namespace tb {

/// Elements at even distances, in a tensor and in a buffer. Everything is in bytes but the counts.
struct Box {
    struct Axis {
        size_t count;
        size_t stride;
        size_t bufferStride;
    };

    size_t offset = 0;
    size_t bufferOffset = 0;
    size_t elementBytes = 0;
    std::vector<Axis> axes;

    /// Calls visit(offset, bufferOffset, bytes) for the runs that are contiguous on both sides.
    Result<void> forEachRun(const std::function<Result<void>(size_t, size_t, size_t)>& visit) const;
};

/// A box whose elements lie in the buffer in C order.
Box packedBox(size_t offset, size_t elementBytes, const Index& counts, const Index& strides);

/// On several threads. From a file, it reads little more than the box.
Result<void> readBox(const Tensor& tensor, const Box& box, std::byte* buffer);

/// The tensor whose element at an index lies at `offset` plus the index times the `strides`, in bytes of `storage`. The
/// caller has checked that all do lie within it. Unless they are in C order, it is slow for a storage in a file.
Tensor stridedTensor(TensorInfo info, const Tensor& storage, size_t offset, const Index& strides);

/// Turns Fortran order into C order, or back. `reversed` has the tensor's shape backwards. The result is in memory
/// where that has room.
Result<Tensor> withReversedAxes(const Tensor& tensor, TensorInfo reversed, Progress& progress);

} // namespace tb
