#include "cuda/CudaSharedGpu.h"

#include "base/Checked.h"
#include "cuda/KernelAccess.h"

#include <algorithm>
#include <mutex>

namespace tb::cuda {
namespace {

/// Makes a GPU's context current on whichever thread this is, and holds off its restart meanwhile.
template <class Work>
auto withinContext(CUdevice device, const Work& work) -> decltype(work())
{
    const std::shared_lock lock(restartMutex());
    CUcontext before = nullptr;
    TB_TRY(TB_CU(cuCtxGetCurrent, &before));
    const ContextPtr context = TB_TRY(Context::retain(device));
    context->enter();
    auto outcome = work();
    driver().cuCtxSetCurrent(before);
    return outcome;
}

/// Virtual memory, which belongs to no context.
class Mapping {
public:
    /// Takes over the handle, also where it fails.
    static Result<std::unique_ptr<Mapping>> of(CUmemGenericAllocationHandle handle, size_t bytes, CUdevice device)
    {
        auto mapping = std::make_unique<Mapping>();
        const Result<void> mapped = mapping->map(handle, bytes, device);
        driver().cuMemRelease(handle);
        TB_TRY(mapped);
        return mapping;
    }

    Mapping() = default;
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping()
    {
        if (m_isMapped)
            driver().cuMemUnmap(m_address, m_bytes);
        if (m_address != 0)
            driver().cuMemAddressFree(m_address, m_bytes);
    }

    std::byte* address() const { return asPointer(m_address); }
    size_t bytes() const { return m_bytes; }

private:
    Result<void> map(CUmemGenericAllocationHandle handle, size_t bytes, CUdevice device)
    {
        m_bytes = bytes;
        TB_TRY(TB_CU(cuMemAddressReserve, &m_address, bytes, 0, 0, 0));
        TB_TRY(TB_CU(cuMemMap, m_address, bytes, 0, handle, 0));
        m_isMapped = true;
        const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, device}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        return TB_CU(cuMemSetAccess, m_address, bytes, &access, 1);
    }

    CUdeviceptr m_address = 0;
    size_t m_bytes = 0;
    bool m_isMapped = false;
};

/// The memory of the copies. Mapping costs more than a copy does, and unmapping may wait for the GPU, so what any
/// thread lets go of comes back here.
struct MappingPool {
    ContextPtr context;
    std::mutex mutex;
    std::vector<std::unique_ptr<Mapping>> spares; ///< Oldest first.
    size_t bytes = 0;                             ///< Of the spares and of those in use.
};

class MappedBytes final : public GpuBytes {
public:
    MappedBytes(std::string id, std::unique_ptr<Mapping> mapping, std::shared_ptr<MappingPool> pool, bool isPooled)
        : GpuBytes(std::move(id), mapping->address()), m_pool(std::move(pool)), m_mapping(std::move(mapping)),
          m_isPooled(isPooled)
    {
    }

    ~MappedBytes() override
    {
        if (const std::scoped_lock lock(m_pool->mutex); m_isPooled)
            m_pool->spares.push_back(std::move(m_mapping));
    }

    Result<void> read(size_t offset, MutableBytes bytes) const override
    {
        return withinContext(m_pool->context->device(), [&] {
            return TB_CU(cuMemcpyDtoH, bytes.data(), reinterpret_cast<CUdeviceptr>(address() + offset), bytes.size());
        });
    }

private:
    std::shared_ptr<MappingPool> m_pool;
    std::unique_ptr<Mapping> m_mapping;
    bool m_isPooled;
};

/// The read waits for the kernel that writes them.
Result<texel::ChannelSums> readSums(const GpuBytes& bytes, size_t offset)
{
    std::vector<texel::ChannelSums> ofBlocks(kStatisticsBlocks);
    TB_TRY(bytes.read(offset, std::as_writable_bytes(std::span(ofBlocks))));
    texel::ChannelSums sums;
    for (const texel::ChannelSums& each : ofBlocks)
        sums.merge(each);
    return sums;
}

class CudaSharedGpu final : public SharedGpu {
public:
    CudaSharedGpu(std::string id, ContextPtr context) : m_id(std::move(id)) { m_pool->context = std::move(context); }

