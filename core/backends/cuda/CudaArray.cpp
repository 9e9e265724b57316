#include "cuda/CudaArray.h"

#include "base/Checked.h"

#include "cuda/TextureObject.h"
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

/// One end of a copy.
struct CopyEnd {
    CUmemorytype type;
    CUarray array;
    void* memory;
    size_t xBytes, y, z, pitch;
    size_t imageRows = 0; ///< 0 for the rows of the copy.
};

CopyEnd endAt(const PlaneBox& box)
{
    if (box.array != nullptr)
        return {CU_MEMORYTYPE_ARRAY, box.array, nullptr, box.xBytes, box.y, box.z, 0};
    return {box.memoryType,
            nullptr,
            asPointer(box.address) + (box.z * box.imageRows + box.y) * box.pitch + box.xBytes,
            0,
            0,
            0,
            box.rows > 1 || box.images > 1 ? box.pitch : box.rowBytes,
            box.imageRows};
}

CUDA_MEMCPY3D copyBetween(const CopyEnd& source, const CopyEnd& target, const PlaneBox& size)
{
    CUDA_MEMCPY3D copy{};
    copy.WidthInBytes = size.rowBytes;
    copy.Height = size.rows;
    copy.srcHeight = std::max(source.imageRows, size.rows);
    copy.dstHeight = std::max(target.imageRows, size.rows);
    copy.Depth = size.images;
    copy.srcMemoryType = source.type;
    copy.srcArray = source.array;
    copy.srcHost = source.memory;
    copy.srcDevice = reinterpret_cast<CUdeviceptr>(source.memory);
    copy.srcXInBytes = source.xBytes;
    copy.srcY = source.y;
    copy.srcZ = source.z;
    copy.srcPitch = source.pitch;
    copy.dstMemoryType = target.type;
    copy.dstArray = target.array;
    copy.dstHost = target.memory;
    copy.dstDevice = reinterpret_cast<CUdeviceptr>(target.memory);
    copy.dstXInBytes = target.xBytes;
    copy.dstY = target.y;
    copy.dstZ = target.z;
    copy.dstPitch = target.pitch;
    return copy;
}

Result<Format> reportedFormat(CUarray_format format, unsigned channels)
{
    const auto row = std::ranges::find(formatTable(), static_cast<std::uint32_t>(format), &FormatRow::driverValue);
    if (row == formatTable().end())
        return fail(ErrorKind::DeviceError, "The driver reports the unknown format {:#x}.", static_cast<int>(format));
    return Format(*row, static_cast<int>(channels));
}

} // namespace

CUDA_MEMCPY3D linearCopy(const PlaneBox& box, Direction direction, CUmemorytype type, void* memory)
{
    const CopyEnd packed{type, nullptr, memory, 0, 0, 0, box.rowBytes};
    return direction == Direction::Upload ? copyBetween(packed, endAt(box), box) : copyBetween(endAt(box), packed, box);
}

CUDA_MEMCPY3D boxCopy(const PlaneBox& source, const PlaneBox& target)
{
    return copyBetween(endAt(source), endAt(target), source);
}

texel::LinearStorage storageOfPiece(Format format, const Region& piece, std::byte* packed)
{
    texel::LinearStorage storage = packedStorage(format, piece.size, packed);
    for (size_t index = 0; index < format.planeCount(); ++index) {
        texel::LinearPlane& plane = storage.planes[index];
        const PlaneShape element = format.plane(index);
        plane.corner -= piece.z * plane.imagePitch + piece.y / element.height * plane.rowPitch +
                        piece.x / element.width * element.bytes;
    }
    return storage;
}

CudaArray::CudaArray(ContextPtr context, const Descriptor& descriptor, Place place)
    : Array(descriptor), m_context(std::move(context)), m_place(place)
{
}

CudaArray::~CudaArray()
{
    m_context->enter();
}

Result<std::shared_ptr<CudaArray>> CudaArray::create(ContextPtr context, const Descriptor& descriptor, Place place)
{
    auto array = std::make_shared<CudaArray>(std::move(context), descriptor, place);
    TB_TRY(array->allocate());
    return array;
}

