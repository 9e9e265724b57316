#pragma once

#include "device/DeviceInfo.h"
#include "import/ArraySource.h"
#include "model/Descriptor.h"

// OpenCL's buffers and images, made with the flags that a program would give.
namespace tb {

class Device;
struct Texture;

/// A zeroed buffer. Fails with the reason where OpenCL would refuse the flags.
Result<Texture> createBufferBySize(size_t elements, Format format, MemoryFlags flags, Device& device);
/// The first level of an array, as the data of a buffer of its texels or, with `asImage`, of an image of its shape.
Result<Descriptor> describeFromData(const Descriptor& data, bool asImage, MemoryFlags flags);
Result<Texture> createFromData(const Texture& data, bool asImage, MemoryFlags flags, Device& device);
/// The same for a descriptor that describeFromData() has given.
Result<Texture> createFromData(const Texture& data, const Descriptor& descriptor, Device& device);

/// Of a buffer or sub-buffer.
Result<Descriptor> describeBuffer(Format format, size_t bytes, MemoryFlags flags);

/// What an inspector shows, by name.
std::vector<std::pair<std::string, std::string>> memoryObjectFields(const MemoryObject& object);

} // namespace tb