    Result<std::shared_ptr<const GpuBytes>> import(int descriptor, size_t bytes) override
    {
        return withinContext(device(), [&]() -> Result<std::shared_ptr<const GpuBytes>> {
            CUmemGenericAllocationHandle handle = 0;
            TB_TRY(TB_CU(cuMemImportFromShareableHandle, &handle, asPointer(descriptor),
                         CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
            std::unique_ptr<Mapping> mapping = TB_TRY(Mapping::of(handle, bytes, device()));
            return std::make_shared<MappedBytes>(m_id, std::move(mapping), m_pool, false);
        });
    }

    Result<Packed> pack(const GpuBytes& source, const texel::Strided& layout) override
    {
        return withinContext(device(), [&]() -> Result<Packed> {
            const size_t sumsAt = roundUp(layout.count * layout.elementBytes, alignof(texel::ChannelSums));
            std::unique_ptr<Mapping> mapping = TB_TRY(take(sumsAt + kStatisticsBlocks * sizeof(texel::ChannelSums)));
            std::byte* target = mapping->address();
            const auto bytes = std::make_shared<MappedBytes>(m_id, std::move(mapping), m_pool, true);
            TB_TRY(checkLaunch(launchPacking(layout, source.address(), target,
                                             reinterpret_cast<texel::ChannelSums*>(target + sumsAt))));
            return Packed{bytes, [bytes, sumsAt] { return readSums(*bytes, sumsAt); }};
        });
    }

    void trim(size_t spares) override
    {
        std::vector<std::unique_ptr<Mapping>> freed;
        const std::scoped_lock lock(m_pool->mutex);
        for (; m_pool->spares.size() > spares; m_pool->spares.erase(m_pool->spares.begin())) {
            m_pool->bytes -= m_pool->spares.front()->bytes();
            freed.push_back(std::move(m_pool->spares.front()));
        }
    }

private:
    CUdevice device() const { return m_pool->context->device(); }

    Result<std::unique_ptr<Mapping>> take(size_t least)
    {
        CUmemAllocationProp properties{};
        properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device()};
        size_t granularity = 0;
        TB_TRY(TB_CU(cuMemGetAllocationGranularity, &granularity, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
        const size_t bytes = roundUp(least, granularity);

        const std::scoped_lock lock(m_pool->mutex);
        if (const auto spare = std::ranges::find(m_pool->spares, bytes, &Mapping::bytes);
            spare != m_pool->spares.end()) {
            std::unique_ptr<Mapping> taken = std::move(*spare);
            m_pool->spares.erase(spare);
            return taken;
        }
        size_t free = 0;
        size_t total = 0;
        TB_TRY(TB_CU(cuMemGetInfo, &free, &total));
        if (m_pool->bytes + bytes > (free + m_pool->bytes) / 4)
            return fail(ErrorKind::OutOfMemory, "The rest of the GPU's memory is left to the program.");
        CUmemGenericAllocationHandle handle = 0;
        TB_TRY(TB_CU(cuMemCreate, &handle, bytes, &properties, 0));
        std::unique_ptr<Mapping> made = TB_TRY(Mapping::of(handle, bytes, device()));
        m_pool->bytes += bytes;
        return made;
    }

    std::string m_id;
    std::shared_ptr<MappingPool> m_pool = std::make_shared<MappingPool>();
};

} // namespace

Result<std::unique_ptr<SharedGpu>> openSharedGpu(std::string_view uuid)
{
    if (!driver().whyUnusable.empty())
        return fail(ErrorKind::MissingDevice, "{}", driver().whyUnusable);
    CUdevice device = 0;
    for (int ordinal = 0; driver().cuDeviceGet(&device, ordinal) == CUDA_SUCCESS; ++ordinal) {
        CUuuid own{};
        TB_TRY(TB_CU(cuDeviceGetUuid_v2, &own, device));
        std::string digits;
        for (const char byte : own.bytes)
            digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
        if (digits == uuid) {
            ContextPtr context = TB_TRY(Context::retain(device));
            return std::make_unique<CudaSharedGpu>(fmt::format("cuda:{}", ordinal), std::move(context));
        }
    }
    return fail(ErrorKind::MissingDevice, "Texelbench does not see that GPU. Check its CUDA_VISIBLE_DEVICES.");
}

} // namespace tb::cuda
