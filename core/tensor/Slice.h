#pragma once

// The values of a slice on the host: as the tensor's elements, and as texels.

#include "tensor/Box.h"
#include "tensor/Slicing.h"

#include <cstring>

namespace tb {

struct TensorSlice {
    Tensor tensor;
    Slicing slicing;
    std::string entry;

    SliceInfo info() const { return {tensor.info(), slicing, entry}; }
};

using TensorSlicePtr = std::shared_ptr<const TensorSlice>;

/// `count` is 1, 2 or 4. Each branch is one store, where a plain memcpy would be a call.
inline void storeLowBytes(std::byte* to, std::uint32_t bits, int count)
{
    if (count == 4)
        std::memcpy(to, &bits, 4);
    else if (count == 2)
        std::memcpy(to, &bits, 2);
    else
        *to = static_cast<std::byte>(bits);
}

texel::Gather gatherOf(const SliceInfo& slice);

/// The elements under a region of the slice's array, in the order of its texels and their channels. A complex element
/// is whole, whichever part is shown.
Result<HostBuffer> readElements(const TensorSlice& slice, const Region& region);
/// Writes those of `elements` that differ from `before`, which readElements() gave.
Result<void> writeElements(const SliceInfo& slice, const Region& region, Bytes before, Bytes elements,
                           TensorWriter& writer);

/// Puts the elements of a whole slice in their places among all bytes of a tensor.
Result<void> scatterElements(const SliceInfo& slice, Bytes elements, MutableBytes tensor);

/// Turns such elements into packed texels.
void showElements(const SliceInfo& slice, Bytes elements, MutableBytes texels);
/// Both steps.
Result<void> readTexels(const TensorSlice& slice, const Region& region, MutableBytes texels);

/// Puts the channels of `texels` that no longer show their elements into those, and returns how many it had to clamp.
/// Fails where one of them is a magnitude or a phase.
Result<size_t> takeChangedTexels(const SliceInfo& slice, Bytes texels, MutableBytes elements);

/// The tensor's first byte of the slice, where the array's packed bytes are one run of the tensor's.
std::optional<size_t> packedOffsetOf(const SliceInfo& slice);

/// The values that standingAlone() describes. It may have any number of channels. With `keepsSliders`, their axes stay
/// whole, so that only channels and parts are picked.
Result<TensorSlice> takeOut(const TensorSlice& slice, bool keepsSliders = false);
/// The same for a region of the slice's array. A region of a cubemap has whole cubes, or lies within one.
Result<TensorSlice> takeOut(TensorSlice slice, const Region& region, bool keepsSliders = false);

/// A channel of the texel whose elements begin at `elements`.
Number channelOfElements(ElementType type, ComplexPart part, const std::byte* elements, size_t channel);

} // namespace tb
