#include "cuda/CudaDevice.h"

#include "base/Checked.h"
#include "base/Text.h"

namespace tb::cuda {
namespace {

/// Below this, waking the staging threads costs more than they gain. docs/performance.md has the measurements.
constexpr size_t kStagedFrom = 4 * kMiB;

CUdeviceptr deviceAddress(const void* pointer)
{
    return reinterpret_cast<CUdeviceptr>(pointer);
}

} // namespace

CudaDevice::CudaDevice(DeviceInfo info, Limits limits, ContextPtr context, StagedCopier staging)
    : Device(std::move(info), std::move(limits)), m_context(std::move(context)), m_staging(std::move(staging))
{
}

CudaDevice::~CudaDevice()
{
    m_context->enter();
}

Result<MemoryUse> CudaDevice::memory()
{
    m_context->enter();
    MemoryUse use;
    TB_TRY(TB_CU(cuMemGetInfo, &use.free, &use.total));
    return use;
}

std::vector<CopyPath> CudaDevice::copyPaths() const
{
    return {CopyPath::Pageable, CopyPath::Staged, CopyPath::Pinned};
}

Result<HostBuffer> CudaDevice::allocatePinned(size_t bytes)
{
    m_context->enter();
    void* memory = nullptr;
    TB_TRY(
        attempting(fmt::format("pin {} of host memory", formatBytes(bytes)), TB_CU(cuMemHostAlloc, &memory, bytes, 0)));
    return HostBuffer(static_cast<std::byte*>(memory), bytes, [context = m_context](std::byte* pinned) {
        context->enter();
        driver().cuMemFreeHost(pinned);
    });
}

Result<Descriptor> CudaDevice::queryDescriptor(const Array& array)
{
    m_context->enter();
    return static_cast<const CudaArray&>(array).queryDescriptor();
}

Result<ArrayPtr> CudaDevice::doCreate(const Descriptor& descriptor)
{
    m_context->enter();
    auto array = CudaArray::create(m_context, descriptor);
    if (!array) {
        const MemoryUse use = TB_TRY(memory());
        if (array.error().kind != ErrorKind::OutOfMemory && arrayBytes(descriptor) <= use.free)
            return Failure(array.error());
        return fail(ErrorKind::OutOfMemory, "It needs at least {}, and the GPU has {} free of {}.",
                    formatBytes(arrayBytes(descriptor)), formatBytes(use.free), formatBytes(use.total));
    }
    TB_TRY(zero(**array));
    return *array;
}

Result<CopyPath> CudaDevice::copyWithHost(const ArrayRegion& part, Direction direction, MutableBytes packed,
                                          CopyPath path)
{
    m_context->enter();
    if (path == CopyPath::Automatic)
        path = packed.size() >= kStagedFrom ? CopyPath::Staged : CopyPath::Pageable;
    CudaArray& array = asCudaArray(*part.array);
    if (direction == Direction::Upload)
        array.noteWritten();
    if (path == CopyPath::Staged) {
        TB_TRY(m_staging.copy(array, part.region, direction, packed.data()));
        return path;
    }
    TB_TRY(array.copyWithHost(part.region, direction, packed.data()));
    // An upload from pageable memory returns once the driver has staged it, which is before it has arrived.
    if (direction == Direction::Upload)
        TB_TRY(TB_CU(cuStreamSynchronize, nullptr));
    return path;
}

Result<CopyPath> CudaDevice::doUpload(const ArrayRegion& target, Bytes packed, CopyPath path)
{
    return copyWithHost(target, Direction::Upload, {const_cast<std::byte*>(packed.data()), packed.size()}, path);
}

Result<CopyPath> CudaDevice::doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path)
{
    return copyWithHost(source, Direction::ReadBack, packed, path);
}

Result<void> CudaDevice::doCopy(const ArrayRegion& source, const ArrayRegion& target)
{
    m_context->enter();
    if (asCudaArray(*source.array).copiesOnlyWithHost()) {
        const HostBuffer host = TB_TRY(HostBuffer::allocate(packedBytes(source.array->format(), source.region.size)));
        TB_TRY(doReadBack(source, host.bytes(), CopyPath::Automatic));
        TB_TRY(doUpload(target, host.bytes(), CopyPath::Automatic));
        return {};
    }
    const std::vector<PlaneBox> from = asCudaArray(*source.array).boxes(source.region);
    const std::vector<PlaneBox> to = asCudaArray(*target.array).boxes(target.region);
    for (size_t plane = 0; plane < from.size(); ++plane) {
        CUDA_MEMCPY3D copy = linearCopy(from[plane], Direction::ReadBack, CU_MEMORYTYPE_ARRAY, nullptr);
        copy.dstArray = to[plane].array;
        copy.dstXInBytes = to[plane].xBytes;
        copy.dstY = to[plane].y;
        copy.dstZ = to[plane].z;
        TB_TRY(TB_CU(cuMemcpy3D, &copy));
    }
    return TB_CU(cuStreamSynchronize, nullptr);
}

