#include "batch/SharedDevice.h"

#include "texel/ErrorSums.h"
#include "texel/Ssim.h"

#include <chrono>
#include <span>
#include <utility>
#include <vector>

namespace tb {
namespace {

/// Names a back end's own functions. A share has checked the arguments already, and completes the results.
struct BackEndCalls : Device {
    using Device::doCopy;
    using Device::doDraw;
    using Device::doFetch;
    using Device::doGatherStatistics;
    using Device::doReadBack;
    using Device::doRun;
    using Device::doRunChain;
    using Device::doSample;
    using Device::doUpload;
    using Device::doUploadFrom;
};

} // namespace

class SharedDevice::Share final : public Device {
    template <class Function, class... Arguments>
    auto call(Function function, Arguments&&... arguments)
    {
        const std::scoped_lock next(m_shared.m_queue);
        m_shared.m_isInterrupted.wait(true);
        const std::scoped_lock turn(m_shared.m_turn);
        return std::invoke(function, m_shared.m_device, std::forward<Arguments>(arguments)...);
    }

public:
    explicit Share(SharedDevice& shared) : Device(shared.m_device.info(), shared.m_device.limits()), m_shared(shared) {}

    Result<MemoryUse> memory() override { return call(&Device::memory); }
    std::vector<CopyPath> copyPaths() const override { return m_shared.m_device.copyPaths(); }
    Result<HostBuffer> allocatePinned(size_t bytes) override { return call(&Device::allocatePinned, bytes); }
    /// Its calls take no turns. Only the copy benchmark makes any.
    CopyEngine& copyEngine() override { return m_shared.m_device.copyEngine(); }
    std::optional<size_t> footprint(const Descriptor& descriptor) override
    {
        return call(&Device::footprint, descriptor);
    }
    Result<Descriptor> queryDescriptor(const Array& array) override { return call(&Device::queryDescriptor, array); }
    Result<void> gather(const texel::Gather& gather, Array& tensor, Array& target) override
    {
        return call([&](Device& device) { return device.gather(gather, tensor, target); });
    }
    Result<void> gather(const texel::Gather& gather, const GpuBytes& tensor, bool isPacked, Array& target) override
    {
        return call([&](Device& device) { return device.gather(gather, tensor, isPacked, target); });
    }

protected:
    Result<ArrayPtr> doCreate(const Descriptor& descriptor) override { return call(&Device::create, descriptor); }
    Result<ArrayPtr> doCreateTemporary(const Descriptor& descriptor) override
    {
        return call(&Device::createTemporary, descriptor);
    }
    Result<void> doReset(std::span<Array* const> /*arrays*/) override
    {
        return fail(ErrorKind::BadArgument, "It is in use by a batch.");
    }
    Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) override
    {
        return call(&BackEndCalls::doUpload, target, packed, path);
    }
    Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) override
    {
        return call(&BackEndCalls::doReadBack, source, packed, path);
    }
    Result<CopyPath> doUploadFrom(const ArrayRegion& target, const ReadPacked& read) override
    {
        return call(&BackEndCalls::doUploadFrom, target, read);
    }
    Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) override
    {
        return call(&BackEndCalls::doCopy, source, target);
    }
    Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                         const ArrayRegion& target, const Progress& progress) override
    {
        return call(&BackEndCalls::doRun, kernel, source, second, target, progress);
    }
    Result<size_t> doRunChain(const texel::Kernel& kernel, std::span<const ArrayRegion> chain,
                              const Progress& progress) override
    {
        return call(&BackEndCalls::doRunChain, kernel, chain, progress);
    }
    Result<texel::RawStatistics> doGatherStatistics(const ArrayRegion& source,
                                                    const texel::StatisticsPass& pass) override
    {
        return call(&BackEndCalls::doGatherStatistics, source, pass);
    }
    Result<texel::ErrorSums> doGatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                            const texel::ErrorPass& pass) override
    {
        return call(&Device::gatherErrors, values, reference, pass);
    }
    Result<texel::SsimSums> doGatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                         const texel::SsimPass& pass, const ArrayRegion& map) override
    {
        return call(&Device::gatherSsim, first, second, pass, map);
    }
    Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                         std::span<texel::Float4> values) override
    {
        return call(&BackEndCalls::doFetch, array, level, coordinates, values);
    }
    Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                          std::span<texel::Bits> words) override
    {
        return call(&BackEndCalls::doSample, array, sampling, points, words);
    }
    Result<void> doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                        const Progress& progress) override
    {
        return call(&BackEndCalls::doDraw, sources, scene, pixels, progress);
    }

private:
    SharedDevice& m_shared;
};

std::unique_ptr<Device> SharedDevice::share()
{
    return std::make_unique<Share>(*this);
}

void SharedDevice::interrupt(const std::function<void()>& work, const std::function<void()>& waiting)
{
    m_isInterrupted = true;
    std::unique_lock turn(m_turn, std::defer_lock);
    // By the system's clock, since ThreadSanitizer does not know the call that waits by the steady one.
    while (!turn.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(10)))
        waiting();
    m_isInterrupted = false;
    m_isInterrupted.notify_one();
    work();
}

} // namespace tb
