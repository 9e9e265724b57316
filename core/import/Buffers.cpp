#include "import/Buffers.h"

#include "document/Texture.h"

namespace tb {
namespace {

Descriptor bufferOf(size_t elements, Format format, MemoryFlags flags)
{
    Descriptor descriptor = Descriptor::of(Shape::Linear, {elements, 1, 1}, 1, format.asIntegers());
    descriptor.memoryFlags = flags;
    return descriptor;
}

} // namespace

Result<Texture> createBufferBySize(size_t elements, Format format, MemoryFlags flags, Device& device)
{
    TB_TRY(attempting("create the buffer", refuseProblems(memoryFlagProblems(flags, false))));
    return device.create(bufferOf(elements, format, flags)).map([](const ArrayPtr& array) {
        return Texture{array, {}};
    });
}

Result<Descriptor> describeFromData(const Descriptor& data, bool asImage, MemoryFlags flags)
{
    TB_TRY(refuseProblems(memoryFlagProblems(flags, true)));
    Descriptor descriptor = data;
    descriptor.mipLevels = 0;
    descriptor.memoryFlags = flags;
    if (asImage && data.memory == Memory::Array)
        return descriptor;
    if (asImage) {
        descriptor =
            Descriptor::of(data.memory == Memory::Linear ? Shape::OneD : Shape::TwoD, data.size(), 1, data.format);
        descriptor.memoryFlags = flags;
        return descriptor;
    }
    const bool keepsFormat = data.format.isPlain() && data.format.encoding() != Encoding::Unorm1010102;
    const Format element = keepsFormat ? data.format : Format(Encoding::U8, 1);
    return bufferOf(packedBytes(data.format, data.levelExtent(0)) / element.plane(0).bytes, element, flags);
}

Result<Texture> createFromData(const Texture& data, bool asImage, MemoryFlags flags, Device& device)
{
    const Descriptor descriptor = TB_TRY(attempting(asImage ? "create the image" : "create the buffer",
                                                    describeFromData(data.descriptor(), asImage, flags)));
    return createFromData(data, descriptor, device);
}

Result<Texture> createFromData(const Texture& data, const Descriptor& descriptor, Device& device)
{
    const HostBuffer bytes = TB_TRY(HostBuffer::allocate(arrayBytes(descriptor)));
    TB_TRY(device.readBack(wholeLevel(*data.array), bytes.bytes()));
    return device.createFrom(descriptor, bytes.bytes()).map([&](const ArrayPtr& array) {
        return Texture{array, data.tags};
    });
}

Result<Descriptor> describeBuffer(Format format, size_t bytes, MemoryFlags flags)
{
    const size_t element = format.plane(0).bytes;
    if (bytes % element != 0)
        return fail(ErrorKind::BadArgument, "An element of {} has {} bytes, so the size is a multiple of that.",
                    format.name(), element);
    return bufferOf(bytes / element, format, flags);
}

std::vector<std::pair<std::string, std::string>> memoryObjectFields(const MemoryObject& object)
{
    std::vector<std::pair<std::string, std::string>> fields{{"Type", object.type},
                                                            {"Size", counted(object.size, "byte")},
                                                            {"Offset", std::to_string(object.offset)},
                                                            {"Flags", memoryFlagsText(object.flags)},
                                                            {"References", std::to_string(object.referenceCount)},
                                                            {"Context", fmt::format("{:#x}", object.context)}};
    if (object.parent != 0)
        fields.emplace_back("Parent", fmt::format("{:#x}", object.parent));
    if (!object.imageFormat.empty())
        fields.emplace_back("Format", object.imageFormat);
    return fields;
}

} // namespace tb