Result<size_t> CudaDevice::doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                                 const Progress& progress)
{
    TB_TRY(progress.check());
    m_context->enter();
    unsigned long long clamped = 0;
    std::byte* counter = TB_TRY(m_results.reserve(sizeof clamped));
    TB_TRY(TB_CU(cuMemsetD32, deviceAddress(counter), 0, sizeof clamped / 4));

    DeviceRegion input;
    if (source.array != nullptr)
        input = TB_TRY(accessForReading(source, m_sourceScratch));
    const DeviceRegion output = TB_TRY(accessForWriting(target, m_targetScratch));
    const PackedLayout layout = packedLayout(target.array->format(), target.region.size);
    for (size_t plane = 0; plane < layout.planeCount; ++plane) {
        const Extent elements{layout.planes[plane].columns, layout.planes[plane].rows, target.region.size.depth};
        TB_TRY(checkLaunch(launchKernel(kernel, input, output, static_cast<int>(plane), forKernels(elements),
                                        reinterpret_cast<unsigned long long*>(counter))));
    }
    TB_TRY(finishWriting(target, output));
    TB_TRY(TB_CU(cuMemcpyDtoH, &clamped, deviceAddress(counter), sizeof clamped));
    m_sourceScratch.trim();
    m_targetScratch.trim();
    return clamped;
}

Result<texel::Survey> CudaDevice::doSurvey(const ArrayRegion& source, texel::Binning binning)
{
    m_context->enter();
    const DeviceRegion input = TB_TRY(accessForReading(source, m_sourceScratch));
    const auto results = std::make_unique<SurveyResults>();
    std::byte* memory = TB_TRY(m_results.reserve(sizeof *results));
    TB_TRY(TB_CU(cuMemsetD32, deviceAddress(memory), 0, sizeof results->counts / 4));
    TB_TRY(checkLaunch(launchSurvey(input, binning, reinterpret_cast<SurveyResults*>(memory))));
    TB_TRY(TB_CU(cuMemcpyDtoH, results.get(), deviceAddress(memory), sizeof *results));
    m_sourceScratch.trim();

    texel::Survey survey;
    std::memcpy(survey.counts, results->counts, sizeof survey.counts);
    for (const auto& warp : results->sums) {
        for (int c = 0; c < 4; ++c)
            survey.sums[c].merge(warp[c]);
    }
    return survey;
}

Result<void> CudaDevice::doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                                 std::span<texel::Float4> values)
{
    m_context->enter();
    const DeviceTexture texture = TB_TRY(accessAsTexture(array, level));
    auto* memory = reinterpret_cast<texel::Float4*>(TB_TRY(m_results.reserve(values.size_bytes())));
    TB_TRY(TB_CU(cuMemcpyHtoD, deviceAddress(memory), coordinates.data(), coordinates.size_bytes()));
    TB_TRY(checkLaunch(launchFetch(texture, memory, memory, values.size())));
    return TB_CU(cuMemcpyDtoH, values.data(), deviceAddress(memory), values.size_bytes());
}

Result<void> CudaDevice::doDraw(Array& array, const Scene& scene, std::span<texel::Pixel> pixels)
{
    m_context->enter();
    auto* frame = reinterpret_cast<texel::Pixel*>(TB_TRY(m_results.reserve(pixels.size_bytes())));
    TB_TRY(TB_CU(cuMemsetD32, deviceAddress(frame), scene.background, pixels.size()));
    for (const texel::Panel& panel : scene.panels) {
        DeviceTexture texture = TB_TRY(accessAsTexture(array, panel.level));
        texture.yuv = scene.yuv;
        TB_TRY(checkLaunch(launchPanel(texture, panel, scene.tone, frame, scene.width)));
    }
    return TB_CU(cuMemcpyDtoH, pixels.data(), deviceAddress(frame), pixels.size_bytes());
}

} // namespace tb::cuda
