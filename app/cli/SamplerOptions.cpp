#include "app/cli/SamplerOptions.h"

#include "app/cli/ArrayOptions.h"
#include "app/cli/ArrayReport.h"
#include "base/NumberText.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"

#include <algorithm>
#include <cmath>

namespace tb::cli {
namespace {

/// Axes that get no mode are clamped, unless one mode is given for all.
Result<std::array<AddressMode, 3>> parseAddressModes(std::string_view text)
{
    const std::vector<std::string> words = split(text, ",");
    std::array<AddressMode, 3> modes = Sampler().address;
    if (words.size() > modes.size())
        return fail(ErrorKind::BadArgument, "There are 3 axes; you gave {} modes.", words.size());
    for (size_t axis = 0; axis < (words.size() == 1 ? modes.size() : words.size()); ++axis)
        modes[axis] = TB_TRY(parseEnum<AddressMode>(words[std::min(axis, words.size() - 1)], kAddressModeNames));
    return modes;
}

Result<float> parseLod(std::string_view text)
{
    return parseFinite(text).map([](double lod) { return static_cast<float>(std::clamp(lod, -1e6, 1e6)); });
}

Result<int> parseSmallCount(std::string_view text)
{
    return parseCount(text).map([](size_t count) { return static_cast<int>(std::min<size_t>(count, 1'000'000)); });
}

Result<void> readViewRange(const Arguments& arguments, const std::string& name, size_t& first, size_t& last)
{
    if (!arguments.has(name))
        return {};
    const std::vector<std::string> ends = TB_TRY(attempting("use " + name, splitNumbers(arguments.text(name), 2)));
    const auto read = [&](const std::string& end) { return attempting("use " + name, parseCount(end)); };
    if (ends.empty() || ends.size() > 2)
        return fail(ErrorKind::BadArgument, "{} takes FIRST,LAST.", name);
    first = TB_TRY(read(ends.front()));
    last = TB_TRY(read(ends.back()));
    return {};
}

Result<void> readSampler(const Arguments& arguments, const Descriptor& descriptor, Sampler& sampler)
{
    const auto parseFilter = [](std::string_view text) { return parseEnum<Filter>(text, kFilterNames); };
    TB_TRY(arguments.read("--filter", sampler.filter, parseFilter));
    TB_TRY(arguments.read("--address", sampler.address, parseAddressModes));
    TB_TRY(arguments.read("--border-color", sampler.borderColor, parseBorderColor));
    TB_TRY(arguments.read("--read", sampler.readAsInteger,
                          [](auto text) { return parseEnum<bool>(text, std::array{"normalized", "element"}); }));
    sampler.normalizedCoordinates = arguments.has("--normalized-coords");
    sampler.seamless = arguments.has("--seamless");
    sampler.srgb = sampler.srgb || arguments.has("--decode-srgb");
    sampler.trilinearOptimization = !arguments.has("--no-trilinear-optimization");
    sampler.mipFilter = descriptor.levelCount() > 1 ? sampler.filter : Filter::Point;
    TB_TRY(arguments.read("--mip-filter", sampler.mipFilter, parseFilter));
    TB_TRY(arguments.read("--mip-bias", sampler.mipBias, parseLod));
    TB_TRY(arguments.read("--min-lod", sampler.minLod, parseLod));
    TB_TRY(arguments.read("--max-lod", sampler.maxLod, parseLod));
    TB_TRY(arguments.read("--anisotropy", sampler.maxAnisotropy, parseSmallCount));
    TB_TRY(arguments.read("--texture-plane", sampler.plane, parseCount));
    if (!arguments.has("--view-format") && !arguments.has("--view-levels") && !arguments.has("--view-layers"))
        return {};
    ResourceView view = wholeView(descriptor);
    TB_TRY(arguments.read("--view-format", view.format, [](auto text) { return parseFormat(text); }));
    TB_TRY(readViewRange(arguments, "--view-levels", view.firstLevel, view.lastLevel));
    TB_TRY(readViewRange(arguments, "--view-layers", view.firstLayer, view.lastLayer));
    sampler.view = view;
    return {};
}

Result<void> readCall(const Arguments& arguments, Shape shape, FetchMethod& method, FetchPoint& point)
{
    const bool hasGradients = arguments.has("--dx") || arguments.has("--dy");
    const std::array<std::pair<bool, FetchCall>, 4> asked{
        {{arguments.has("--lod") && !arguments.has("--surface"), FetchCall::Lod},
         {hasGradients, FetchCall::Grad},
         {arguments.has("--gather"), FetchCall::Gather},
         {arguments.has("--surface"), FetchCall::Surface}}};
    for (const auto& [isAsked, call] : asked) {
        if (isAsked && std::exchange(method.call, call) != FetchCall::Plain)
            return fail(ErrorKind::BadArgument,
                        "One call takes a LOD or gradients, or gathers, or reads a surface: give one of them.");
    }
    TB_TRY(arguments.read("--lod", point.lod, parseLod));
    TB_TRY(arguments.read("--dx", point.dx, std::bind_front(parseGradient, shape)));
    TB_TRY(arguments.read("--dy", point.dy, std::bind_front(parseGradient, shape)));
    TB_TRY(arguments.read("--gather", method.component, parseSmallCount));
    return arguments.read("--surface", method.clampsSurface,
                          [](auto text) { return parseEnum<bool>(text, std::array{"zero", "clamp"}); });
}

Result<void> checkSurfaceOptions(const Arguments& arguments, const Descriptor& descriptor, float level)
{
    for (const Option& option : textureOptions()) {
        if (arguments.has(option.name))
            return fail(ErrorKind::BadArgument,
                        "A surface has no sampler or view, so {} would do nothing. Leave that out, or --surface.",
                        option.name);
    }
    if (level != std::floor(level) || level < 0 || level >= static_cast<float>(descriptor.levelCount()))
        return fail(ErrorKind::BadArgument,
                    "A surface is made of one level, and the array has {}, counted from 0; you gave --lod {}.",
                    counted(descriptor.levelCount(), "level"), level);
    return {};
}

} // namespace

Options textureOptions()
{
    return {{"--filter", "point|linear", "point by default"},
            {"--address", "MODE[,MODE,MODE]", "wrap, clamp (the default), mirror or border, for all axes or for each"},
            {"--normalized-coords", "", "Coordinates run from 0 to 1"},
            {"--seamless", "", "Filter across the edges of a cube's faces"},
            {"--border-color", "R[,G,B,A]", "0 by default; 0x... gives the bits that integer reads need"},
            {"--read", "normalized|element", "How 8- and 16-bit integers are returned; normalized by default"},
            {"--decode-srgb", "", "Decode 8-bit color to linear light before filtering"},
            {"--mip-filter", "point|linear", "Between levels; by default as --filter"},
            {"--mip-bias", "LEVELS", "Added to the LOD"},
            {"--min-lod", "LOD", "0 by default"},
            {"--max-lod", "LOD", "The last level by default"},
            {"--anisotropy", "N", "The largest ratio, up to 16"},
            {"--no-trilinear-optimization", "", "Blend levels evenly under anisotropy too"},
            {"--view-format", "FORMAT", "Fetch through a resource view of this format"},
            {"--view-levels", "FIRST,LAST", "The view's mip levels"},
            {"--view-layers", "FIRST,LAST", "The view's layers or cubes"},
            {"--texture-plane", "N", "The plane of a planar YUV array; 0 by default"}};
}

Options samplerOptions()
{
    return textureOptions() +
           Options{{"--lod", "LOD", "Fetch at this level of detail"},
                   {"--dx", "X[,Y,Z]", "Fetch with gradients: dPdx"},
                   {"--dy", "X[,Y,Z]", "and dPdy"},
                   {"--gather", "CHANNEL", "Gather this channel, from 0 to 3, of four texels"},
                   {"--surface", "zero|clamp", "Read a surface, with this boundary mode; --lod names its level"}};
}

bool hasSamplerOptions(const Arguments& arguments)
{
    return std::ranges::any_of(samplerOptions(), [&](const Option& option) { return arguments.has(option.name); });
}

Result<SamplingRequest> readSampling(const Arguments& arguments, const Descriptor& descriptor)
{
    SamplingRequest request{{defaultSampler(descriptor)}};
    TB_TRY(readSampler(arguments, descriptor, request.sampling.sampler));
    TB_TRY(readCall(arguments, descriptor.shape(), request.sampling.method, request.point));
    if (request.sampling.method.call == FetchCall::Surface)
        TB_TRY(checkSurfaceOptions(arguments, descriptor, request.point.lod));
    return request;
}

Result<SamplingRequest> readUsableSampling(const Arguments& arguments, const Descriptor& descriptor, Report& report)
{
    SamplingRequest request = TB_TRY(readSampling(arguments, descriptor));
    TB_TRY(attempting("make the texture", checkSampling(descriptor, request.sampling)));
    reportWarnings(report, samplingWarnings(descriptor, request.sampling));
    return request;
}

void reportWarnings(Report& report, const std::vector<Problem>& warnings)
{
    Json& list = report.json()["warnings"];
    if (list.isNull())
        list = Json::array();
    for (const Problem& warning : warnings) {
        list.push_back(problemJson(warning));
        printToStandardError(fmt::format("warning: {} {}\n", warning.message, warning.fix));
    }
}

} // namespace tb::cli
