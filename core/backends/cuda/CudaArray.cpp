#include "cuda/CudaArray.h"

#include "base/Checked.h"

#include <algorithm>

namespace tb::cuda {
namespace {

CUDA_RESOURCE_DESC arrayResource(CUarray array)
{
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;
    return resource;
}

} // namespace

CUDA_MEMCPY3D linearCopy(const PlaneBox& box, Direction direction, CUmemorytype type, void* memory)
{
    CUDA_MEMCPY3D copy{};
    copy.WidthInBytes = box.rowBytes;
    copy.Height = box.rows;
    copy.Depth = box.images;
    if (direction == Direction::Upload) {
        copy.srcMemoryType = type;
        copy.srcHost = memory;
        copy.srcDevice = reinterpret_cast<CUdeviceptr>(memory);
        copy.srcPitch = box.rowBytes;
        copy.srcHeight = box.rows;
        copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.dstArray = box.array;
        copy.dstXInBytes = box.xBytes;
        copy.dstY = box.y;
        copy.dstZ = box.z;
    } else {
        copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.srcArray = box.array;
        copy.srcXInBytes = box.xBytes;
        copy.srcY = box.y;
        copy.srcZ = box.z;
        copy.dstMemoryType = type;
        copy.dstHost = memory;
        copy.dstDevice = reinterpret_cast<CUdeviceptr>(memory);
        copy.dstPitch = box.rowBytes;
        copy.dstHeight = box.rows;
    }
    return copy;
}

CudaArray::CudaArray(ContextPtr context, const Descriptor& descriptor)
    : Array(descriptor), m_context(std::move(context))
{
}

CudaArray::~CudaArray()
{
    m_context->enter();
}

Result<std::shared_ptr<CudaArray>> CudaArray::create(ContextPtr context, const Descriptor& descriptor)
{
    auto array = std::make_shared<CudaArray>(std::move(context), descriptor);
    TB_TRY(array->allocate());
    return array;
}

Result<void> CudaArray::allocate()
{
    const Descriptor& d = descriptor();
    const CUDA_ARRAY3D_DESCRIPTOR raw{d.width,
                                      d.height,
                                      d.depth,
                                      static_cast<CUarray_format>(d.format.row().driverValue),
                                      static_cast<unsigned>(d.format.channels()),
                                      d.flags};
    if (d.isMipmapped())
        TB_TRY(TB_CU(cuMipmappedArrayCreate, m_mipmapped.out(), &raw, static_cast<unsigned>(d.mipLevels)));
    else
        TB_TRY(TB_CU(cuArray3DCreate, m_array.out(), &raw));

    m_levels.resize(d.levelCount());
    for (unsigned index = 0; index < m_levels.size(); ++index) {
        Level& level = m_levels[index];
        level.array = m_array.get();
        if (m_mipmapped)
            TB_TRY(TB_CU(cuMipmappedArrayGetLevel, &level.array, m_mipmapped.get(), index));
        // The driver copies planar YUV only plane by plane.
        level.planes[0] = level.array;
        for (unsigned plane = 0; d.format.planeCount() > 1 && plane < d.format.planeCount(); ++plane)
            TB_TRY(TB_CU(cuArrayGetPlane, &level.planes[plane], level.array, plane));
    }
    // Driver 580 allocates 2 bytes for each YUY2 texel but copies as if there were 4, which overruns the array and can
    // end the context. So the texels live in an ordinary array beside it, with one element for each pair.
    if (d.format.row().driverName == "YUY2") {
        const CUDA_ARRAY3D_DESCRIPTOR pairs{
            d.width / 2, d.height, d.depth, CU_AD_FORMAT_UNSIGNED_INT8, 4, d.flags & flag::kLayered};
        TB_TRY(TB_CU(cuArray3DCreate, m_yuy2Texels.out(), &pairs));
        m_levels[0].planes[0] = m_yuy2Texels.get();
    }
    return {};
}

Result<Descriptor> CudaArray::queryDescriptor() const
{
    CUDA_ARRAY3D_DESCRIPTOR raw{};
    TB_TRY(TB_CU(cuArray3DGetDescriptor, &raw, m_levels[0].array));
    const auto row = std::ranges::find(formatTable(), static_cast<std::uint32_t>(raw.Format), &FormatRow::driverValue);
    if (row == formatTable().end())
        return fail(ErrorKind::DeviceError, "The driver reports the unknown format {:#x}.",
                    static_cast<int>(raw.Format));

    // The driver tells how many levels there are only by refusing the next one.
    unsigned levels = 0;
    CUarray level = nullptr;
    while (m_mipmapped && driver().cuMipmappedArrayGetLevel(&level, m_mipmapped.get(), levels) == CUDA_SUCCESS)
        ++levels;
    return Descriptor{raw.Width, raw.Height, raw.Depth, Format(*row, static_cast<int>(raw.NumChannels)),
                      raw.Flags, levels};
}

std::vector<PlaneBox> CudaArray::boxes(const Region& region) const
{
    const PackedLayout layout = packedLayout(format(), region.size);
    std::vector<PlaneBox> all;
    for (size_t index = 0; index < layout.planeCount; ++index) {
        const PlaneLayout& plane = layout.planes[index];
        all.push_back({m_levels[region.level].planes[index], region.x / plane.element.width * plane.element.bytes,
                       region.y / plane.element.height, region.z, plane.rowBytes, plane.rows, region.size.depth,
                       plane.offset, layout.imageBytes});
    }
    return all;
}

Result<void> CudaArray::copyPlanes(const Region& region, Direction direction, CUmemorytype type, void* memory) const
{
    for (PlaneBox box : boxes(region)) {
        // Where planes take turns in memory, each image needs a call of its own.
        const size_t calls = format().planeCount() > 1 ? std::exchange(box.images, 1) : 1;
        for (size_t call = 0; call < calls; ++call, ++box.z) {
            std::byte* start = static_cast<std::byte*>(memory) + box.packedOffset + call * box.packedImageBytes;
            const CUDA_MEMCPY3D copy = linearCopy(box, direction, type, start);
            TB_TRY(TB_CU(cuMemcpy3D, &copy));
        }
    }
    return {};
}

Result<void> CudaArray::copyWithHost(const Region& region, Direction direction, std::byte* packed) const
{
    return copyPlanes(region, direction, CU_MEMORYTYPE_HOST, packed);
}

Result<void> CudaArray::copyWithDevice(const Region& region, Direction direction, void* packed) const
{
    if (!copiesOnlyWithHost())
        return copyPlanes(region, direction, CU_MEMORYTYPE_DEVICE, packed);
    const HostBuffer host = TB_TRY(HostBuffer::allocate(packedBytes(format(), region.size)));
    const auto address = reinterpret_cast<CUdeviceptr>(packed);
    if (direction == Direction::Upload) {
        TB_TRY(TB_CU(cuMemcpyDtoH, host.data(), address, host.size()));
        return copyWithHost(region, direction, host.data());
    }
    TB_TRY(copyWithHost(region, direction, host.data()));
    return TB_CU(cuMemcpyHtoD, address, host.data(), host.size());
}

Result<std::byte*> CudaArray::packedMirror()
{
    if (!m_mirror) {
        const Region whole = wholeLevel(descriptor());
        OwnedMemory memory;
        TB_TRY(TB_CU(cuMemAlloc, memory.out(), packedBytes(format(), whole.size)));
        for (const Slab& slab : splitIntoSlabs(format(), whole, 64 * kMiB))
            TB_TRY(copyWithDevice(slab.region, Direction::ReadBack, asPointer(memory.get()) + slab.offset));
        m_mirror = std::move(memory);
    }
    return asPointer(m_mirror.get());
}

Result<CUsurfObject> CudaArray::surface(size_t level)
{
    OwnedSurface& surface = m_levels[level].surface;
    if (!surface) {
        const CUDA_RESOURCE_DESC resource = arrayResource(m_levels[level].array);
        TB_TRY(TB_CU(cuSurfObjectCreate, surface.out(), &resource));
    }
    return surface.get();
}

Result<CUtexObject> CudaArray::texture()
{
    if (m_texture)
        return m_texture.get();
    CUDA_RESOURCE_DESC resource = arrayResource(m_array.get());
    if (m_mipmapped) {
        resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        resource.res.mipmap.hMipmappedArray = m_mipmapped.get();
    }
    CUDA_TEXTURE_DESC sampler{};
    std::ranges::fill(sampler.addressMode, CU_TR_ADDRESS_MODE_CLAMP);
    sampler.filterMode = sampler.mipmapFilterMode = CU_TR_FILTER_MODE_POINT;
    sampler.maxMipmapLevelClamp = static_cast<float>(m_levels.size() - 1);
    sampler.flags = (texel::isInteger(format().encoding()) ? CU_TRSF_READ_AS_INTEGER : 0) |
                    (format().row().srgb ? CU_TRSF_SRGB : 0) |
                    (usesNormalizedCoordinates() ? CU_TRSF_NORMALIZED_COORDINATES : 0);
    TB_TRY(TB_CU(cuTexObjectCreate, m_texture.out(), &resource, &sampler, nullptr));
    return m_texture.get();
}

} // namespace tb::cuda
