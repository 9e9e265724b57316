#include "engine/jobs/CompressionJobs.h"

#include "document/Change.h"
#include "edits/Redefine.h"
#include "engine/JobContext.h"
#include "measure/BlockSample.h"
#include "measure/Compare.h"
#include "pixels/PixelWork.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

Result<LoadedArray> convertedCopy(const Texture& texture, const CompressionChoice& choice, JobContext& context)
{
    // A redefinition writes to a new array, and leaves the old one alone.
    Redefinition redefinition{.format = choice.format, .flags = 0, .normalize = choice.normalize};
    if (isInLinearMemory(texture.descriptor().shape()))
        redefinition.shape = Shape::TwoD;
    Change change(texture, nullptr, context.device, context.progress);
    TB_TRY(redefinition.apply(change));
    return LoadedArray{change.texture(), change.notes()};
}

struct CompressionTrial {
    Texture original;
    Texture compressed;
    Comparison comparison;
    bool clamps = false;
};

Result<CompressionTrial> tryCompression(const Texture& texture, const CompressionChoice& choice, JobContext& context)
{
    // Only the texels count here, not what their files or their tensor hold beside them.
    Texture original{texture.array, texture.tags};
    original.tags.source = {};
    const auto [compressed, notes] = TB_TRY(convertedCopy(original, choice, context));
    // Integer data is compared by its codes, which says nothing once they have been scaled to another range.
    const Format own = original.array->format();
    if (choice.normalize && texel::isInteger(own.encoding()) && original.tags.content == Content::Data &&
        own.encoding() != choice.format.decoded().asIntegers().encoding())
        original = TB_TRY(convertedCopy(original, {{Encoding::F32, own.channels()}, true}, context)).texture;
    const Comparison comparison = TB_TRY(compareArrays(original, compressed, context.device, context.progress));
    // The count of clamped values is the only tally among the notes of a change of format.
    const bool clamps = std::ranges::any_of(notes, [](const Note& note) { return note.tally.has_value(); });
    return CompressionTrial{original, compressed, comparison, clamps};
}

} // namespace

Result<CompressionQuality> MeasureCompression::run(JobContext& context) const
{
    PixelWork work(context.device, context.progress);
    const std::vector<BlockStratum> strata = TB_TRY(sampleBlocks(context.texture(), work));
    if (strata.empty()) {
        const CompressionTrial whole = TB_TRY(tryCompression(context.texture(), choice, context));
        return CompressionQuality{whole.comparison.psnr(), whole.comparison.colorPsnr(), whole.clamps};
    }
    Comparison estimate;
    size_t sampledBytes = 0;
    bool clamps = false;
    for (const auto& [texels, weight] : strata) {
        const CompressionTrial trial = TB_TRY(tryCompression(texels, choice, context));
        const Comparison& part = trial.comparison;
        clamps = clamps || trial.clamps;
        estimate.rmse = std::hypot(estimate.rmse, part.rmse * std::sqrt(weight));
        estimate.colorRmse = std::hypot(estimate.colorRmse, part.colorRmse * std::sqrt(weight));
        estimate.peak = std::max(estimate.peak, part.peak);
        sampledBytes += arrayBytes(texels.descriptor());
    }
    return CompressionQuality{estimate.psnr(), estimate.colorPsnr(), clamps,
                              static_cast<double>(sampledBytes) /
                                  static_cast<double>(arrayBytes(context.texture().descriptor()))};
}

Result<CompressionErrors> MapCompressionErrors::run(JobContext& context) const
{
    PixelWork work(context.device, context.progress);
    const Texture texels = TB_TRY(thinnedImage(context.texture(), image, box, work));
    const CompressionTrial trial = TB_TRY(tryCompression(texels, choice, context));
    const Texture differences = TB_TRY(
        differenceArray(trial.original, trial.compressed, context.device, context.progress, trial.comparison.basis));
    const Extent size = texels.descriptor().size();
    const Extent whole = context.texture().descriptor().size();
    CompressionErrors map{size, std::vector<float>(size.width * size.height),
                          size.width < whole.width || size.height < whole.height};
    TB_TRY(context.device.readBack(wholeLevel(*differences.array), std::as_writable_bytes(std::span(map.errors)),
                                   {.logged = false}));
    // Codes are compared against their type's maximum. The peak of floats is their brightest value, not white.
    const bool hasFloats = texel::isFloat(trial.original.array->format().decoded().encoding());
    for (float& error : map.errors)
        error /= hasFloats ? 1 : static_cast<float>(trial.comparison.peak);
    return map;
}

} // namespace tb
