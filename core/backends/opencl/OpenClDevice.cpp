#include "opencl/OpenClDevice.h"

#include "base/Checked.h"
#include "base/SystemMemory.h"
#include "cpu/CpuDrawing.h"
#include "cpu/CpuSampling.h"
#include "cpu/HostRun.h"
#include "opencl/OpenClArray.h"
#include "opencl/OpenClCopyEngine.h"
#include "texel/kernels/Kernel.h"

namespace tb::opencl {
namespace {

class OpenClDevice final : public Device {
public:
    OpenClDevice(DeviceInfo info, Limits limits, Context context)
        : Device(std::move(info), std::move(limits)), m_context(std::move(context))
    {
    }

    /// OpenCL has no such query, so this counts our own arrays only.
    Result<MemoryUse> memory() override
    {
        const size_t unused = limits().totalMemory - std::min<size_t>(*m_used, limits().totalMemory);
        const bool sharesHostMemory = limits().attribute("CL_DEVICE_HOST_UNIFIED_MEMORY") != 0;
        return MemoryUse{sharesHostMemory ? std::min(unused, availableHostMemory()) : unused, limits().totalMemory};
    }

    std::vector<CopyPath> copyPaths() const override { return {CopyPath::Pageable, CopyPath::DeviceCopy}; }
    Result<HostBuffer> allocatePinned(size_t bytes) override { return HostBuffer::allocate(bytes); }
    CopyEngine& copyEngine() override { return *m_engine; }
    Result<Descriptor> queryDescriptor(const Array& array) override
    {
        return static_cast<const OpenClArray&>(array).queryDescriptor();
    }
    Result<std::optional<MemoryObject>> inspect(const Array& array) override
    {
        return static_cast<const OpenClArray&>(array).inspect();
    }

    std::optional<Support> probe(const Descriptor& descriptor) override
    {
        // The driver sees neither CUDA's flags nor its formats, so it has no opinion on what the rules refuse.
        if (!checkCreatable(descriptor, limits()))
            return std::nullopt;
        OpenClArray array(descriptor, m_used);
        if (!array.allocate(m_context))
            return Support::Refused;
        return array.usesStandIn() ? Support::StandIn : Support::Accepted;
    }

protected:
    Result<ArrayPtr> doCreate(const Descriptor& descriptor) override { return doCreateFrom(descriptor, {}); }

    Result<ArrayPtr> doCreateFrom(const Descriptor& descriptor, Bytes packed) override
    {
        const size_t free = TB_TRY(memory()).free;
        if (allocatedBytes(descriptor) > free)
            return fail(ErrorKind::OutOfMemory, "It needs {}, and the device has {} free of {}.",
                        formatBytes(allocatedBytes(descriptor)), formatBytes(free), formatBytes(limits().totalMemory));
        auto array = std::make_shared<OpenClArray>(descriptor, m_used);
        if (auto made = array->allocate(m_context, packed); !made) {
            if (const size_t largest = limits().attribute("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
                allocatedBytes(descriptor) > largest)
                return fail(ErrorKind::OutOfMemory, "It needs {}, and one allocation on this device has at most {}.",
                            formatBytes(allocatedBytes(descriptor)), formatBytes(largest));
            return Failure(made.error());
        }
        if (!packed.empty() && (descriptor.memoryFlags & memflag::kNeedingData) == 0)
            TB_TRY(upload(wholeLevel(*array), packed));
        return array;
    }

    Result<ArrayPtr> doCreateSubBuffer(const ArrayPtr& parent, size_t offset, const Descriptor& descriptor) override
    {
        auto array = std::make_shared<OpenClArray>(descriptor, parent, offset);
        TB_TRY(array->allocate(m_context));
        return array;
    }

    Result<void> doReset(std::span<Array* const> arrays) override
    {
        for (Array* array : arrays)
            asOpenClArray(*array).release();
        m_context = TB_TRY(Context::open(m_context.device));
        for (Array* array : arrays)
            TB_TRY(asOpenClArray(*array).allocate(m_context));
        return {};
    }

    Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) override
    {
        asOpenClArray(*target.array).noteWritten(target.region);
        return copyWithHost(target, Direction::Upload, const_cast<std::byte*>(packed.data()), path);
    }

    Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) override
    {
        return copyWithHost(source, Direction::ReadBack, packed.data(), path);
    }

    Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) override
    {
        asOpenClArray(*target.array).noteWritten(target.region);
        // Through a buffer, because the two may be images of different types or formats, or parts of one buffer.
        const auto between = TB_TRY(scratchFor(source));
        TB_TRY(copyPlanes(source, Direction::ReadBack, {.buffer = between.get()}));
        return copyPlanes(target, Direction::Upload, {.buffer = between.get()});
    }

    Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                         const ArrayRegion& target, const Progress& progress) override
    {
        return cpu::runOnHost(*this, kernel, source, second, target, progress);
    }

    Result<texel::RawStatistics> doGatherStatistics(const ArrayRegion& source,
                                                    const texel::StatisticsPass& pass) override
    {
        return cpu::gatherOnHost(*this, source, pass);
    }

    Result<texel::ErrorSums> doGatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                            const texel::ErrorPass& pass) override
    {
        return cpu::gatherOnHost(*this, values, reference, pass);
    }

    Result<texel::SsimSums> doGatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                         const texel::SsimPass& pass, const ArrayRegion& map) override
    {
        return cpu::gatherOnHost(*this, first, second, pass, map);
    }

    Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                         std::span<texel::Float4> values) override
    {
        cpu::fetchTexels(*TB_TRY(asOpenClArray(array).mirror(*this)), level, coordinates, values);
        return {};
    }

    Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                          std::span<texel::Bits> words) override
    {
        cpu::sample(*TB_TRY(asOpenClArray(array).mirror(*this)), sampling, points, words);
        return {};
    }

    Result<void> doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                        const Progress& /*progress*/) override
    {
        std::vector<cpu::SceneSource> images;
        for (Array* array : sources) {
            const HostImage* mirror = TB_TRY(asOpenClArray(*array).mirror(*this));
            images.push_back({mirror, &asOpenClArray(*array).cache()});
        }
        cpu::drawScene(images, scene, pixels, m_drawn);
        return {};
    }

