#include "engine/jobs/MeasureJobs.h"

#include "engine/JobContext.h"
#include "export/Export.h"
#include "measure/TensorMeasures.h"
#include "pixels/ArrayPart.h"

namespace tb {

Result<Statistics> MeasureStatistics::run(JobContext& context) const
{
    return measureExactly(context.texture(), region, context.device, context.progress);
}

Result<ValueSpan> MeasureSpan::run(JobContext& context) const
{
    return measureSpan(context.texture(), region, context.device, context.progress);
}

Result<SeamReport> CheckSeams::run(JobContext& context) const
{
    return checkEveryCube(context.texture(), level, preferredCube, context.device, context.progress);
}

Result<Harmonics> MeasureHarmonics::run(JobContext& context) const
{
    TB_TRY(pickImages(context.texture().descriptor(), {.layer = cube, .face = 0}));
    return projectOnHarmonics(context.texture(), 0, cube, context.device, context.progress);
}

Result<Comparison> CompareArrays::run(JobContext& context) const
{
    const Texture& first = context.texture();
    const Texture& second = context.arrays[1];
    const auto hasMore = [](const Texture& each) { return each.tensor && !each.tensor->info().isSameAsArray(); };
    if (!hasMore(first) && !hasMore(second))
        return compareArrays(first, second, context.device, context.progress, false, listing);
    if (first.tensor && second.tensor && areComparable(first.tensor->tensor.info(), second.tensor->tensor.info()))
        return compareTensors(*first.tensor, second.tensor->tensor, context.progress).map([](Comparison found) {
            found.isOfTensors = true;
            return found;
        });
    Comparison comparison = TB_TRY(compareArrays(first, second, context.device, context.progress, false, listing));
    comparison.uncompared.push_back(
        {hasMore(first), Omission::Kind::Pages,
         fmt::format("{} has more in its tensor than its array shows", hasMore(first) ? "A" : "B")});
    return comparison;
}

Result<Snapshot> TakeSnapshot::run(JobContext& context)
{
    return takeSnapshot(context.texture(), context.store, context.device, context.progress);
}

Result<DriverReport> InspectArray::run(JobContext& context)
{
    DriverReport report;
    report.object = TB_TRY(context.device.inspect(*context.texture().array));
    if (!report.object) {
        report.descriptor = TB_TRY(context.device.queryDescriptor(*context.texture().array));
        report.footprint = context.device.footprint(context.texture().descriptor());
    }
    return report;
}

} // namespace tb
