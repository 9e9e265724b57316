#include "cpu/CpuBackend.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/SystemMemory.h"
#include "cpu/CpuArray.h"
#include "cpu/CpuComparing.h"
#include "cpu/CpuCopyEngine.h"
#include "cpu/CpuDrawing.h"
#include "cpu/CpuKernels.h"
#include "cpu/CpuSampling.h"
#include "model/Profile.h"

namespace tb {
namespace {

using cpu::CpuArray;
using cpu::imageOf;
using cpu::noteWritten;

cpu::Source sourceOf(const ArrayRegion& part)
{
    if (part.array == nullptr)
        return {};
    return {imageOf(*part.array).storage(part.region), part.array->format().forKernels(), forKernels(part.region.size)};
}

/// Calls copy(slab) over all of `part`: once on this thread, or in pieces on all of them.
CopyPath copyInSlabs(const ArrayRegion& part, CopyPath path, const std::function<void(const Slab&)>& copy)
{
    constexpr size_t kThreadedFrom = 2 * kMiB;
    const size_t bytes = packedBytes(part.array->format(), part.region.size);
    if (path == CopyPath::Pageable || (path == CopyPath::Automatic && bytes < kThreadedFrom)) {
        copy({part.region, 0, bytes});
        return CopyPath::Pageable;
    }
    const size_t slabBytes = std::max(divideRoundingUp(bytes, hardwareThreads()), 256 * kKiB);
    const std::vector<Slab> slabs = splitIntoSlabs(part.array->format(), part.region, slabBytes);
    parallelFor(slabs.size(), 1, [&](size_t index, size_t /*end*/) { copy(slabs[index]); });
    return CopyPath::Threaded;
}

DeviceInfo cpuInfo(const Limits& profile)
{
    return {"cpu", fmt::format("CPU emulation (limits of {})", profile.name), "cpu", true};
}

Limits cpuLimits(Limits profile, size_t memoryBudget)
{
    profile.name = cpuInfo(profile).name;
    profile.totalMemory = memoryBudget;
    return profile;
}

class CpuDevice final : public Device {
public:
    CpuDevice(DeviceInfo info, const Limits& profile, size_t memoryBudget)
        : Device(std::move(info), cpuLimits(profile, memoryBudget))
    {
    }

    /// The system does not count an array's pages until they are written, so the device keeps its own account too.
    Result<MemoryUse> memory() override
    {
        return MemoryUse{std::min(unusedBudget(), availableHostMemory()), limits().totalMemory};
    }
    std::vector<CopyPath> copyPaths() const override { return {CopyPath::Pageable, CopyPath::Threaded}; }
    Result<HostBuffer> allocatePinned(size_t bytes) override { return HostBuffer::allocate(bytes); }
    CopyEngine& copyEngine() override { return *m_engine; }

    Result<Descriptor> queryDescriptor(const Array& array) override { return imageOf(array).descriptor(); }

protected:
    Result<ArrayPtr> doCreate(const Descriptor& descriptor) override
    {
        if (arrayBytes(descriptor) > unusedBudget()) {
            return fail(ErrorKind::OutOfMemory, "It needs {}, and the CPU device has {} free of {}.",
                        formatBytes(arrayBytes(descriptor)), formatBytes(unusedBudget()),
                        formatBytes(limits().totalMemory));
        }
        HostImage image = TB_TRY(HostImage::allocate(descriptor));
        return std::make_shared<CpuArray>(std::move(image), m_used);
    }

    Result<void> doReset(std::span<Array* const> arrays) override
    {
        for (Array* array : arrays)
            static_cast<CpuArray*>(array)->cache() = {};
        return {};
    }

    Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) override
    {
        noteWritten(target);
        return copyInSlabs(target, path, [&](const Slab& slab) {
            imageOf(*target.array).write(slab.region, packed.subspan(slab.offset, slab.bytes));
        });
    }