private:
    Result<Owned<cl_mem>> scratchFor(const ArrayRegion& part) const
    {
        return TB_CL_CREATE(clCreateBuffer, m_context.handle.get(), cl_mem_flags{CL_MEM_READ_WRITE},
                            packedBytes(part.array->format(), part.region.size), nullptr);
    }

    /// Between a region and its packed bytes, which are in `packed`'s host memory or buffer.
    Result<void> copyPlanes(const ArrayRegion& part, Direction direction, Corner packed) const
    {
        const PackedLayout layout = packedLayout(part.array->format(), part.region.size);
        for (size_t plane = 0; plane < layout.planeCount; ++plane) {
            packed.window = packedWindow(layout, plane);
            const Corner own = asOpenClArray(*part.array).corner(plane, part.region);
            const bool isUpload = direction == Direction::Upload;
            TB_TRY(copyBox(m_context.queue.get(), isUpload ? packed : own, isUpload ? own : packed,
                           layout.planes[plane], part.region.size.depth, true));
        }
        return {};
    }

    Result<CopyPath> copyWithHost(const ArrayRegion& part, Direction direction, std::byte* packed, CopyPath path) const
    {
        const bool isUpload = direction == Direction::Upload;
        const MemoryFlags flags = asOpenClArray(*part.array).memoryFlags();
        const bool isAllowed = isUpload ? hostMayWrite(flags) : hostMayRead(flags);
        if (path == CopyPath::Pageable && !isAllowed)
            return fail(ErrorKind::BadArgument,
                        "With {} the host may not {} this memory (CL_INVALID_OPERATION). Copy it on the device {} a "
                        "buffer without that flag.",
                        memoryFlagsText(flags & memflag::kHostAccess), isUpload ? "write" : "read",
                        isUpload ? "from" : "to");
        if (path != CopyPath::DeviceCopy && isAllowed)
            return copyPlanes(part, direction, {.host = packed}).map([] { return CopyPath::Pageable; });

        const auto between = TB_TRY(scratchFor(part));
        const size_t bytes = packedBytes(part.array->format(), part.region.size);
        if (isUpload)
            TB_TRY(TB_CL(clEnqueueWriteBuffer, m_context.queue.get(), between.get(), CL_TRUE, 0, bytes, packed, 0,
                         nullptr, nullptr));
        TB_TRY(copyPlanes(part, direction, {.buffer = between.get()}));
        if (!isUpload)
            TB_TRY(TB_CL(clEnqueueReadBuffer, m_context.queue.get(), between.get(), CL_TRUE, 0, bytes, packed, 0,
                         nullptr, nullptr));
        return CopyPath::DeviceCopy;
    }

    Context m_context;
    UsedBytes m_used = std::make_shared<std::atomic<size_t>>(0);
    cpu::ArrayCache::Drawn m_drawn;
    std::unique_ptr<CopyEngine> m_engine = makeCopyEngine(*this, m_context);
};

} // namespace

std::unique_ptr<Device> makeDevice(DeviceInfo info, Limits limits, Context context)
{
    return std::make_unique<OpenClDevice>(std::move(info), std::move(limits), std::move(context));
}

} // namespace tb::opencl
