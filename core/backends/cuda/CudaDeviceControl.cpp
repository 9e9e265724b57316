// The part of the CUDA device that is about the device itself: what it supports, its peers, and its reset.
#include "cuda/CudaDevice.h"

#include "base/Text.h"
#include <bit>

namespace tb::cuda {

std::optional<Support> CudaDevice::probe(const Descriptor& descriptor)
{
    m_context->enter();
    const auto array = CudaArray::create(m_context, descriptor);
    // Any memory can be allocated. It is the texture over it that the driver may refuse.
    return array && (descriptor.memory == Memory::Array || (*array)->texture()) ? Support::Accepted : Support::Refused;
}

std::optional<size_t> CudaDevice::footprint(const Descriptor& descriptor)
{
    if (descriptor.memory != Memory::Array)
        return allocatedBytes(descriptor);
    m_context->enter();
    Descriptor deferred = descriptor;
    deferred.flags = (deferred.flags & ~flag::kSparse) | flag::kDeferredMapping;
    const Result<size_t> bytes =
        CudaArray::create(m_context, deferred).and_then([](const auto& array) { return array->requiredBytes(); });
    return bytes ? std::optional(*bytes) : std::nullopt;
}

Result<void> CudaDevice::doReset(std::span<Array* const> arrays)
{
    m_context->enter();
    for (Array* array : arrays)
        asCudaArray(*array).release();
    releaseScratch();
    m_staging.reset();
    m_peers.clear();

    TB_TRY(m_context->restart());
    startStaging();
    for (Array* array : arrays)
        TB_TRY(asCudaArray(*array).allocate());
    return {};
}

Result<void> CudaDevice::doSetPeerAccess(const std::string& peer, bool enabled)
{
    CUdevice other = 0;
    TB_TRY(TB_CU(cuDeviceGet, &other, static_cast<int>(parseUnsigned(split(peer, ":").back()).value_or(0))));
    const ContextPtr context = TB_TRY(Context::retain(other));
    m_context->enter();
    const CUresult result = enabled ? driver().cuCtxEnablePeerAccess(context->handle(), 0)
                                    : driver().cuCtxDisablePeerAccess(context->handle());
    // A reset of the peer ends the access, too.
    if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED && result != CUDA_ERROR_PEER_ACCESS_NOT_ENABLED)
        TB_TRY(checkCall(enabled ? "cuCtxEnablePeerAccess" : "cuCtxDisablePeerAccess", result));
    m_peers[peer] = enabled ? context : nullptr;
    return {};
}

Result<void> CudaDevice::doCopyFromPeer(const ArrayRegion& source, const ArrayRegion& target)
{
    const CudaArray& from = asCudaArray(*source.array);
    if (from.copiesOnlyWithHost()) {
        const HostBuffer host = TB_TRY(HostBuffer::allocate(packedBytes(from.format(), source.region.size)));
        from.context().enter();
        TB_TRY(from.copyWithHost(source.region, Direction::ReadBack, host.data()));
        TB_TRY(doUpload(target, host.bytes(), CopyPath::Automatic));
        return {};
    }
    m_context->enter();
    const std::vector<PlaneBox> sources = from.boxes(source.region);
    const std::vector<PlaneBox> targets = asCudaArray(*target.array).boxes(target.region);
    for (size_t index = 0; index < sources.size(); ++index) {
        // The two structures differ only in that the contexts take the place of two reserved fields.
        static_assert(offsetof(CUDA_MEMCPY3D_PEER, dstContext) == offsetof(CUDA_MEMCPY3D, reserved1));
        auto copy = std::bit_cast<CUDA_MEMCPY3D_PEER>(boxCopy(sources[index], targets[index]));
        copy.srcContext = from.context().handle();
        copy.dstContext = m_context->handle();
        TB_TRY(TB_CU(cuMemcpy3DPeer, &copy));
    }
    return TB_CU(cuCtxSynchronize);
}

} // namespace tb::cuda
