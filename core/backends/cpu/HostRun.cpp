#include "cpu/HostRun.h"

#include "cpu/CpuComparing.h"
#include "cpu/CpuKernels.h"

namespace tb::cpu {
namespace {

struct HostRegion {
    HostBuffer bytes;
    Source source{};
};

Result<HostRegion> onHost(Device& device, const ArrayRegion& part, bool withContents)
{
    HostRegion made;
    if (part.array == nullptr)
        return made;
    const Format format = part.array->format();
    made.bytes = TB_TRY(HostBuffer::allocate(packedBytes(format, part.region.size)));
    made.source = {packedStorage(format, part.region.size, made.bytes.data()), format.forKernels(),
                   forKernels(part.region.size)};
    if (withContents)
        TB_TRY(device.readBack(part, made.bytes.bytes(), {.logged = false}));
    return made;
}

} // namespace

Result<size_t> runOnHost(Device& device, const texel::Kernel& kernel, const ArrayRegion& source,
                         const ArrayRegion& second, const ArrayRegion& target, const Progress& progress)
{
    // A second source that is the target shares its memory, so that it sees the planes written so far.
    const bool secondIsTarget = second.array == target.array && second.region == target.region;
    const HostRegion first = TB_TRY(onHost(device, source, true));
    const HostRegion other = TB_TRY(onHost(device, secondIsTarget ? ArrayRegion{} : second, true));
    const HostRegion written = TB_TRY(onHost(device, target, secondIsTarget));
    const size_t clamped =
        runKernel(kernel, {first.source, (secondIsTarget ? written : other).source, written.source.storage},
                  target.array->format(), target.region.size, progress);
    TB_TRY(progress.check());
    TB_TRY(device.upload(target, written.bytes.bytes(), {.logged = false}));
    return clamped;
}

Result<texel::RawStatistics> gatherOnHost(Device& device, const ArrayRegion& source, const texel::StatisticsPass& pass)
{
    return gatherStatistics(TB_TRY(onHost(device, source, true)).source, pass);
}

Result<texel::ErrorSums> gatherOnHost(Device& device, const ArrayRegion& values, const ArrayRegion& reference,
                                      const texel::ErrorPass& pass)
{
    const HostRegion a = TB_TRY(onHost(device, values, true));
    const HostRegion b = TB_TRY(onHost(device, reference, true));
    return gatherErrors(a.source, b.source, pass);
}

Result<texel::SsimSums> gatherOnHost(Device& device, const ArrayRegion& first, const ArrayRegion& second,
                                     const texel::SsimPass& pass, const ArrayRegion& map)
{
    const HostRegion a = TB_TRY(onHost(device, first, true));
    const HostRegion b = TB_TRY(onHost(device, second, true));
    const HostRegion written = TB_TRY(onHost(device, map, false));
    const texel::SsimSums sums = gatherSsim(a.source, b.source, pass, written.source.storage.planes[0]);
    if (map.array != nullptr)
        TB_TRY(device.upload(map, written.bytes.bytes(), {.logged = false}));
    return sums;
}

} // namespace tb::cpu
