#include "engine/jobs/MeasureJobs.h"

#include "engine/JobContext.h"
#include "export/Export.h"

namespace tb {

Result<Statistics> MeasureStatistics::run(JobContext& context) const
{
    return computeStatistics(context.texture(), region, true, context.device, context.progress);
}

Result<ValueSpan> MeasureSpan::run(JobContext& context) const
{
    return measureSpan(context.texture(), region, context.device, context.progress);
}

Result<SeamReport> CheckSeams::run(JobContext& context) const
{
    return checkEveryCube(context.texture(), level, preferredCube, context.device, context.progress);
}

Result<Comparison> CompareArrays::run(JobContext& context) const
{
    return compareArrays(context.texture(), context.arrays[1], context.device, context.progress, false, listing);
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
