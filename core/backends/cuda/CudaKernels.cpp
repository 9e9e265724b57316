// The CUDA device's pixel work, in pieces that fit the free memory and a display's watchdog.

#include "cuda/CudaDevice.h"

#include "base/Checked.h"
#include "base/GpuBytes.h"
#include "cpu/HostRun.h"
#include "cuda/ComparingLaunches.h"
#include "cuda/LaunchCost.h"
#include "device/Pieces.h"

namespace tb::cuda {
namespace {

CUdeviceptr addressOf(const void* pointer)
{
    return reinterpret_cast<CUdeviceptr>(pointer);
}

double secondsFor(const Cost& cost, const Region& piece)
{
    return cost.perElement * static_cast<double>(piece.size.width * piece.size.height * piece.size.depth);
}

Region allOf(const ArrayRegion& part)
{
    return {.size = part.region.size};
}

/// Adds up what the blocks of a launch have left in device memory, in an order that is the same on every GPU.
template <class Sums>
Result<Sums> totalOfBlocks(const Sums* ofBlocks, int blocks)
{
    std::vector<Sums> parts(blocks);
    TB_TRY(TB_CU(cuMemcpyDtoH, parts.data(), addressOf(ofBlocks), parts.size() * sizeof(Sums)));
    Sums total;
    for (const Sums& part : parts)
        total.merge(part);
    return total;
}

} // namespace

size_t CudaDevice::scratchPieceBytes(size_t wanted) const
{
    constexpr size_t kLeast = 2 * kMiB;
    if (wanted <= kLeast)
        return kLeast;
    // Three operands share half of it, so that the job's temporary arrays have room too.
    const size_t usable = spareMemory() + m_sourceScratch.size() + m_secondScratch.size() + m_targetScratch.size();
    return std::clamp(usable / 6, kLeast, Scratch::kMostKept);
}

Result<void> CudaDevice::beforeLaunch(double seconds, const Progress& progress)
{
    if (m_queuedSeconds > 0 && m_queuedSeconds + seconds > workPerLaunch(limits())) {
        m_queuedSeconds = 0;
        TB_TRY(TB_CU(cuStreamSynchronize, nullptr));
    }
    m_queuedSeconds += seconds;
    return progress.check();
}

Result<void> CudaDevice::finishLaunches(Result<void> outcome)
{
    // The caller takes a failed edit back, on other streams, which nothing may overtake.
    if (!outcome)
        driver().cuStreamSynchronize(nullptr);
    m_queuedSeconds = 0;
    for (Scratch* scratch : {&m_sourceScratch, &m_secondScratch, &m_targetScratch, &m_results})
        scratch->trim();
    return outcome;
}

Result<bool> CudaDevice::launchInPieces(const texel::Kernel& kernel, const Operands& operands, KernelCall call,
                                        const Progress& progress)
{
    const ArrayRegion& source = operands.source;
    const ArrayRegion& second = operands.second;
    const ArrayRegion& target = operands.target;
    const Extent size = target.region.size;
    const Extent sourceSize = source.array != nullptr ? source.region.size : size;
    const Cost cost = costOf(kernel, sourceSize, size);
    if (cost.ofOneThread > kLaunchSeconds)
        return false;

    const auto under = [&](const Region& piece) { return sourceOfPiece(kernel, sourceSize, size, piece); };
    const auto ownBytes = [&](const Region& piece) {
        return std::max(scratchBytes(target, piece), scratchBytes(second, piece));
    };
    const size_t most = scratchPieceBytes(std::max(ownBytes(allOf(target)), scratchBytes(source, allOf(source))));
    // Cutting does not shrink what a projection reads.
    const Region band{.size = {size.width, std::min(size.height, kPieceRows), 1}};
    const size_t mostOfSource = std::max(most, 2 * scratchBytes(source, under(band)));
    const std::vector<Region> pieces = cutIntoPieces(allOf(target), [&](const Region& piece) {
        return secondsFor(cost, piece) <= workPerLaunch(limits()) && ownBytes(piece) <= most &&
               scratchBytes(source, under(piece)) <= mostOfSource;
    });

    // A second source that is the target shares its memory, so that it sees the planes written so far, as on the CPU.
    const bool secondIsTarget = second.array == target.array && second.region == target.region;
    std::optional<Region> reached;
    bool hasWritten = false;
    const auto launch = [&](const Region& piece) -> Result<void> {
        TB_TRY(beforeLaunch(secondsFor(cost, piece), progress));
        if (source.array != nullptr && std::exchange(reached, under(piece)) != under(piece))
            call.source = TB_TRY(accessForReading(source, under(piece), m_sourceScratch));
        call.target = TB_TRY((secondIsTarget ? accessForReading : accessForWriting)(target, piece, m_targetScratch));
        if (second.array != nullptr)
            call.second = secondIsTarget ? call.target : TB_TRY(accessForReading(second, piece, m_secondScratch));
        const PackedLayout layout = packedLayout(target.array->format(), piece.size);
        for (call.plane = 0; call.plane < static_cast<int>(layout.planeCount); ++call.plane) {
            const PlaneLayout& plane = layout.planes[call.plane];
            call.first = forKernels({0, piece.y / plane.element.height, piece.z});
            call.elements = forKernels({plane.columns, plane.rows, piece.size.depth});
            TB_TRY(checkLaunch(launchKernel(kernel, call)));
            hasWritten = true;
        }
        return finishWriting(target, piece, call.target);
    };
    for (const Region& piece : pieces) {

        const Result<void> launched = launch(piece);
        if (!launched && !hasWritten && launched.error().kind == ErrorKind::OutOfMemory) {
            // The driver gave up the old stacks for the larger ones, and no kernel runs without any.
            resetStacks();
            return false;
        }
        TB_TRY(launched);
    }
    return true;
}

Result<size_t> CudaDevice::runAll(const texel::Kernel& kernel, std::span<const Operands> steps,
                                  const Progress& progress)
{
    m_context->enter();
    unsigned long long onGpu = 0;
    size_t onHost = 0;
    const auto run = [&]() -> Result<void> {
        std::byte* counter = TB_TRY(m_clampCounter.reserve(sizeof onGpu));
        if (!std::exchange(m_isCounterZero, false))
            TB_TRY(TB_CU(cuMemsetD32, addressOf(counter), 0, sizeof onGpu / 4));
        for (const Operands& step : steps) {
            if (TB_TRY(launchInPieces(kernel, step, {.clamped = reinterpret_cast<unsigned long long*>(counter)},
                                      progress)))
                continue;
            TB_TRY(TB_CU(cuStreamSynchronize, nullptr));
            onHost += TB_TRY(cpu::runOnHost(*this, kernel, step.source, step.second, step.target, progress));
        }
        TB_TRY(TB_CU(cuMemcpyDtoH, &onGpu, addressOf(counter), sizeof onGpu));
        m_isCounterZero = onGpu == 0;
        return {};
    };
    TB_TRY(finishLaunches(run()));
    return onGpu + onHost;
}

Result<size_t> CudaDevice::doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                                 const ArrayRegion& target, const Progress& progress)
{
    return runAll(kernel, std::array{Operands{source, second, target}}, progress);
}

