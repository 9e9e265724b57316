#include "support/FailingDevice.h"

#include "base/Checked.h"
#include "cpu/CpuArray.h"
#include "cpu/CpuBackend.h"
#include "cpu/CpuKernels.h"
#include "device/CopyEngine.h"
#include "model/Profile.h"
#include "texel/ErrorSums.h"
#include "texel/Ssim.h"

#include <algorithm>

namespace tb::test {
namespace {

/// Passes a call's outcome on, unless it is that call's turn to fail.
template <class T>
Result<T> unlessFaulty(Faults& faults, Result<T> outcome, ErrorKind kind = ErrorKind::DeviceError)
{
    if (--faults.callsLeft == 0 || faults.isLost)
        return Failure(Error{kind, Faults::kCause, {}});
    return outcome;
}

class FailingEngine final : public CopyEngine {
public:
    FailingEngine(CopyEngine& real, Faults& faults) : m_real(real), m_faults(faults) {}

    std::vector<MemoryKind> kinds() const override { return m_real.kinds(); }
    Result<void> copy(const Copy& copy) override { return unlessFaulty(m_faults, m_real.copy(copy)); }
    Result<std::unique_ptr<Stream>> createStream() override { return unlessFaulty(m_faults, m_real.createStream()); }
    Result<std::unique_ptr<Event>> createEvent(EventOptions options) override
    {
        return unlessFaulty(m_faults, m_real.createEvent(options));
    }
    Result<void> synchronize() override { return m_real.synchronize(); }

protected:
    Result<Allocation> doAllocate(MemoryKind kind, const Descriptor& descriptor) override
    {
        return unlessFaulty(m_faults, m_real.allocate(kind, descriptor));
    }
    std::string_view whatIsLacking(MemoryKind /*source*/, MemoryKind /*target*/, Format /*format*/) const override
    {
        return {};
    }

private:
    CopyEngine& m_real;
    Faults& m_faults;
};

class FailingDevice final : public Device {
public:
    FailingDevice(std::unique_ptr<Device> real, std::shared_ptr<Faults> faults)
        : Device(real->info(), real->limits()), m_real(std::move(real)), m_faults(std::move(faults)),
          m_engine(m_real->copyEngine(), *m_faults)
    {
    }

    Result<MemoryUse> memory() override
    {
        return m_faults->isLost ? Failure(Error{ErrorKind::DeviceError, Faults::kCause, {}}) : m_real->memory();
    }
    std::vector<CopyPath> copyPaths() const override { return m_real->copyPaths(); }
    Result<HostBuffer> allocatePinned(size_t bytes) override
    {
        return unlessFaulty(*m_faults, m_real->allocatePinned(bytes), ErrorKind::OutOfMemory);
    }
    CopyEngine& copyEngine() override { return m_engine; }
    Result<Descriptor> queryDescriptor(const Array& array) override { return m_real->queryDescriptor(array); }

protected:
    Result<ArrayPtr> doCreate(const Descriptor& descriptor) override
    {
        const ArrayPtr array = TB_TRY(unlessFaulty(*m_faults, m_real->create(descriptor), ErrorKind::OutOfMemory));
        ++m_faults->liveArrays;
        return ArrayPtr(array.get(), [held = array, faults = m_faults](Array*) mutable {
            held.reset();
            --faults->liveArrays;
        });
    }

    Result<void> doReset(std::span<Array* const> /*arrays*/) override
    {
        return unlessFaulty(*m_faults, Result<void>());
    }

    Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) override
    {
        m_faults->beforeUpload();
        return TB_TRY(unlessFaulty(*m_faults, m_real->upload(target, packed, {path}))).path;
    }

    Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) override
    {
        return TB_TRY(unlessFaulty(*m_faults, m_real->readBack(source, packed, {path}))).path;
    }

    Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) override
    {
        return unlessFaulty(*m_faults, m_real->copy(source, target));
    }

    Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                         const ArrayRegion& target, const Progress& progress) override
    {
        return unlessFaulty(*m_faults, m_real->run(kernel, source, target, progress, second));
    }

    Result<texel::RawStatistics> doGatherStatistics(const ArrayRegion& source,
                                                    const texel::StatisticsPass& pass) override
    {
        return unlessFaulty(*m_faults, Result<texel::RawStatistics>(cpu::gatherStatistics(
                                           {cpu::imageOf(*source.array).storage(source.region),
                                            source.array->format().forKernels(), forKernels(source.region.size)},
                                           pass)));
    }

    Result<texel::ErrorSums> doGatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                            const texel::ErrorPass& pass) override
    {
        return unlessFaulty(*m_faults, m_real->gatherErrors(values, reference, pass));
    }

    Result<texel::SsimSums> doGatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                         const texel::SsimPass& pass, const ArrayRegion& map) override
    {
        return unlessFaulty(*m_faults, m_real->gatherSsim(first, second, pass, map));
    }

    Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                         std::span<texel::Float4> values) override
    {
        std::ranges::copy(TB_TRY(unlessFaulty(*m_faults, m_real->fetch(array, level, coordinates))), values.begin());
        return {};
    }

    Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                          std::span<texel::Bits> words) override
    {
        std::ranges::copy(TB_TRY(unlessFaulty(*m_faults, m_real->sample(array, sampling, points))), words.begin());
        return {};
    }

    Result<void> doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                        const Progress& /*progress*/) override
    {
        const Frame frame = TB_TRY(unlessFaulty(*m_faults, m_real->draw(sources, scene)));
        std::copy_n(frame.pixels(), pixels.size(), pixels.begin());
        return {};
    }

private:
    std::unique_ptr<Device> m_real;
    std::shared_ptr<Faults> m_faults;
    FailingEngine m_engine;
};

} // namespace

std::unique_ptr<Device> makeFailingDevice(std::shared_ptr<Faults> faults)
{
    return std::make_unique<FailingDevice>(makeCpuDevice(h100Profile(), kGiB, "failing:0"), std::move(faults));
}

Backend failingBackend(const std::shared_ptr<Faults>& faults)
{
    return {"failing", [faults] { return Enumeration{{makeFailingDevice(faults)->info()}}; },
            [faults](size_t /*index*/) { return Result<std::unique_ptr<Device>>(makeFailingDevice(faults)); }};
}

} // namespace tb::test
