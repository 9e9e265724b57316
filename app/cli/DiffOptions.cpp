#include "app/cli/DiffOptions.h"

#include "app/cli/ArrayOptions.h"
#include "io/Registry.h"

namespace tb::cli {

Result<std::optional<Region>> DiffOptions::regionOf(const Descriptor& first) const
{
    if (!part.level && !part.layer && !part.face && !rectangle)
        return std::nullopt;
    const Region images = TB_TRY(pickImages(first, part)).region;
    if (!rectangle)
        return images;
    return attempting("use --rect", withRectangle(first, images, *rectangle));
}

bool DiffOptions::allows(const Comparison& comparison) const
{
    const bool isWithin = (maxAbs || minPsnr) && comparison.maxAbs <= maxAbs.value_or(INFINITY) &&
                          comparison.psnr() >= minPsnr.value_or(-INFINITY);
    return comparison.mismatches.empty() && (comparison.maxAbs == 0 || isWithin);
}

std::pair<bool, double> DiffOptions::rankOf(const Comparison& comparison) const
{
    return {!allows(comparison), comparison.maxAbs};
}

bool DiffOptions::overlooks(const UncomparedValues& omission, const Comparison& comparison) const
{
    constexpr double kFloatPsnr = 130;
    const bool isCoarse = maxAbs.value_or(INFINITY) >= comparison.peak * 0x1p-23 && minPsnr.value_or(0) <= kFloatPsnr;
    using enum Omission::Kind;
    return (maxAbs || minPsnr) &&
           (omission.kind == Layers || omission.kind == DeepData || (omission.kind == Precision && isCoarse));
}

Options diffOptions()
{
    return partOptions() +
           Options{{"--rect", "X,Y,W,H", "This rectangle of each image only"},
                   {"--max-abs", "X", "Pass if no value differs by more"},
                   {"--min-psnr", "DB", "Pass if the PSNR is at least this"},
                   {"--peak", "X|range",
                    "For PSNR and SSIM; range is that of A. By default an integer type's maximum, or at least 1"}};
}

Result<DiffOptions> readDiffOptions(const Arguments& arguments)
{
    DiffOptions options;
    TB_TRY(readPartOptions(arguments, options.part));
    if (arguments.has("--rect"))
        options.rectangle = arguments.text("--rect");
    TB_TRY(arguments.read("--max-abs", options.maxAbs, parseFinite));
    TB_TRY(arguments.read("--min-psnr", options.minPsnr, parseFinite));
    options.request.peakIsRange = toLower(arguments.text("--peak")) == "range";
    if (!options.request.peakIsRange)
        TB_TRY(arguments.read("--peak", options.request.peak, parseFinite));
    if (options.request.peak.value_or(1) <= 0)
        return fail(ErrorKind::BadArgument, "--peak must be more than 0.");
    if (options.maxAbs.value_or(0) < 0)
        return fail(ErrorKind::BadArgument, "--max-abs cannot be negative.");
    return options;
}

ImportRequest requestForSide(ImportRequest both, size_t side)
{
    if (both.reading.raw && !kindOfFile(both.inputs[side]).empty() && kindOfFile(both.inputs[1 - side]).empty())
        both.reading.raw.reset();
    both.inputs = {both.inputs[side]};
    return both;
}

} // namespace tb::cli
