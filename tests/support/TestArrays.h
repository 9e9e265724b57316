#pragma once

#include "device/Device.h"
#include "support/Must.h"

#include <random>

namespace tb::test {

using ByteVector = std::vector<std::byte>;

ByteVector randomBytes(size_t count, std::mt19937& random);

/// A small array of odd sizes (even ones for YUV, which has no others).
Descriptor oddDescriptor(Shape shape, Format format, Flags flags = 0, size_t mipLevels = 0);

/// Every shape and format that the device allows, each plain and with a full mip chain, with and without the surface
/// flag.
std::vector<Descriptor> everyLegalDescriptor(const Limits& limits);

/// Any region of the array that cuts through no block.
Region randomRegion(const Descriptor& descriptor, std::mt19937& random);

ByteVector readBytes(Device& device, const ArrayRegion& part);

/// A new array with random bits in every level.
ArrayPtr randomArray(Device& device, const Descriptor& descriptor, std::mt19937& random);

/// Arrays that take the device's memory until at most `bytes` are free.
std::vector<ArrayPtr> takeAllBut(Device& device, size_t bytes);

/// A new array whose first level holds these channel values.
template <class T>
ArrayPtr arrayOf(Device& device, const Descriptor& descriptor, const std::vector<T>& values)
{
    ArrayPtr array = must(device.create(descriptor));
    must(device.upload(wholeLevel(*array), std::as_bytes(std::span(values))));
    return array;
}

template <class T>
std::vector<T> valuesOf(Device& device, const ArrayRegion& part)
{
    std::vector<T> values(packedBytes(part.array->format(), part.region.size) / sizeof(T));
    must(device.readBack(part, std::as_writable_bytes(std::span(values))));
    return values;
}

} // namespace tb::test
