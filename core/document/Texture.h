#pragma once

#include "device/Device.h"
#include "model/Tags.h"

namespace tb {

/// An array on a device, with what its values mean. Copies share the array.
struct Texture {
    ArrayPtr array;
    Tags tags;

    const Descriptor& descriptor() const { return array->descriptor(); }
};

/// A new array, with what is to be said about how it was made.
struct LoadedArray {
    Texture texture;
    Notes notes;
};

} // namespace tb
