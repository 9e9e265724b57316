#pragma once

#include "cuda/KernelAccess.h"
#include "cuda/StagedCopier.h"

namespace tb::cuda {

class CudaDevice final : public Device {
public:
    CudaDevice(DeviceInfo info, Limits limits, ContextPtr context, StagedCopier staging);
    ~CudaDevice() override;

    Result<MemoryUse> memory() override;
    std::vector<CopyPath> copyPaths() const override;
    Result<HostBuffer> allocatePinned(size_t bytes) override;
    Result<Descriptor> queryDescriptor(const Array& array) override;

protected:
    Result<ArrayPtr> doCreate(const Descriptor& descriptor) override;
    Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) override;
    Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) override;
    Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) override;
    Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                         const ArrayRegion& target, const Progress& progress) override;
    Result<texel::Survey> doSurvey(const ArrayRegion& source, const texel::SurveyPass& pass) override;
    Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                         std::span<texel::Float4> values) override;
    Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                          std::span<texel::Bits> words) override;
    Result<void> doDraw(Array& array, const Scene& scene, std::span<texel::Pixel> pixels) override;

private:
    Result<CopyPath> copyWithHost(const ArrayRegion& part, Direction direction, MutableBytes packed, CopyPath path);

    ContextPtr m_context;
    StagedCopier m_staging;
    Scratch m_sourceScratch;
    Scratch m_secondScratch;
    Scratch m_targetScratch;
    Scratch m_results; ///< What a kernel hands to the host: sums, fetched values or a frame.
    Scratch m_clampCounter;
    bool m_isCounterZero = false; ///< Saves a launch, which is most of what a small mip level costs.
};

} // namespace tb::cuda
