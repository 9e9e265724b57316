#pragma once

#include "cuda/KernelAccess.h"
#include "cuda/StagedCopier.h"
#include "device/CopyEngine.h"

namespace tb::cuda {

class CudaDevice final : public Device {
public:
    CudaDevice(DeviceInfo info, Limits limits, ContextPtr context);
    ~CudaDevice() override;

    Result<MemoryUse> memory() override;
    std::vector<CopyPath> copyPaths() const override;
    Result<HostBuffer> allocatePinned(size_t bytes) override;
    CopyEngine& copyEngine() override { return *m_engine; }
    std::optional<Support> probe(const Descriptor& descriptor) override;
    std::optional<size_t> footprint(const Descriptor& descriptor) override;
    Result<Descriptor> queryDescriptor(const Array& array) override;
    Result<void> gather(const texel::Gather& gather, Array& tensor, Array& target) override;
    Result<void> gather(const texel::Gather& gather, const GpuBytes& tensor, bool isPacked, Array& target) override;

protected:
    Result<ArrayPtr> doCreate(const Descriptor& descriptor) override;
    Result<ArrayPtr> doCreateTemporary(const Descriptor& descriptor) override;
    Result<void> doReset(std::span<Array* const> arrays) override;
    Result<void> doSetPeerAccess(const std::string& peer, bool enabled) override;
    Result<void> doCopyFromPeer(const ArrayRegion& source, const ArrayRegion& target) override;
    Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) override;
    Result<CopyPath> doUploadFrom(const ArrayRegion& target, const ReadPacked& read) override;
    Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) override;
    Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) override;
    Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                         const ArrayRegion& target, const Progress& progress) override;
    Result<size_t> doRunChain(const texel::Kernel& kernel, std::span<const ArrayRegion> chain,
                              const Progress& progress) override;
    Result<texel::RawStatistics> doGatherStatistics(const ArrayRegion& source,
                                                    const texel::StatisticsPass& pass) override;
    Result<texel::ErrorSums> doGatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                            const texel::ErrorPass& pass) override;
    Result<texel::SsimSums> doGatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                         const texel::SsimPass& pass, const ArrayRegion& map) override;
    Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                         std::span<texel::Float4> values) override;
    Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                          std::span<texel::Bits> words) override;
    Result<void> doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                        const Progress& progress) override;

private:
    void startStaging();
    Result<CopyPath> copyWithHost(const ArrayRegion& part, Direction direction, MutableBytes packed, CopyPath path);
    /// Frees what is kept only for speed.
    void releaseScratch();
    /// The driver reserves a stack for every thread that the GPU can hold, as large as any kernel has needed. This
    /// takes them back to their first size.
    static void resetStacks();

    // CudaKernels.cpp
    struct Operands {
        ArrayRegion source;
        ArrayRegion second;
        ArrayRegion target;
    };
    Result<void> gatherFrom(const texel::Gather& gather, const std::byte* bytes, Array& target);
    Result<size_t> runAll(const texel::Kernel& kernel, std::span<const Operands> steps, const Progress& progress);
    /// False, with nothing written, where the GPU lacks the memory or one thread would take too long.
    Result<bool> launchInPieces(const texel::Kernel& kernel, const Operands& operands, KernelCall call,
                                const Progress& progress);
    /// The most that one operand's piece may have in scratch memory, where all of it would have `wanted`.
    size_t scratchPieceBytes(size_t wanted) const;
    /// Waits for the launches so far if, with this one, they would hold up cancelling for long.
    Result<void> beforeLaunch(double seconds, const Progress& progress);
    /// Ends a call that may have launched kernels, and passes its outcome on.
    Result<void> finishLaunches(Result<void> outcome);

    // CudaDrawing.cpp
    class LayerDrawer;

    ContextPtr m_context;
    std::unique_ptr<CopyEngine> m_engine;
    std::map<std::string, ContextPtr> m_peers;
    std::optional<StagedCopier> m_staging; ///< Empty where the driver refuses to pin its memory.
    Scratch m_sourceScratch;
    Scratch m_secondScratch;
    Scratch m_targetScratch;
    Scratch m_results; ///< What a kernel hands to the host: sums, fetched values or a frame.
    Scratch m_clampCounter;
    double m_queuedSeconds = 0;   ///< The estimate for the launches since the last wait.
    bool m_isCounterZero = false; ///< Saves a launch, which is most of what a small mip level costs.
};

} // namespace tb::cuda