Result<void> CudaArray::allocateOnHost()
{
    for (size_t level = 0; level < m_levels.size(); ++level) {
        const Extent size = descriptor().levelExtent(level);
        const PackedLayout layout = packedLayout(format(), size);
        for (size_t index = 0; index < layout.planeCount; ++index) {
            const PlaneLayout& plane = layout.planes[index];
            m_levels[level].hostPlanes[index] = TB_TRY(HostBuffer::allocate(plane.rowBytes * plane.rows * size.depth));
        }
    }
    return {};
}

Result<void> CudaArray::allocate()
{
    const Descriptor& d = descriptor();
    m_levels.resize(d.levelCount());
    if (m_place == Place::Host)
        return allocateOnHost();
    if (d.memory != Memory::Array)
        return TB_CU(cuMemAlloc, m_memory.out(), allocatedBytes(d));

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

    if (d.has(flag::kSparse | flag::kDeferredMapping))
        return {};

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

void CudaArray::release()
{
    m_mirrored.reset();
    m_mirror.release();
    m_usersTexture.reset();
    m_texture.reset();
    m_levels.clear();
    m_levels.resize(descriptor().levelCount());
    m_yuy2Texels.reset();
    m_memory.reset();
    m_mipmapped.reset();
    m_array.reset();
}

Result<size_t> CudaArray::requiredBytes() const
{
    CUDA_ARRAY_MEMORY_REQUIREMENTS required{};
    if (m_mipmapped)
        TB_TRY(TB_CU(cuMipmappedArrayGetMemoryRequirements, &required, m_mipmapped.get(), m_context->device()));
    else
        TB_TRY(TB_CU(cuArrayGetMemoryRequirements, &required, m_array.get(), m_context->device()));
    return required.size;
}

Result<Descriptor> CudaArray::queryMemory()
{
    CUDA_RESOURCE_DESC raw{};
    const CUtexObject object = TB_TRY(texture());
    TB_TRY(TB_CU(cuTexObjectGetResourceDesc, &raw, object));
    // The two kinds begin with the same three fields.
    const auto& pitched = raw.res.pitch2D;
    Descriptor reported = descriptor();
    reported.format = TB_TRY(reportedFormat(pitched.format, pitched.numChannels));
    reported.offset = pitched.devPtr - m_memory.get();
    if (raw.resType == CU_RESOURCE_TYPE_LINEAR) {
        reported.width = raw.res.linear.sizeInBytes / reported.format.plane(0).bytes;
        return reported;
    }
    reported.width = pitched.width;
    reported.height = pitched.height;
    if (rowPitch(reported) != pitched.pitchInBytes)
        reported.pitch = pitched.pitchInBytes;
    return reported;
}

Result<Descriptor> CudaArray::queryDescriptor()
{
    if (m_memory)
        return queryMemory();
    CUDA_ARRAY3D_DESCRIPTOR raw{};
    TB_TRY(TB_CU(cuArray3DGetDescriptor, &raw, m_levels[0].array));
    const Format reported = TB_TRY(reportedFormat(raw.Format, raw.NumChannels));

    // The driver tells how many levels there are only by refusing the next one.
    unsigned levels = 0;
    CUarray level = nullptr;
    while (m_mipmapped && driver().cuMipmappedArrayGetLevel(&level, m_mipmapped.get(), levels) == CUDA_SUCCESS)
        ++levels;
    return Descriptor{raw.Width, raw.Height,    raw.Depth, reported, raw.Flags,
                      levels,    Memory::Array, 0,         0,        descriptor().memoryFlags};
}

std::vector<PlaneBox> CudaArray::boxes(const Region& region) const
{
    const PackedLayout layout = packedLayout(format(), region.size);
    std::vector<PlaneBox> all;
    for (size_t index = 0; index < layout.planeCount; ++index) {
        const PlaneLayout& plane = layout.planes[index];
        all.push_back({m_levels[region.level].planes[index], m_memory.get() + descriptor().offset,
                       rowPitch(descriptor()), 0, CU_MEMORYTYPE_DEVICE,
                       region.x / plane.element.width * plane.element.bytes, region.y / plane.element.height, region.z,
                       plane.rowBytes, plane.rows, region.size.depth, plane.offset, layout.imageBytes});
        if (m_place == Place::Host) {
            const PlaneLayout whole = packedLayout(format(), descriptor().levelExtent(region.level)).planes[index];
            all.back().address = reinterpret_cast<CUdeviceptr>(m_levels[region.level].hostPlanes[index].data());
            all.back().pitch = whole.rowBytes;
            all.back().imageRows = whole.rows;
            all.back().memoryType = CU_MEMORYTYPE_HOST;
        }
    }
    // Only linear memory has rows longer than this, which would fit neither a staging chunk nor a copy's pitch.
    constexpr size_t kLongestRow = 4 * kMiB;
    while (all.back().rowBytes > kLongestRow) {
        PlaneBox rest = all.back();
        all.back().rowBytes = kLongestRow;
        rest.rowBytes -= kLongestRow;
        rest.xBytes += kLongestRow;
        rest.packedOffset += kLongestRow;
        all.push_back(rest);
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

Result<texel::LinearStorage> CudaArray::mirror(const Region& images)
{
    if (!m_mirrored || images.z < m_mirrored->z ||
        images.z + images.size.depth > m_mirrored->z + m_mirrored->size.depth) {
        m_mirrored.reset();
        m_mirror.trim();
        std::byte* memory = TB_TRY(m_mirror.reserve(packedBytes(format(), images.size)));
        for (const Slab& slab : splitIntoSlabs(format(), images, 64 * kMiB))
            TB_TRY(copyWithDevice(slab.region, Direction::ReadBack, memory + slab.offset));
        m_mirrored = images;
    }
    return storageOfPiece(format(), *m_mirrored, TB_TRY(m_mirror.reserve(0)));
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

texel::LinearPlane CudaArray::memoryAt(const Region& region) const
{
    const size_t element = format().plane(0).bytes;
    const size_t pitch = rowPitch(descriptor());
    std::byte* corner = asPointer(m_memory.get()) + descriptor().offset + region.y * pitch + region.x * element;
    return {reinterpret_cast<unsigned char*>(corner), pitch, 0, static_cast<int>(element)};
}

CUDA_RESOURCE_DESC CudaArray::resource(size_t plane) const
{
    const Descriptor& d = descriptor();
    CUDA_RESOURCE_DESC raw = arrayResource(m_levels[0].planes[plane]);
    const auto element = static_cast<CUarray_format>(d.format.row().driverValue);
    const auto channels = static_cast<unsigned>(d.format.channels());
    if (m_mipmapped) {
        raw.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        raw.res.mipmap.hMipmappedArray = m_mipmapped.get();
    } else if (d.memory == Memory::Linear) {
        raw.resType = CU_RESOURCE_TYPE_LINEAR;
        raw.res.linear = {m_memory.get() + d.offset, element, channels, rowBytes(d)};
    } else if (d.memory == Memory::Pitched) {
        raw.resType = CU_RESOURCE_TYPE_PITCH2D;
        raw.res.pitch2D = {m_memory.get() + d.offset, element, channels, d.width, d.height, rowPitch(d)};
    }
    return raw;
}

Result<CUtexObject> CudaArray::texture()
{
    if (!m_texture) {
        Sampler sampler = defaultSampler(descriptor());
        sampler.readAsInteger = texel::isInteger(format().encoding());
        m_texture = TB_TRY(createTexture(resource(0), descriptor(), sampler));
    }
    return m_texture.get();
}

Result<CUtexObject> CudaArray::texture(const Sampler& sampler)
{
    if (!m_usersTexture || sampler != m_usersSampler) {
        m_usersTexture = TB_TRY(createTexture(resource(sampler.plane), descriptor(), sampler));
        m_usersSampler = sampler;
    }
    return m_usersTexture.get();
}

} // namespace tb::cuda
