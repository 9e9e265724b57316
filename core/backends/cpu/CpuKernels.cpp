#include "cpu/KernelRow.h"

#include "base/Checked.h"
#include "base/Parallel.h"

namespace tb::cpu {

size_t runKernel(const texel::Kernel& kernel, const Operands& operands, Format format, Extent size,
                 const Progress& progress)
{
    constexpr size_t kTexelsPerTask = 8192;
    const PackedLayout layout = packedLayout(format, size);
    std::atomic<size_t> clamped = 0;
    for (size_t index = 0; index < layout.planeCount; ++index) {
        const PlaneLayout& plane = layout.planes[index];
        const size_t runsPerRow = divideRoundingUp(plane.columns, kLongestRun);
        const size_t runsPerTask = divideRoundingUp(kTexelsPerTask * runsPerRow, size.width * plane.element.height);
        parallelFor(runsPerRow * plane.rows * size.depth, runsPerTask, [&](size_t begin, size_t end) {
            for (size_t run = begin; run < end && !progress.isCancelled(); ++run) {
                const size_t row = run / runsPerRow;
                const texel::OutputElement output{
                    static_cast<int>(index), static_cast<int>(run % runsPerRow * kLongestRun),
                    static_cast<int>(row % plane.rows), static_cast<int>(row / plane.rows), forKernels(size)};
                const int last = std::min(output.x + kLongestRun, static_cast<int>(plane.columns));
                const auto runOne = [&](const auto& each) { return runRow(each, operands, output, last); };
                if (const std::uint32_t count = std::visit(runOne, kernel.alternatives()))
                    clamped += count;
            }
        });
    }
    return clamped;
}

texel::RawStatistics gatherStatistics(const Source& source, const texel::StatisticsPass& pass)
{
    // A fixed number of parts, added up in order, gives the same mean on every run and machine.
    const size_t rows = checkedProduct(source.size.y, source.size.z);
    const size_t rowsPerPart = std::max(divideRoundingUp(rows, 64), divideRoundingUp(16384, source.size.x));
    std::vector<texel::RawStatistics> parts(divideRoundingUp(rows, rowsPerPart));
    parallelFor(rows, rowsPerPart, [&, source, pass](size_t begin, size_t end) {
        texel::RawStatistics& part = parts[begin / rowsPerPart];
        for (int row = static_cast<int>(begin); row < static_cast<int>(end); ++row) {
            for (texel::Int3 at{0, row % source.size.y, row / source.size.y}; at.x < source.size.x; ++at.x) {
                const texel::Bits bits = source.storage.load(0, at.x, at.y, at.z);
                if (pass.isCounting())
                    pass.count(source.format, bits, [&](int c, int bin) { ++part.counts[c][bin]; });
                else
                    pass.total(source.format, bits, part.sums);
            }
        }
    });
    for (size_t index = 1; index < parts.size(); ++index)
        parts.front().merge(parts[index]);
    return parts.front();
}

} // namespace tb::cpu
