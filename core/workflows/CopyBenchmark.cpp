#include "workflows/CopyBenchmark.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

/// Each word depends on its place, so a copy that lands in the wrong place is found.
std::uint32_t benchmarkWord(size_t index)
{
    return static_cast<std::uint32_t>(index + 1) * 0x9e3779b1U;
}

std::span<std::uint32_t> wordsOf(const HostBuffer& buffer)
{
    return {reinterpret_cast<std::uint32_t*>(buffer.data()), buffer.size() / sizeof(std::uint32_t)};
}

void fillBenchmarkPattern(const HostBuffer& buffer)
{
    parallelFor(wordsOf(buffer).size(), kMiB, [words = wordsOf(buffer)](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index)
            words[index] = benchmarkWord(index);
    });
}

bool holdsBenchmarkPattern(const HostBuffer& buffer)
{
    std::atomic<bool> intact = true;
    parallelFor(wordsOf(buffer).size(), kMiB, [&, words = wordsOf(buffer)](size_t begin, size_t end) {
        std::uint32_t wrongBits = 0;
        for (size_t index = begin; index < end; ++index)
            wrongBits |= words[index] ^ benchmarkWord(index);
        if (wrongBits != 0)
            intact = false;
    });
    return intact;
}

/// The median after one run that warms up.
Result<double> medianSeconds(size_t repeats, const Progress& progress,
                             const std::function<Result<TransferRecord>()>& copy)
{
    TB_TRY(copy());
    std::vector<double> seconds(repeats);
    for (double& each : seconds) {
        TB_TRY(progress.check());
        each = TB_TRY(copy()).seconds;
    }
    std::ranges::sort(seconds);
    return seconds[repeats / 2];
}

std::vector<Descriptor> benchmarkArrays(bool quick)
{
    const Format format(Encoding::U8, 4);
    std::vector<Descriptor> arrays;
    for (size_t side = 32; side <= (quick ? 4096 : 8192); side *= 2)
        arrays.push_back(Descriptor::of(Shape::TwoD, {side, side, 1}, 1, format));
    if (!quick)
        arrays.push_back(Descriptor::of(Shape::Cubemap, {4096, 4096, 1}, 1, format));
    return arrays;
}

} // namespace

Result<std::array<CopyMeasurement, 2>> measureCopies(Device& device, const Descriptor& descriptor, CopyPath path,
                                                     size_t repeats, Progress& progress)
{
    const ArrayPtr array = TB_TRY(device.create(descriptor));
    const ArrayRegion whole = wholeLevel(*array);
    const size_t bytes = packedBytes(descriptor.format, whole.region.size);
    const HostBuffer host =
        TB_TRY(path == CopyPath::Pinned ? device.allocatePinned(bytes) : HostBuffer::allocate(bytes));

    // The array starts as zeros and the host memory is cleared in between, so the pattern comes back only if both work.
    fillBenchmarkPattern(host);
    const double up =
        TB_TRY(medianSeconds(repeats, progress, [&] { return device.upload(whole, host.bytes(), {path, false}); }));
    std::memset(host.data(), 0, bytes);
    const double down =
        TB_TRY(medianSeconds(repeats, progress, [&] { return device.readBack(whole, host.bytes(), {path, false}); }));
    const bool verified = holdsBenchmarkPattern(host);
    return std::array{CopyMeasurement{path, Direction::Upload, descriptor.shape(), bytes, up, verified},
                      CopyMeasurement{path, Direction::ReadBack, descriptor.shape(), bytes, down, verified}};
}

Result<Notes> runCopyBenchmark(Device& device, bool quick, const std::function<void(const CopyMeasurement&)>& report,
                               Progress& progress)
{
    progress.beginStage("Timing copies");
    const std::vector<Descriptor> arrays = benchmarkArrays(quick);
    for (size_t index = 0; index < arrays.size(); ++index) {
        const size_t bytes = arrayBytes(arrays[index]);
        // Small copies are noisy and cheap, so they are repeated more.
        const size_t repeats = std::clamp<size_t>((quick ? 32 : 256) * kMiB / bytes, quick ? 3 : 9, 101) | 1U;
        for (const CopyPath path : device.copyPaths()) {
            TB_TRY(progress.advance(static_cast<double>(index), static_cast<double>(arrays.size())));
            const auto both = measureCopies(device, arrays[index], path, repeats, progress);
            if (!both && both.error().kind == ErrorKind::OutOfMemory && index > 0)
                return Notes{fmt::format("Sizes from {} up were left out. {}", formatBytes(bytes), both.error().cause)};
            for (const CopyMeasurement& measurement : TB_TRY(both))
                report(measurement);
        }
    }
    return Notes{};
}

std::string copyMeasurementsToCsv(const std::vector<CopyMeasurement>& measurements)
{
    std::string csv = "source,destination,shape,bytes,seconds,gb_per_s,verified\n";
    for (const CopyMeasurement& m : measurements) {
        csv += fmt::format("{},{},{},{},{:.9f},{:.4f},{}\n", m.source(), m.destination(), shapeName(m.shape), m.bytes,
                           m.seconds, gigabytesPerSecond(m.bytes, m.seconds), m.verified);
    }
    return csv;
}

} // namespace tb
