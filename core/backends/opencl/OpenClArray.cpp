#include "opencl/OpenClArray.h"

#include "base/Checked.h"
#include "model/DescriptorText.h"
#include "opencl/ImageFormats.h"

#include <algorithm>
#include <cstring>

namespace tb::opencl {
namespace {

static_assert(memflag::kKernelAccess == (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY) &&
              memflag::kReadOnly == CL_MEM_READ_ONLY && memflag::kUseHostPointer == CL_MEM_USE_HOST_PTR &&
              memflag::kAllocateHostPointer == CL_MEM_ALLOC_HOST_PTR &&
              memflag::kCopyHostPointer == CL_MEM_COPY_HOST_PTR && memflag::kHostWriteOnly == CL_MEM_HOST_WRITE_ONLY &&
              memflag::kHostReadOnly == CL_MEM_HOST_READ_ONLY && memflag::kHostNoAccess == CL_MEM_HOST_NO_ACCESS);

cl_mem_object_type imageType(Shape shape, size_t images)
{
    if (isOneDimensional(shape))
        return isLayered(shape) ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
    if (isLayered(shape) || isCube(shape))
        return CL_MEM_OBJECT_IMAGE2D_ARRAY;
    // Some drivers want at least two slices.
    return images > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
}

std::string objectTypeName(cl_mem_object_type type)
{
    constexpr std::array kNames{"BUFFER", "IMAGE2D", "IMAGE3D", "IMAGE2D_ARRAY", "IMAGE1D", "IMAGE1D_ARRAY"};
    return fmt::format("CL_MEM_OBJECT_{}", kNames[std::min<size_t>(type - CL_MEM_OBJECT_BUFFER, kNames.size() - 1)]);
}

template <class T>
T memoryInfo(cl_mem memory, cl_mem_info name)
{
    return infoOf<T>(api().clGetMemObjectInfo, memory, name);
}

} // namespace

OpenClArray::OpenClArray(const Descriptor& descriptor, UsedBytes used) : Array(descriptor), m_used(std::move(used))
{
    *m_used += allocatedBytes(descriptor);
}

OpenClArray::OpenClArray(const Descriptor& descriptor, ArrayPtr parent, size_t offset)
    : Array(descriptor), m_parent(std::move(parent)), m_offsetInParent(offset),
      m_familyWrites(asOpenClArray(*m_parent).m_familyWrites)
{
}

OpenClArray::~OpenClArray()
{
    if (m_used)
        *m_used -= allocatedBytes(descriptor());
}

Result<OpenClArray::Object> OpenClArray::withHostMemory(size_t bytes, const Window& window, size_t plane,
                                                        Bytes packed) const
{
    Object object;
    if ((descriptor().memoryFlags & memflag::kNeedingData) == 0)
        return object;
    object.host = TB_TRY(HostBuffer::allocate(bytes));
    const PackedLayout layout = packedLayout(format(), descriptor().levelExtent(0));
    const PlaneLayout& own = layout.planes[plane];
    for (size_t z = 0; z < packed.size() / layout.imageBytes; ++z) {
        for (size_t y = 0; y < own.rows; ++y)
            std::memcpy(object.host.data() + window.offset + z * window.imagePitch + y * window.rowPitch,
                        &packed[z * layout.imageBytes + own.offset + y * own.rowBytes], own.rowBytes);
    }
    return object;
}

Result<void> OpenClArray::allocateBuffer(const Context& context, Bytes packed)
{
    const Descriptor& d = descriptor();
    const size_t bytes = allocatedBytes(d);
    Object object = TB_TRY(withHostMemory(bytes, {d.offset, rowPitch(d), 0}, 0, packed));
    if (m_parent) {
        const OpenClArray& parent = asOpenClArray(*m_parent);
        if (parent.m_parent)
            return fail(ErrorKind::IllegalDescriptor,
                        "A sub-buffer has no sub-buffers of its own (CL_INVALID_MEM_OBJECT). Use its parent.");
        const cl_buffer_region range{m_offsetInParent, bytes};
        object.handle = TB_TRY(
            TB_CL_CREATE(clCreateSubBuffer, parent.first(), d.memoryFlags, CL_BUFFER_CREATE_TYPE_REGION, &range));
    } else {
        object.handle =
            TB_TRY(TB_CL_CREATE(clCreateBuffer, context.handle.get(), d.memoryFlags, bytes, object.host.data()));
        if (object.host.size() == 0)
            TB_TRY(setBox(context.queue.get(), {.buffer = object.handle.get()}, std::byte{0},
                          {.rows = 1, .rowBytes = bytes}, 1));
    }
    m_objects.push_back(std::move(object));
    return {};
}

Result<void> OpenClArray::allocateImage(const Context& context, size_t level, size_t plane, Bytes packed)
{
    const Descriptor& d = descriptor();
    const size_t images = d.levelExtent(level).depth;
    const PlaneLayout layout = packedLayout(format(), d.levelExtent(level)).planes[plane];
    cl_image_desc raw{};
    raw.image_type = imageType(d.shape(), images);
    raw.image_width = layout.columns;
    raw.image_height = isOneDimensional(d.shape()) ? 0 : layout.rows;
    raw.image_depth = raw.image_type == CL_MEM_OBJECT_IMAGE3D ? images : 0;
    raw.image_array_size = isLayered(d.shape()) || isCube(d.shape()) ? images : 0;
    const auto chosen = chooseImageFormat(context, format(), plane, raw.image_type, d.memoryFlags);
    if (!chosen)
        return fail(ErrorKind::IllegalDescriptor, "The device reports no format of {} bytes for a {}.",
                    layout.element.bytes, objectTypeName(raw.image_type));
    m_usesStandIn = chosen->isStandIn;

    const size_t imageBytes = layout.rowBytes * layout.rows;
    Object object = TB_TRY(withHostMemory(imageBytes * images, {0, layout.rowBytes, imageBytes}, plane, packed));
    object.handle = TB_TRY(
        TB_CL_CREATE(clCreateImage, context.handle.get(), d.memoryFlags, &chosen->format, &raw, object.host.data()));
    if (object.host.size() == 0) {
        constexpr std::array<size_t, 4> kZeros{};
        const bool isRowArray = d.shape() == Shape::OneDLayered;
        const std::array<size_t, 3> size{layout.columns, isRowArray ? images : layout.rows, isRowArray ? 1 : images};
        TB_TRY(TB_CL(clEnqueueFillImage, context.queue.get(), object.handle.get(), kZeros.data(), kZeros.data(),
                     size.data(), 0, nullptr, nullptr));
    }
    m_objects.push_back(std::move(object));
    return {};
}

Result<void> OpenClArray::allocate(const Context& context, Bytes packed)
{
    const Descriptor& d = descriptor();
    if (d.memory != Memory::Array)
        TB_TRY(allocateBuffer(context, packed));
    for (size_t level = 0; d.memory == Memory::Array && level < d.levelCount(); ++level) {
        for (size_t plane = 0; plane < format().planeCount(); ++plane)
            TB_TRY(allocateImage(context, level, plane, level == 0 ? packed : Bytes()));
    }
    TB_TRY(TB_CL(clFinish, context.queue.get()));
    if ((d.memoryFlags & memflag::kUseHostPointer) == 0) {
        for (Object& object : m_objects)
            object.host = {};
    }
    return {};
}

Corner OpenClArray::corner(size_t plane, const Region& region) const
{
    const Descriptor& d = descriptor();
    const PlaneShape element = format().plane(plane);
    if (d.memory != Memory::Array)
        return {.buffer = first(),
                .window = {d.offset + region.y * rowPitch(d) + region.x * element.bytes, rowPitch(d),
                           rowPitch(d) * d.size().height}};
    return {.image = m_objects[region.level * format().planeCount() + plane].handle.get(),
            .origin = {region.x / element.width, region.y / element.height, region.z},
            .isRowArray = d.shape() == Shape::OneDLayered};
}

MemoryFlags OpenClArray::memoryFlags() const
{
    const MemoryFlags own = descriptor().memoryFlags;
    return own |
           (m_parent && (own & memflag::kHostAccess) == 0 ? m_parent->descriptor().memoryFlags & memflag::kHostAccess
                                                          : 0);
}

MemoryObject OpenClArray::inspect() const
{
    const Descriptor& d = descriptor();
    MemoryObject object{objectTypeName(memoryInfo<cl_mem_object_type>(first(), CL_MEM_TYPE)),
                        memoryInfo<size_t>(first(), CL_MEM_SIZE),
                        memoryInfo<size_t>(first(), CL_MEM_OFFSET),
                        static_cast<MemoryFlags>(memoryInfo<cl_mem_flags>(first(), CL_MEM_FLAGS)),
                        memoryInfo<cl_uint>(first(), CL_MEM_REFERENCE_COUNT),
                        memoryInfo<std::uintptr_t>(first(), CL_MEM_CONTEXT),
                        memoryInfo<std::uintptr_t>(first(), CL_MEM_ASSOCIATED_MEMOBJECT)};
    if (d.memory == Memory::Array)
        object.imageFormat = imageFormatText(infoOf<cl_image_format>(api().clGetImageInfo, first(), CL_IMAGE_FORMAT));
    if (isCube(d.shape()))
        object.remarks.emplace_back("OpenCL has no cubemaps: this is an image array with six layers for each cube.");
    if (m_objects.size() > 1)
        object.remarks.push_back(fmt::format("Each {} is an image of its own, and this is the first of {}.",
                                             d.levelCount() > 1 ? "mip level" : "plane", m_objects.size()));
    if (m_usesStandIn)
        object.remarks.push_back(
            fmt::format("The device reports no image format for {}, so integers hold its bits.", format().name()));
    if (!hostMayRead(memoryFlags()))
        object.remarks.emplace_back("The host may not read it (CL_INVALID_OPERATION), so it is shown and read back "
                                    "through a copy on the device.");
    if (!hostMayWrite(memoryFlags()))
        object.remarks.emplace_back("The host may not write it, so edits go through a copy on the device.");
    return object;
}

Descriptor OpenClArray::queryDescriptor() const
{
    Descriptor reported = descriptor();
    // Blocks, planes and buffers have no size in texels for OpenCL to report.
    if (reported.memory != Memory::Array || !format().isPlain())
        return reported;
    const auto extent = [&](cl_image_info name) { return infoOf<size_t>(api().clGetImageInfo, first(), name); };
    reported.width = extent(CL_IMAGE_WIDTH);
    reported.height = isOneDimensional(reported.shape()) ? 0 : extent(CL_IMAGE_HEIGHT);
    if (reported.depth > 1)
        reported.depth = extent(reported.shape() == Shape::ThreeD ? CL_IMAGE_DEPTH : CL_IMAGE_ARRAY_SIZE);
    return reported;
}

void OpenClArray::noteWritten(const Region& region)
{
    constexpr size_t kMostStale = 256;
    ++*m_familyWrites;
    if (m_stale.size() < kMostStale) {
        m_stale.push_back(region);
        ++m_seenWrites;
    }
}

Result<const HostImage*> OpenClArray::mirror(Device& device)
{
    if (!m_mirror || m_seenWrites != *m_familyWrites) {
        if (!m_mirror)
            m_mirror = TB_TRY(HostImage::allocate(descriptor()));
        m_stale.clear();
        for (size_t level = 0; level < descriptor().levelCount(); ++level)
            m_stale.push_back(wholeLevel(descriptor(), level));
        m_seenWrites = *m_familyWrites;
    }
    for (; !m_stale.empty(); m_stale.pop_back()) {
        for (const Slab& slab : splitIntoSlabs(format(), m_stale.back(), 64 * kMiB)) {
            const HostBuffer bytes = TB_TRY(HostBuffer::allocate(slab.bytes));
            TB_TRY(device.readBack({this, slab.region}, bytes.bytes(), {.logged = false}));
            m_mirror->write(slab.region, bytes.bytes());
        }
        m_cache.noteWritten(m_stale.back());
    }
    return &*m_mirror;
}

} // namespace tb::opencl
