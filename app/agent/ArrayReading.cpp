#include "app/agent/ArrayReading.h"

namespace tb::agent {
namespace {

struct PlaneTarget {
    CUdeviceptr address;
    bool isOnHost;
};

Result<void> readPlane(const TrackedArray& resource, CUarray array, const PlaneLayout& plane, size_t image,
                       size_t images, PlaneTarget to, CUstream stream)
{
    if (resource.descriptor.memory == Memory::Linear)
        return TB_AGENT_CALL(cuMemcpyAsync, to.address, resource.address, plane.rowBytes, stream);
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = array != nullptr ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
    copy.srcArray = array;
    copy.srcDevice = resource.address;
    copy.srcPitch = resource.descriptor.pitch;
    copy.srcZ = image;
    copy.dstMemoryType = to.isOnHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    copy.dstHost = pointerTo<void>(to.address);
    copy.dstDevice = to.address;
    copy.dstPitch = copy.WidthInBytes = plane.rowBytes;
    copy.Height = copy.srcHeight = copy.dstHeight = plane.rows;
    copy.Depth = images;
    return TB_AGENT_CALL(cuMemcpy3DAsync, &copy, stream);
}

Result<void> readLevel(const TrackedArray& resource, size_t level, PlaneTarget to, CUstream stream)
{
    CUarray array = resource.array;
    if (resource.mipmapped != nullptr)
        TB_TRY(TB_AGENT_CALL(cuMipmappedArrayGetLevel, &array, resource.mipmapped, static_cast<unsigned>(level)));
    const Extent size = resource.descriptor.levelExtent(level);
    const PackedLayout layout = packedLayout(resource.descriptor.format, size);
    if (layout.planeCount == 1)
        return readPlane(resource, array, layout.planes[0], 0, size.depth, to, stream);
    for (unsigned index = 0; index < layout.planeCount; ++index) {
        CUarray plane = nullptr;
        TB_TRY(TB_AGENT_CALL(cuArrayGetPlane, &plane, array, index));
        for (size_t z = 0; z < size.depth; ++z) {
            const CUdeviceptr address = to.address + z * layout.imageBytes + layout.planes[index].offset;
            TB_TRY(readPlane(resource, plane, layout.planes[index], z, 1, {address, to.isOnHost}, stream));
        }
    }
    return {};
}

} // namespace

Result<void> checkReadable(const Descriptor& descriptor)
{
    if (descriptor.has(flag::kSparse | flag::kDeferredMapping))
        return fail(ErrorKind::BadArgument, "sparse and deferred-mapping arrays may have no memory to read");
    if (descriptor.format.row().driverName == "YUY2")
        return fail(ErrorKind::BadArgument, "the driver's copies overrun YUY2 arrays");
    if (descriptor.memory == Memory::Pitched && descriptor.pitch < rowBytes(descriptor))
        return fail(ErrorKind::BadArgument, "the texture's rows overlap, because its pitch is less than a row");
    return {};
}

Result<void> enqueueRead(const TrackedArray& resource, const Block& to, CUstream stream)
{
    // Another API may have taken it back, and the driver would then read the address as the host's.
    if (resource.address != 0 && driver().cuMemGetAddressRange(nullptr, nullptr, resource.address) != CUDA_SUCCESS)
        return fail(ErrorKind::BadArgument, "the memory under the texture was gone");
    CUdeviceptr address = to.address;
    for (size_t level = 0; level < resource.descriptor.levelCount(); ++level) {
        TB_TRY(readLevel(resource, level, {address, to.isOnHost}, stream));
        address += packedBytes(resource.descriptor.format, resource.descriptor.levelExtent(level));
    }
    return {};
}

Result<void> readArray(const TrackedArray& resource, const HostImage& image)
{
    CUstream stream = nullptr;
    TB_TRY(TB_AGENT_CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    const Result<void> outcome = enqueueRead(
        resource, {.address = reinterpret_cast<CUdeviceptr>(image.level(0).data()), .isOnHost = true}, stream);
    const Result<void> arrived = TB_AGENT_CALL(cuStreamSynchronize, stream);
    driver().cuStreamDestroy(stream);
    return outcome ? arrived : outcome;
}

} // namespace tb::agent