Result<size_t> CudaDevice::doRunChain(const texel::Kernel& kernel, std::span<const ArrayRegion> chain,
                                      const Progress& progress)
{
    std::vector<Operands> steps;
    for (size_t index = 1; index < chain.size(); ++index)
        steps.push_back({chain[index - 1], {}, chain[index]});
    return runAll(kernel, steps, progress);
}

Result<void> CudaDevice::gather(const texel::Gather& gather, Array& tensor, Array& target)
{
    return gatherFrom(gather, reinterpret_cast<const std::byte*>(asCudaArray(tensor).memoryAt({}).corner), target);
}

Result<void> CudaDevice::gather(const texel::Gather& gather, const GpuBytes& tensor, bool isPacked, Array& target)
{
    if (!isPacked)
        return gatherFrom(gather, tensor.address(), target);
    m_context->enter();
    TB_TRY(asCudaArray(target).copyWithDevice(wholeLevel(target.descriptor()), Direction::Upload,
                                              const_cast<std::byte*>(tensor.address() + gather.starts[0])));
    return TB_CU(cuStreamSynchronize, nullptr);
}

Result<void> CudaDevice::gatherFrom(const texel::Gather& gather, const std::byte* bytes, Array& target)
{
    m_context->enter();
    const auto launchAll = [&]() -> Result<void> {
        const size_t most = scratchPieceBytes(arrayBytes(target.descriptor()));
        for (const Slab& slab : splitIntoSlabs(target.format(), wholeLevel(target.descriptor()), most)) {
            const Region& rows = slab.region;
            std::byte* packed = TB_TRY(m_targetScratch.reserve(slab.bytes));
            TB_TRY(checkLaunch(
                launchGather(gather, bytes, forKernels({0, rows.y, rows.z}), forKernels(rows.size), packed)));
            TB_TRY(asCudaArray(target).copyWithDevice(rows, Direction::Upload, packed));
        }
        return TB_CU(cuStreamSynchronize, nullptr);
    };
    return finishLaunches(launchAll());
}

