#include "engine/jobs/MeasureJobs.h"

#include "engine/JobContext.h"
#include "export/Export.h"
#include "measure/TensorComparison.h"
#include "measure/TensorMeasures.h"
#include "pixels/ArrayPart.h"
#include "view/AutoRange.h"

namespace tb {
namespace {

bool hasMoreThanItsArray(const Texture& texture)
{
    return texture.tensor && !texture.tensor->info().isSameAsArray();
}

/// The arrays have a fourth channel that no figure may count, and their values mean the same.
bool arePadded(const Texture& first, const Texture& second)
{
    return first.tensor->info().channels() == 3 && first.tags.transfer == second.tags.transfer;
}

/// Empty where the arrays have just the tensors' values, or the tensors do not go together.
std::optional<TensorPair> tensorsToCompare(const Texture& first, const Texture& second)
{
    if (!first.tensor || !second.tensor ||
        (!hasMoreThanItsArray(first) && !hasMoreThanItsArray(second) && !arePadded(first, second)) ||
        !areComparable(first.tensor->tensor.info(), second.tensor->tensor.info()))
        return std::nullopt;
    return TensorPair(*first.tensor, second.tensor->tensor);
}

/// True where the arrays can tell which layers of their tensors differ.
bool showAllInSeveralImages(const Texture& first, const Texture& second)
{
    return !hasMoreThanItsArray(first) && !hasMoreThanItsArray(second) && first.descriptor().depth > 1 &&
           checkComparable(first.descriptor(), second.descriptor());
}

Comparison withRestOfTensors(Comparison ofArrays, const Texture& first, const Texture& second)
{
    const bool isOfFirst = hasMoreThanItsArray(first);
    if (isOfFirst || hasMoreThanItsArray(second))
        ofArrays.uncompared.push_back(
            {isOfFirst, Omission::Kind::Pages,
             fmt::format("{} has more in its tensor than its array shows", isOfFirst ? "A" : "B")});
    return ofArrays;
}

} // namespace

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
    if (const std::optional<TensorPair> tensors = tensorsToCompare(first, second)) {
        Comparison comparison = TB_TRY(tensors->compare({}, context.progress));
        comparison.isOfTensors = true;
        comparison.similarity.reset();
        if (comparison.worst && showAllInSeveralImages(first, second))
            comparison.differingImages =
                TB_TRY(compareArrays(first, second, context.device, context.progress, ComparisonBasis::Stored, listing))
                    .differingImages;
        return comparison;
    }
    return withRestOfTensors(
        TB_TRY(compareArrays(first, second, context.device, context.progress, ComparisonBasis::Meaning, listing)),
        first, second);
}

Result<Comparison> MeasureComparison::run(JobContext& context) const
{
    const Texture& first = context.texture();
    const Texture& second = context.arrays[1];
    if (const std::optional<TensorPair> tensors = tensorsToCompare(first, second)) {
        const TensorPair part = region ? TB_TRY(tensors->within(*region, false)) : *tensors;
        Comparison comparison = TB_TRY(part.compare({}, context.progress));
        TB_TRY(part.addSsim(comparison, context.device, context.progress));
        comparison.isOfTensors = true;
        return comparison;
    }
    const ComparisonRequest request{.region = region, .listing = ImageListing{absentImages}};
    return withRestOfTensors(TB_TRY(measureComparison(first, second, request, context.device, context.progress)), first,
                             second);
}

Result<Statistics> MeasureErrors::run(JobContext& context) const
{
    const Texture distances = TB_TRY(differenceArray(context.texture(), context.arrays[1], context.device,
                                                     context.progress, errors.basis, errors.measure, channels));
    return computeStatistics(distances, region, true, context.device, context.progress);
}

Result<Snapshot> MapErrors::run(JobContext& context) const
{
    const Texture made =
        TB_TRY(map.make(context.texture(), context.arrays[1], basis, context.device, context.progress));
    return takeSnapshot(made, context.store, context.device, context.progress);
}

Result<std::optional<ValueRange>> FindErrorRange::run(JobContext& context) const
{
    return findErrorRange(context.texture(), context.arrays[1], errors, view, context.device, context.progress);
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
