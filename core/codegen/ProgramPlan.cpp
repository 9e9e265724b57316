#include "codegen/ProgramPlan.h"

#include "model/DescriptorText.h"
#include "model/Layout.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "sampler/TextureUnit.h"
#include "texel/Packing.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tb {
namespace {

void choosePattern(Format viewed, ProgramPlan& plan)
{
    plan.scalar = viewed.isPlain() ? viewed.asIntegers().encoding() : Encoding::U8;
    if (plan.scalar == Encoding::Unorm1010102) {
        plan.scalar = Encoding::U32;
        plan.patternScale = 17000003;
    } else if (texel::isFloat(plan.scalar))
        plan.patternScale = 1.0 / 16;
    else if (plan.scalar == Encoding::U16 || plan.scalar == Encoding::I16)
        plan.patternScale = 257;
    plan.patternBias = texel::isSignedInteger(plan.scalar) ? -125 : 0;
}

/// The pattern without an array, so that a program for any size is written at once.
ElementReader patternReader(const ProgramPlan& plan)
{
    const Descriptor stored = sampledResource(plan.descriptor, plan.sampling.sampler);
    return [&plan, stored](const StoredPlace& place) {
        const PlaneLayout layout = packedLayout(stored.format, stored.levelExtent(place.level)).planes[0];
        const size_t scalarBytes = Format(plan.scalar, 1).plane(0).bytes;
        const size_t count = layout.element.bytes / scalarBytes;
        const size_t first =
            ((place.element.z * layout.rows + place.element.y) * layout.columns + place.element.x) * count;
        std::array<std::byte, sizeof(texel::Bits)> bytes{};
        for (size_t i = 0; i < count; ++i) {
            const size_t n = ((first + i) * 73 + (place.level + plan.sampling.sampler.plane) * 31 + 19) % 251;
            const double value = (static_cast<double>(n) + plan.patternBias) * plan.patternScale;
            auto word = static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
            if (texel::isFloat(plan.scalar))
                word = plan.scalar == Encoding::F16 ? texel::floatToHalf(static_cast<float>(value))
                                                    : texel::bitCast<std::uint32_t>(static_cast<float>(value));
            std::memcpy(&bytes[i * scalarBytes], &word, scalarBytes);
        }
        return texel::bitCast<texel::Bits>(bytes);
    };
}

/// The user's point, and enough others that a wrong pitch or a missing face, layer or level shows.
std::vector<FetchPoint> pointsToCheck(const ProgramPlan& plan, const FetchPoint& chosen)
{
    const Descriptor viewed = viewedResource(plan.descriptor, plan.sampling.sampler);
    const size_t last = viewed.shape() == Shape::ThreeD ? 0 : viewed.levelExtent(0).depth - 1;
    std::vector points{chosen};
    const auto add = [&](texel::Float3 place, size_t image, float lod) {
        FetchPoint point = chosen;
        point.lod = lod;
        points.push_back(pointWithin(plan.descriptor, plan.sampling, place, image, point));
    };
    add({0.09375F, 0.15625F, 0.21875F}, 0, chosen.lod);
    for (size_t image = last - (isCube(viewed.shape()) ? kFaces - 1 : 0); image <= last; ++image)
        add({0.90625F, 0.84375F, 0.78125F}, image, chosen.lod);
    for (size_t level = 1; level < viewed.levelCount() && plan.sampling.method.call == FetchCall::Lod; ++level)
        add({0.65625F, 0.71875F, 0.59375F}, last, static_cast<float>(level));
    return points;
}

/// Breaks text into comment lines.
std::string commented(std::string_view marker, std::string_view text)
{
    std::string lines;
    std::string line(marker);
    for (const std::string& word : split(text, " ")) {
        if (line.size() + word.size() >= 100)
            lines += std::exchange(line, marker) + "\n";
        line += " " + word;
    }
    return lines + line;
}

FetchArguments namedArguments(const ProgramPlan& plan, std::string_view prefix)
{
    const auto name = [&](std::string_view text) { return fmt::format("{}{}", prefix, text); };
    const Shape shape = plan.descriptor.shape();
    return {plan.readsSurface() ? "surf" : "tex",
            {name("x"), name("y"), name(plan.readsSurface() && isCube(shape) ? "face" : "z")},
            name(shape == Shape::Linear ? "index" : layerNoun(shape)),
            name("lod"),
            {name("dxdx"), name("dydx"), name("dzdx")},
            {name("dxdy"), name("dydy"), name("dzdy")}};
}

/// Those that the call takes.
std::vector<std::string> usedArguments(const ProgramPlan& plan, const FetchArguments& all)
{
    const Shape shape = plan.descriptor.shape();
    const auto axes = static_cast<int>(shape == Shape::Linear ? 0 : coordinateCount(shape));
    std::vector<std::string> used(all.at.begin(), all.at.begin() + axes);
    if (shape == Shape::Linear || isLayered(shape))
        used.push_back(all.index);
    if (plan.sampling.method.call == FetchCall::Lod)
        used.push_back(all.lod);
    for (const auto* gradient : {&all.dx, &all.dy}) {
        if (plan.sampling.method.call == FetchCall::Grad)
            used.insert(used.end(), gradient->begin(), gradient->begin() + axes);
    }
    return used;
}

} // namespace