Result<texel::RawStatistics> CudaDevice::doGatherStatistics(const ArrayRegion& source,
                                                            const texel::StatisticsPass& pass)
{
    m_context->enter();
    const size_t most = scratchPieceBytes(scratchBytes(source, allOf(source)));
    const auto fits = [&](const Region& piece) {
        return secondsFor(kCostOfStatistics, piece) <= workPerLaunch(limits()) && scratchBytes(source, piece) <= most;
    };
    texel::RawStatistics statistics;
    const auto gather = [&]() -> Result<void> {
        auto* results = reinterpret_cast<StatisticsResults*>(TB_TRY(m_results.reserve(sizeof(StatisticsResults))));
        bool isFirst = true;
        for (const Region& piece : cutIntoPieces(allOf(source), fits)) {
            const ArrayRegion part = partOf(source, piece);
            const DeviceRegion input = TB_TRY(accessForReading(part, allOf(part), m_sourceScratch));
            TB_TRY(checkLaunch(launchStatistics(input, pass, std::exchange(isFirst, false), results)));
        }
        if (pass.isCounting())
            return TB_CU(cuMemcpyDtoH, statistics.counts, addressOf(results->counts), sizeof statistics.counts);
        return TB_CU(cuMemcpyDtoH, statistics.sums, addressOf(results->sums), sizeof statistics.sums);
    };
    const Result<void> gathered = finishLaunches(gather());
    if (!gathered && gathered.error().kind == ErrorKind::OutOfMemory)
        return cpu::gatherOnHost(*this, source, pass);
    TB_TRY(gathered);
    return statistics;
}

Result<texel::ErrorSums> CudaDevice::doGatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                                    const texel::ErrorPass& pass)
{
    m_context->enter();
    texel::ErrorSums sums;
    const auto gather = [&]() -> Result<void> {
        const int blocks = comparingBlocks(forKernels(values.region.size));
        auto* ofBlocks = reinterpret_cast<texel::ErrorSums*>(TB_TRY(m_results.reserve(blocks * sizeof sums)));
        const DeviceRegion a = TB_TRY(accessForReading(values, allOf(values), m_sourceScratch));
        const DeviceRegion b = TB_TRY(accessForReading(reference, allOf(reference), m_secondScratch));
        TB_TRY(checkLaunch(launchErrors(a, b, pass, blocks, ofBlocks)));
        sums = TB_TRY(totalOfBlocks(ofBlocks, blocks));
        return {};
    };
    const Result<void> gathered = finishLaunches(gather());
    if (!gathered && gathered.error().kind == ErrorKind::OutOfMemory)
        return cpu::gatherOnHost(*this, values, reference, pass);
    TB_TRY(gathered);
    return sums;
}

Result<texel::SsimSums> CudaDevice::doGatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                                 const texel::SsimPass& pass, const ArrayRegion& map)
{
    m_context->enter();
    texel::SsimSums sums;
    const auto gather = [&]() -> Result<void> {
        const int blocks = comparingBlocks({pass.width, pass.height, static_cast<int>(first.region.size.depth)});
        auto* ofBlocks = reinterpret_cast<texel::SsimSums*>(TB_TRY(m_results.reserve(blocks * sizeof sums)));
        const DeviceRegion a = TB_TRY(accessForReading(first, allOf(first), m_sourceScratch));
        const DeviceRegion b = TB_TRY(accessForReading(second, allOf(second), m_secondScratch));
        DeviceRegion target;
        if (map.array != nullptr)
            target = TB_TRY(accessForWriting(map, allOf(map), m_targetScratch));
        TB_TRY(checkLaunch(launchSsim(a, b, pass, target, blocks, ofBlocks)));
        if (map.array != nullptr)
            TB_TRY(finishWriting(map, allOf(map), target));
        sums = TB_TRY(totalOfBlocks(ofBlocks, blocks));
        return {};
    };
    const Result<void> gathered = finishLaunches(gather());
    if (!gathered && gathered.error().kind == ErrorKind::OutOfMemory)
        return cpu::gatherOnHost(*this, first, second, pass, map);
    TB_TRY(gathered);
    return sums;
}

} // namespace tb::cuda
