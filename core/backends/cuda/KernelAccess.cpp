#include "cuda/KernelAccess.h"

namespace tb::cuda {

Result<void> checkLaunch(LaunchStatus status)
{
    if (status.error == nullptr)
        return {};
    return fail(status.isOutOfMemory ? ErrorKind::OutOfMemory : ErrorKind::DeviceError,
                "A kernel could not be launched: {}.", status.error);
}

ArrayRegion partOf(const ArrayRegion& whole, const Region& piece)
{
    const Region& region = whole.region;
    return {whole.array, {region.level, region.x + piece.x, region.y + piece.y, region.z + piece.z, piece.size}};
}

size_t scratchBytes(const ArrayRegion& whole, const Region& piece)
{
    if (whole.array == nullptr || asCudaArray(*whole.array).hasSurface() || asCudaArray(*whole.array).hasPointer())
        return 0;
    return packedBytes(whole.array->format(), piece.size);
}

Result<DeviceRegion> accessForWriting(const ArrayRegion& whole, const Region& piece, Scratch& scratch)
{
    CudaArray& array = asCudaArray(*whole.array);
    const Region& region = whole.region;
    DeviceRegion access;
    access.shape = array.descriptor().shape();
    access.corner = forKernels({region.x, region.y, region.z});
    access.format = array.format().forKernels();
    access.size = forKernels(region.size);
    if (array.hasSurface()) {
        access.surface = TB_TRY(array.surface(region.level));
        access.linear.planes[0].elementBytes = static_cast<int>(array.format().plane(0).bytes);
    } else if (array.hasPointer()) {
        access.linear.planes[0] = array.memoryAt(region);
    } else {
        std::byte* memory = TB_TRY(scratch.reserve(scratchBytes(whole, piece)));
        access.scratch = memory;
        access.linear = storageOfPiece(array.format(), piece, memory);
    }
    return access;
}

Result<DeviceRegion> accessForReading(const ArrayRegion& whole, const Region& piece, Scratch& scratch)
{
    DeviceRegion access = TB_TRY(accessForWriting(whole, piece, scratch));
    if (access.scratch != nullptr)
        TB_TRY(
            asCudaArray(*whole.array).copyWithDevice(partOf(whole, piece).region, Direction::ReadBack, access.scratch));
    return access;
}

Result<void> finishWriting(const ArrayRegion& whole, const Region& piece, const DeviceRegion& access)
{
    asCudaArray(*whole.array).noteWritten();
    if (access.scratch == nullptr)
        return {};
    return asCudaArray(*whole.array).copyWithDevice(partOf(whole, piece).region, Direction::Upload, access.scratch);
}

Result<DeviceTexture> accessAsTexture(Array& array, const Region& images)
{
    const Descriptor& descriptor = array.descriptor();
    DeviceTexture texture{0, descriptor.shape(), descriptor.format.forKernels(),
                          asCudaArray(array).usesNormalizedCoordinates()};
    if (descriptor.format.isYuv())
        texture.linear = TB_TRY(asCudaArray(array).mirror(images));
    else
        texture.object = TB_TRY(asCudaArray(array).texture());
    return texture;
}

Result<SampledObject> accessAsSampled(Array& array, const Sampling& sampling)
{
    const Descriptor& descriptor = array.descriptor();
    SampledObject object{.lastLevel = static_cast<int>(descriptor.levelCount() - 1),
                         .elementBytes = static_cast<int>(descriptor.format.plane(0).bytes),
                         .shape = descriptor.shape(),
                         .method = sampling.method};
    if (sampling.method.call != FetchCall::Surface) {
        object.texture = TB_TRY(asCudaArray(array).texture(sampling.sampler));
        return object;
    }
    for (size_t level = 0; level < descriptor.levelCount(); ++level)
        object.surfaces[level] = TB_TRY(asCudaArray(array).surface(level));
    return object;
}

} // namespace tb::cuda