ProgramPlan planProgram(const Descriptor& descriptor, const Sampling& sampling, const FetchPoint& point)
{
    ProgramPlan plan{.descriptor = descriptor,
                     .sampling = {samplerInUse(sampling), sampling.method},
                     .result = fetchTypeFormat(descriptor, sampling)};
    plan.descriptor.mipLevels = std::min(descriptor.mipLevels, descriptor.fullMipCount());
    choosePattern(viewedResource(plan.descriptor, plan.sampling.sampler).format, plan);
    const TextureUnit unit(plan.descriptor, plan.sampling);
    const ElementReader read = patternReader(plan);
    const Encoding words = plan.readsSurface() ? plan.result.encoding() : wordEncoding(descriptor, sampling);
    for (const FetchPoint& each : pointsToCheck(plan, point))
        plan.checks.push_back({each, texel::unpack<double>(words, unit.fetch(each, read))});

    // GPU generations round differently, above all in BC1 to BC5 and in the LOD of gradients.
    const Format viewed = viewedResource(plan.descriptor, plan.sampling.sampler).format;
    double range = texel::isFloat(plan.scalar) ? 16 : 1;
    for (const ProgramPlan::Check& check : plan.checks) {
        for (const double value : check.expected.v)
            range = std::max(range, std::abs(value));
    }
    if (!whyApproximate(descriptor, sampling).empty())
        plan.tolerance = range * (sampling.sampler.maxAnisotropy > 1 ? 0.25 : 0.02);
    else if (words == Encoding::F32 && !plan.readsSurface())
        plan.tolerance = range * (viewed.isPlain() ? 0.004 : 0.03);
    return plan;
}

size_t ProgramPlan::surfaceLevel() const
{
    return std::clamp(texel::surfaceIndex(checks.front().point.lod), 0, static_cast<int>(descriptor.levelCount()) - 1);
}

std::string ProgramPlan::heading(std::string_view marker) const
{
    std::string text = commented(marker, fmt::format("{}, read with {}. Written by Texelbench.", summary(descriptor),
                                                     fetchFunction(descriptor.shape(), sampling.method.call)));
    for (const Problem& warning : samplingWarnings(descriptor, sampling))
        text += "\n" + commented(marker, "Beware: " + warning.message);
    if (const std::string why = whyApproximate(descriptor, sampling); !why.empty())
        text += "\n" +
                commented(marker,
                          "The expected values come from a model of the texture unit, and the check is loose. " + why);
    return text;
}

std::string ProgramPlan::patternExpression() const
{
    if (patternScale < 1)
        return fmt::format("n / {}.0", 1 / patternScale);
    const std::string biased = patternBias != 0 ? fmt::format("n - {}", -patternBias) : "n";
    return patternScale == 1 ? biased
                             : fmt::format("{} * {:.0f}", patternBias != 0 ? "(" + biased + ")" : biased, patternScale);
}

std::vector<std::string> ProgramPlan::argumentNames() const
{
    return usedArguments(*this, namedArguments(*this, ""));
}

std::vector<std::string> ProgramPlan::argumentLiterals(const FetchPoint& point) const
{
    const auto literal = [&](float value) {
        return readsSurface() ? std::to_string(texel::surfaceIndex(value)) : floatLiteral(value);
    };
    const auto literals = [&](texel::Float3 v) { return std::array{literal(v.x), literal(v.y), literal(v.z)}; };
    return usedArguments(*this, {{},
                                 literals(point.at),
                                 std::to_string(point.index),
                                 literal(point.lod),
                                 literals(point.dx),
                                 literals(point.dy)});
}

std::string ProgramPlan::expectedLiterals(const Check& check) const
{
    std::vector<std::string> numbers(result.channels());
    for (int c = 0; c < result.channels(); ++c)
        numbers[c] = fmt::format("{:.{}g}", check.expected[c], tolerance > 0 ? 6 : 17);
    return join(numbers, ", ");
}

std::string ProgramPlan::call(std::string_view prefix) const
{
    return fetchExpression(descriptor, sampling, namedArguments(*this, prefix));
}

std::string fillTemplate(std::string_view text, const std::map<std::string, std::string>& values)
{
    std::string filled;
    for (size_t start = text.find('@'); start != std::string_view::npos; start = text.find('@')) {
        const size_t end = text.find('@', start + 1);
        filled += text.substr(0, start);
        std::string_view value = values.at(std::string(text.substr(start + 1, end - start - 1)));
        text.remove_prefix(end + 1);
        const bool isWholeLine = (filled.empty() || filled.back() == '\n') && text.starts_with('\n');
        if (isWholeLine && (value.empty() || value.ends_with('\n')))
            text.remove_prefix(1);
        filled += value;
    }
    return filled + std::string(text);
}

} // namespace tb
