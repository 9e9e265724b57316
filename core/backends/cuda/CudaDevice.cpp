#include "cuda/CudaDevice.h"

#include "base/Checked.h"
#include "base/Text.h"
#include "cuda/CudaCopyEngine.h"
#include "texel/Coordinates.h"

#include <algorithm>

namespace tb::cuda {
namespace {

/// Below this, waking the staging threads costs more than they gain. docs/performance.md has the measurements.
constexpr size_t kStagedFrom = 4 * kMiB;

CUdeviceptr deviceAddress(const void* pointer)
{
    return reinterpret_cast<CUdeviceptr>(pointer);
}

/// The images of the first level that these fetches read.
Region imagesAt(const Descriptor& descriptor, std::span<const texel::Float4> coordinates)
{
    const texel::Int3 size = forKernels(descriptor.levelExtent(0));
    const auto imageOf = [&](const texel::Float4& at) {
        return texel::texelAtCoordinate(at, descriptor.shape(), size).z;
    };
    const auto [first, last] = std::ranges::minmax(coordinates, {}, imageOf);
    return wholeImages(descriptor, 0, imageOf(first), imageOf(last) - imageOf(first) + 1);
}

} // namespace

CudaDevice::CudaDevice(DeviceInfo info, Limits limits, ContextPtr context)
    : Device(std::move(info), std::move(limits)), m_context(std::move(context)),
      m_engine(makeCopyEngine(*this, m_context))
{
    startStaging();
}

void CudaDevice::startStaging()
{
    if (Result<StagedCopier> staging = StagedCopier::create(m_context))
        m_staging = std::move(*staging);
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
    // doCreate() takes this back before it refuses an array.
    for (const Scratch* scratch : {&m_sourceScratch, &m_secondScratch, &m_targetScratch, &m_results, &m_clampCounter})
        use.free += scratch->bytesOnDevice();
    return use;
}

std::vector<CopyPath> CudaDevice::copyPaths() const
{
    return m_staging ? std::vector{CopyPath::Pageable, CopyPath::Staged} : std::vector{CopyPath::Pageable};
}

Result<HostBuffer> CudaDevice::allocatePinned(size_t bytes)
{
    // Where the driver refuses, ordinary memory is the fastest there is.
    return allocateRegistered(m_context, bytes).or_else([bytes](const Error&) { return HostBuffer::allocate(bytes); });
}

Result<Descriptor> CudaDevice::queryDescriptor(const Array& array)
{
    m_context->enter();
    return asCudaArray(const_cast<Array&>(array)).queryDescriptor();
}

void CudaDevice::releaseScratch()
{
    for (Scratch* scratch : {&m_sourceScratch, &m_secondScratch, &m_targetScratch, &m_results, &m_clampCounter})
        scratch->release();
    m_isCounterZero = false;
}

void CudaDevice::resetStacks()
{
    constexpr size_t kDefaultBytes = 1024;
    driver().cuCtxSetLimit(CU_LIMIT_STACK_SIZE, kDefaultBytes);
}

Result<ArrayPtr> CudaDevice::doCreateTemporary(const Descriptor& descriptor)
{
    m_context->enter();
    if (arrayBytes(descriptor) <= std::max(kMiB, spareMemory())) {
        if (auto array = doCreate(descriptor); array || array.error().kind != ErrorKind::OutOfMemory)
            return array;
    }
    return CudaArray::create(m_context, descriptor, CudaArray::Place::Host);
}

Result<ArrayPtr> CudaDevice::doCreate(const Descriptor& descriptor)
{
    m_context->enter();
    auto array = CudaArray::create(m_context, descriptor);
    if (!array) {
        releaseScratch();
        resetStacks();
        array = CudaArray::create(m_context, descriptor);
    }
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
        path = m_staging && packed.size() >= kStagedFrom ? CopyPath::Staged : CopyPath::Pageable;
    CudaArray& array = asCudaArray(*part.array);
    if (direction == Direction::Upload)
        array.noteWritten();
    if (path == CopyPath::Staged) {
        TB_TRY(m_staging->copy(array, part.region, direction, packed.data()));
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

Result<CopyPath> CudaDevice::doUploadFrom(const ArrayRegion& target, const ReadPacked& read)
{
    if (!m_staging)
        return Device::doUploadFrom(target, read);
    m_context->enter();
    CudaArray& array = asCudaArray(*target.array);
    array.noteWritten();
    TB_TRY(m_staging->upload(array, target.region, read));
    return CopyPath::Staged;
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
        const CUDA_MEMCPY3D copy = boxCopy(from[plane], to[plane]);
        TB_TRY(TB_CU(cuMemcpy3D, &copy));
    }
    return TB_CU(cuStreamSynchronize, nullptr);
}

Result<void> CudaDevice::doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                                 std::span<texel::Float4> values)
{
    m_context->enter();
    const DeviceTexture texture =
        TB_TRY(accessAsTexture(array, array.format().isYuv() ? imagesAt(array.descriptor(), coordinates) : Region{}));
    auto* memory = reinterpret_cast<texel::Float4*>(TB_TRY(m_results.reserve(values.size_bytes())));
    TB_TRY(TB_CU(cuMemcpyHtoD, deviceAddress(memory), coordinates.data(), coordinates.size_bytes()));
    TB_TRY(checkLaunch(launchFetch(texture, static_cast<int>(level), forKernels(array.descriptor().levelExtent(level)),
                                   memory, memory, values.size())));
    return TB_CU(cuMemcpyDtoH, values.data(), deviceAddress(memory), values.size_bytes());
}

Result<void> CudaDevice::doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                                  std::span<texel::Bits> words)
{
    m_context->enter();
    const SampledObject object = TB_TRY(accessAsSampled(array, sampling));
    std::byte* memory = TB_TRY(m_results.reserve(words.size_bytes() + points.size_bytes()));
    const auto* onDevice = reinterpret_cast<const FetchPoint*>(memory + words.size_bytes());
    TB_TRY(TB_CU(cuMemcpyHtoD, deviceAddress(onDevice), points.data(), points.size_bytes()));
    TB_TRY(checkLaunch(launchSample(object, onDevice, reinterpret_cast<texel::Bits*>(memory), points.size())));
    return TB_CU(cuMemcpyDtoH, words.data(), deviceAddress(memory), words.size_bytes());
}

} // namespace tb::cuda
