#pragma once

#include "device/Device.h"
#include "model/Tags.h"

namespace tb {

struct TensorSlice;

/// An array on a device, with what its values mean. Copies share the array.
struct Texture {
    ArrayPtr array;
    Tags tags;
    /// Set where the array shows a slice of a tensor, which then has the true values.
    std::shared_ptr<const TensorSlice> tensor;

    const Descriptor& descriptor() const { return array->descriptor(); }
};

/// A new array, with what is to be said about how it was made.
struct LoadedArray {
    Texture texture;
    Notes notes;
};

} // namespace tb
