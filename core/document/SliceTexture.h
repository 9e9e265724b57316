#pragma once

// Arrays that show a slice of a tensor.

#include "document/Texture.h"
#include "tensor/Slice.h"

namespace tb {

/// A tensor's bytes on a GPU, so that a slice of them takes one kernel and no upload.
class ResidentTensor {
public:
    /// Brings the copy up to date first. Returns false, with nothing written, where the device computes on the host or
    /// the tensor would take more than half of its free memory.
    Result<bool> gather(const TensorSlice& slice, Array& target, Device& device, Progress& progress);

    /// Frees the copy unless it is of this tensor, or of an edit of it.
    void keepOnlyFor(const TensorSlicePtr& slice);

private:
    Result<void> upload(const Tensor& tensor, size_t firstPage, size_t pages, Device& device);

    ArrayPtr m_bytes;
    std::optional<Tensor> m_held;
};

/// Writes a region of the array that shows a slice, through the host.
Result<void> uploadSlice(const TensorSlice& slice, const ArrayRegion& target, Device& device, Progress& progress,
                         CopyOptions options = {.logged = false});

/// True where the device can gather slices straight from the tensor's bytes.
bool liesOn(const Device& device, const Tensor& tensor);

/// `reusable` is written in place where it has the slice's descriptor and the tensor is in no file. That cannot be
/// cancelled.
Result<Texture> showSlice(const TensorSlice& slice, const Tags& tags, Device& device, Progress& progress,
                          const ArrayPtr& reusable = nullptr, ResidentTensor* resident = nullptr);

/// True for integers of 64 bits of which some do not fit 32.
Result<bool> needsFloats(const Tensor& tensor, Progress& progress);
/// Within the device's limits, and within a quarter of its free memory unless it fits with some to spare.
Result<Slicing> slicingWithRoom(SliceInfo slice, Device& device);
/// Shows such integers as floats, and shortens a slice that the device has no room for.
Result<TensorSlice> fittedToDevice(TensorSlice slice, Device& device, Progress& progress);

/// Another slice of the texture's tensor, with the tags that follow from it.
Result<Texture> resliced(const Texture& texture, const Slicing& slicing, Device& device, Progress& progress,
                         ResidentTensor* resident = nullptr);

/// With the slicing of `other`, as far as both show tensors that it suits.
Result<Texture> slicedLike(const Texture& texture, const Texture& other, Device& device, Progress& progress);

} // namespace tb
