#include "cuda/KernelAccess.h"

#include "base/Checked.h"
#include "base/Text.h"

namespace tb::cuda {

Result<std::byte*> Scratch::reserve(size_t bytes)
{
    if (bytes > m_bytes) {
        m_bytes = 0;
        const size_t rounded = roundUp(bytes, 2 * kMiB);
        TB_TRY(attempting(fmt::format("allocate {} of scratch memory on the GPU", formatBytes(rounded)),
                          TB_CU(cuMemAlloc, m_memory.out(), rounded)));
        m_bytes = rounded;
    }
    return asPointer(m_memory.get());
}

void Scratch::trim()
{
    constexpr size_t kMostKept = 256 * kMiB;
    if (m_bytes > kMostKept) {
        m_memory.reset();
        m_bytes = 0;
    }
}

Result<void> checkLaunch(const char* error)
{
    if (error != nullptr)
        return fail(ErrorKind::DeviceError, "A kernel could not be launched: {}.", error);
    return {};
}

Result<DeviceRegion> accessForWriting(const ArrayRegion& part, Scratch& scratch)
{
    CudaArray& array = asCudaArray(*part.array);
    const Region& region = part.region;
    DeviceRegion access;
    access.shape = array.descriptor().shape();
    access.corner = forKernels({region.x, region.y, region.z});
    access.format = array.format().forKernels();
    access.size = forKernels(region.size);
    if (array.hasSurface()) {
        access.surface = TB_TRY(array.surface(region.level));
        access.linear.planes[0].elementBytes = static_cast<int>(array.format().plane(0).bytes);
    } else if (isInLinearMemory(access.shape)) {
        access.linear.planes[0] = array.memoryAt(region);
    } else {
        access.isScratch = true;
        std::byte* memory = TB_TRY(scratch.reserve(packedBytes(array.format(), region.size)));
        access.linear = packedStorage(array.format(), region.size, memory);
    }
    return access;
}

Result<DeviceRegion> accessForReading(const ArrayRegion& part, Scratch& scratch)
{
    DeviceRegion access = TB_TRY(accessForWriting(part, scratch));
    if (access.isScratch) {
        TB_TRY(
            asCudaArray(*part.array).copyWithDevice(part.region, Direction::ReadBack, access.linear.planes[0].corner));
    }
    return access;
}

Result<void> finishWriting(const ArrayRegion& part, const DeviceRegion& access)
{
    asCudaArray(*part.array).noteWritten();
    if (!access.isScratch)
        return {};
    return asCudaArray(*part.array).copyWithDevice(part.region, Direction::Upload, access.linear.planes[0].corner);
}

Result<DeviceTexture> accessAsTexture(Array& array)
{
    const Descriptor& descriptor = array.descriptor();
    DeviceTexture texture{0, descriptor.shape(), descriptor.format.forKernels(),
                          asCudaArray(array).usesNormalizedCoordinates()};
    if (descriptor.format.isYuv()) {
        std::byte* mirror = TB_TRY(asCudaArray(array).packedMirror());
        texture.linear = packedStorage(descriptor.format, descriptor.levelExtent(0), mirror);
        return texture;
    }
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