    Result<CopyPath> doUploadFrom(const ArrayRegion& target, const ReadPacked& read) override
    {
        const Format format = target.array->format();
        const Extent size = target.region.size;
        const Extent level = target.array->descriptor().levelExtent(target.region.level);
        const bool isOneRun =
            size.width == level.width && (size.height == level.height || (size.depth == 1 && format.planeCount() == 1));
        if (!isOneRun)
            return Device::doUploadFrom(target, read);
        noteWritten(target);
        auto* run = reinterpret_cast<std::byte*>(imageOf(*target.array).storage(target.region).planes[0].at(0, 0, 0));
        TB_TRY(tryInParallel(packedBytes(format, size), 4 * kMiB,
                             [&](size_t begin, size_t end) { return read(begin, {run + begin, end - begin}); }));
        return CopyPath::Threaded;
    }

    Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) override
    {
        return copyInSlabs(source, path, [&](const Slab& slab) {
            imageOf(*source.array).read(slab.region, packed.subspan(slab.offset, slab.bytes));
        });
    }

    Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) override
    {
        noteWritten(target);
        copyInSlabs(source, CopyPath::Automatic, [&](const Slab& slab) {
            Region to = target.region;
            to.y += slab.region.y - source.region.y;
            to.z += slab.region.z - source.region.z;
            copyBox(source.array->format(), slab.region.size, imageOf(*source.array).storage(slab.region),
                    imageOf(*target.array).storage(to));
        });
        return {};
    }

    Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                         const ArrayRegion& target, const Progress& progress) override
    {
        noteWritten(target);
        const size_t clamped =
            cpu::runKernel(kernel, {sourceOf(source), sourceOf(second), imageOf(*target.array).storage(target.region)},
                           target.array->format(), target.region.size, progress);
        TB_TRY(progress.check());
        return clamped;
    }

    Result<texel::RawStatistics> doGatherStatistics(const ArrayRegion& source,
                                                    const texel::StatisticsPass& pass) override
    {
        return cpu::gatherStatistics(sourceOf(source), pass);
    }

    Result<texel::ErrorSums> doGatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                            const texel::ErrorPass& pass) override
    {
        return cpu::gatherErrors(sourceOf(values), sourceOf(reference), pass);
    }

    Result<texel::SsimSums> doGatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                         const texel::SsimPass& pass, const ArrayRegion& map) override
    {
        if (map.array != nullptr)
            noteWritten(map);
        return cpu::gatherSsim(sourceOf(first), sourceOf(second), pass, sourceOf(map).storage.planes[0]);
    }

    Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                         std::span<texel::Float4> values) override
    {
        cpu::fetchTexels(imageOf(array), level, coordinates, values);
        return {};
    }

    Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                          std::span<texel::Bits> words) override
    {
        cpu::sample(imageOf(array), sampling, points, words);
        return {};
    }

    Result<void> doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                        const Progress& /*progress*/) override
    {
        std::vector<cpu::SceneSource> images;
        images.reserve(sources.size());
        for (Array* array : sources)
            images.push_back({&imageOf(*array), &static_cast<CpuArray*>(array)->cache()});
        cpu::drawScene(images, scene, pixels, m_drawn);
        return {};
    }

private:
    size_t unusedBudget() const { return limits().totalMemory - *m_used; }

    cpu::UsedBytes m_used = std::make_shared<std::atomic<size_t>>(0);
    cpu::ArrayCache::Drawn m_drawn;
    std::unique_ptr<CopyEngine> m_engine = cpu::makeCopyEngine(*this);
};

} // namespace

std::unique_ptr<Device> makeCpuDevice(const Limits& profile, size_t memoryBudget, const std::string& id,
                                      const std::vector<std::string>& peers)
{
    DeviceInfo info = cpuInfo(profile);
    info.id = id;
    info.peers = peers;
    return std::make_unique<CpuDevice>(std::move(info), profile, memoryBudget);
}

Backend cpuBackend()
{
    return {"cpu", [] { return Enumeration{{cpuInfo(h100Profile())}}; },
            [](size_t /*index*/) -> Result<std::unique_ptr<Device>> {
                // A tenth stays for decoding, frames and the rest of the machine.
                return makeCpuDevice(h100Profile(), availableHostMemory() / 10 * 9);
            }};
}

} // namespace tb
