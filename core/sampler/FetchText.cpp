#include "sampler/FetchText.h"

#include "base/NumberText.h"
#include "base/Text.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <limits>

namespace tb {
namespace {

Result<double> parseFloatWord(std::string_view word)
{
    // As pasted from code.
    const bool hasSuffix = word.ends_with('f') && !toLower(word).ends_with("inf");
    const std::optional<double> number = parseReal(word.substr(0, word.size() - (hasSuffix ? 1 : 0)));
    if (!number || (std::isfinite(*number) && std::abs(*number) > std::numeric_limits<float>::max()))
        return fail(ErrorKind::BadArgument, "\"{}\" is not a number that a float holds.", word.substr(0, 40));
    return *number;
}

/// Exactly four, with zeros for those that are left out.
Result<std::vector<double>> parseUpTo(size_t most, const std::vector<std::string>& words, std::string_view legend)
{
    std::vector<double> numbers;
    numbers.reserve(words.size());
    for (const std::string& word : words)
        numbers.push_back(TB_TRY(parseFloatWord(word)));
    const auto isWhole = [](const std::string& word) { return word.find('.') == std::string::npos; };
    const bool hasSpare =
        numbers.size() > most && std::ranges::any_of(std::span(numbers).subspan(most), [](double n) { return n != 0; });
    if (numbers.empty() || numbers.size() > 4 || hasSpare)
        return fail(
            ErrorKind::BadArgument, "It takes {} ({}); you gave {}.{}", counted(most, "number"), legend, numbers.size(),
            hasSpare && std::ranges::all_of(words, isWhole) ? " If a comma is a decimal mark, write a point instead."
                                                            : "");
    numbers.resize(4);
    return numbers;
}

texel::Float3 firstNumbers(const std::vector<double>& numbers, size_t count)
{
    const auto at = [&](size_t i) { return i < count ? static_cast<float>(numbers[i]) : 0; };
    return {at(0), at(1), at(2)};
}

std::string vectorArgument(size_t axes, const std::array<std::string, 3>& parts)
{
    if (axes == 1)
        return parts[0];
    return axes == 2 ? fmt::format("make_float2({}, {})", parts[0], parts[1])
                     : fmt::format("make_float4({}, {}, {}, 0.0f)", parts[0], parts[1], parts[2]);
}

} // namespace

std::string pointLegend(Shape shape, FetchCall call)
{
    if (shape == Shape::Linear)
        return "index";
    constexpr std::array kAxes{"x", "x, y", "x, y, z"};
    const std::string axes =
        isCube(shape) && call == FetchCall::Surface ? "x, y, face" : kAxes[coordinateCount(shape) - 1];
    return isLayered(shape) ? fmt::format("{}, {}", axes, layerNoun(shape)) : axes;
}

size_t pointNumberCount(Shape shape)
{
    return shape == Shape::Linear ? 1 : coordinateCount(shape) + (isLayered(shape) ? 1 : 0);
}

Result<FetchPoint> parsePoint(Shape shape, std::string_view text, FetchPoint point)
{
    return pointFromNumbers(shape, TB_TRY(splitNumbers(text, pointNumberCount(shape))), point);
}

Result<FetchPoint> pointFromNumbers(Shape shape, const std::vector<std::string>& words, FetchPoint point)
{
    const size_t axes = shape == Shape::Linear ? 0 : coordinateCount(shape);
    const size_t count = pointNumberCount(shape);
    const std::vector<double> numbers = TB_TRY(parseUpTo(count, words, pointLegend(shape, FetchCall::Plain)));
    const double index = count > axes ? numbers[axes] : 0;
    if (index != std::floor(index) || std::abs(index) > std::numeric_limits<int>::max())
        return fail(ErrorKind::BadArgument, "The {} is an int; you gave {}.", axes == 0 ? "index" : layerNoun(shape),
                    index);
    point.at = firstNumbers(numbers, axes);
    point.index = static_cast<int>(index);
    return point;
}

std::string pointText(Shape shape, const FetchPoint& point)
{
    if (shape == Shape::Linear)
        return std::to_string(point.index);
    return gradientText(shape, point.at) + (isLayered(shape) ? fmt::format(", {}", point.index) : "");
}

Result<texel::Float3> parseGradient(Shape shape, std::string_view text)
{
    const size_t axes = coordinateCount(shape);
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, axes));
    return parseUpTo(axes, words, "one for each axis").map([&](const std::vector<double>& numbers) {
        return firstNumbers(numbers, axes);
    });
}

std::string gradientText(Shape shape, texel::Float3 gradient)
{
    const std::array numbers{gradient.x, gradient.y, gradient.z};
    return fmt::format("{}", fmt::join(std::span(numbers).first(coordinateCount(shape)), ", "));
}

Result<texel::Float4> parseBorderColor(std::string_view text)
{
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, 4));
    if (words.empty() || words.size() > 4)
        return fail(ErrorKind::BadArgument, "A border color has 1 to 4 numbers; you gave {}.", words.size());
    texel::Float4 color{};
    for (size_t c = 0; c < (words.size() == 1 ? 4 : words.size()); ++c) {
        const std::string& word = words[std::min(c, words.size() - 1)];
        const std::optional<size_t> bits = word.starts_with("0x") ? parseUnsigned(word) : std::nullopt;
        if (bits && *bits <= std::numeric_limits<std::uint32_t>::max())
            color.v[c] = texel::bitCast<float>(static_cast<std::uint32_t>(*bits));
        else
            color.v[c] = static_cast<float>(TB_TRY(parseFloatWord(word)));
    }
    return color;
}

std::string borderColorText(const texel::Float4& color)
{
    std::vector<std::string> words;
    for (const float value : color.v) {
        const bool isBits = std::isnan(value) || std::fpclassify(value) == FP_SUBNORMAL;
        words.push_back(isBits ? fmt::format("{:#x}", texel::bitCast<std::uint32_t>(value)) : fmt::format("{}", value));
    }
    return std::ranges::count(words, words[0]) == 4 ? words[0] : join(words, ", ");
}

std::string floatLiteral(float value)
{
    if (std::isnan(value))
        return "NAN";
    if (std::isinf(value))
        return value > 0 ? "INFINITY" : "-INFINITY";
    const std::string digits = fmt::format("{}", value);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string fetchFunction(Shape shape, FetchCall call)
{
    constexpr std::array kFamilies{"1D",      "2D", "3D", "1DLayered", "2DLayered", "Cubemap", "CubemapLayered",
                                   "1Dfetch", "2D"};
    constexpr std::array kEndings{"", "Lod", "Grad", "gather", "read"};
    return fmt::format("{}{}{}", call == FetchCall::Surface ? "surf" : "tex", kFamilies[static_cast<size_t>(shape)],
                       kEndings[static_cast<size_t>(call)]);
}

Format fetchTypeFormat(const Descriptor& descriptor, const Sampling& sampling)
{
    const Format returned = returnedFormat(descriptor, sampling);
    const int channels = sampling.method.call == FetchCall::Gather ? 4 : returned.channels();
    if (texel::isInteger(returned.encoding()))
        return {returned.encoding(), channels};
    // A surface gives bits, and CUDA reads none as halves or as packed fields.
    if (sampling.method.call == FetchCall::Surface && returned.encoding() != Encoding::F32)
        return returned.encoding() == Encoding::F16 ? Format(Encoding::U16, channels) : Format(Encoding::U32, 1);
    return {Encoding::F32, channels};
}

Encoding resultEncoding(const Descriptor& descriptor, const Sampling& sampling)
{
    return sampling.method.call == FetchCall::Surface ? fetchTypeFormat(descriptor, sampling).encoding()
                                                      : wordEncoding(descriptor, sampling);
}

std::string cudaTypeName(Format format)
{
    const int channels = format.channels();
    constexpr std::array kScalars{"unsigned char", "unsigned short", "unsigned int", "signed char", "short",
                                  "int",           "float"};
    constexpr std::array kVectors{"uchar", "ushort", "uint", "char", "short", "int", "float"};
    const size_t kind = std::min(static_cast<size_t>(format.encoding()), kScalars.size() - 1);
    return channels == 1 ? kScalars[kind] : fmt::format("{}{}", kVectors[kind], channels);
}

std::string fetchExpression(const Descriptor& descriptor, const Sampling& sampling, const FetchArguments& arguments)
{
    const Shape shape = descriptor.shape();
    const FetchMethod& method = sampling.method;
    const size_t axes = shape == Shape::Linear ? 0 : coordinateCount(shape);
    std::vector<std::string> list{arguments.object};
    list.insert(list.end(), arguments.at.begin(), arguments.at.begin() + static_cast<int>(axes));
    if (method.call == FetchCall::Surface) {
        list[1] += fmt::format(" * {}", descriptor.format.plane(0).bytes);
        if (shape == Shape::CubemapLayered)
            list.back() = fmt::format("{} * 6 + {}", arguments.index, list.back());
        else if (isLayered(shape))
            list.push_back(arguments.index);
        list.emplace_back(method.clampsSurface ? "cudaBoundaryModeClamp" : "cudaBoundaryModeZero");
    } else if (shape == Shape::Linear || isLayered(shape)) {
        list.push_back(arguments.index);
    }
    if (method.call == FetchCall::Lod)
        list.push_back(arguments.lod);
    else if (method.call == FetchCall::Grad)
        list.insert(list.end(), {vectorArgument(axes, arguments.dx), vectorArgument(axes, arguments.dy)});
    else if (method.call == FetchCall::Gather)
        list.push_back(std::to_string(method.component));
    return fmt::format("{}<{}>({})", fetchFunction(shape, method.call),
                       cudaTypeName(fetchTypeFormat(descriptor, sampling)), join(list, ", "));
}

std::string fetchExpression(const Descriptor& descriptor, const Sampling& sampling, const FetchPoint& point)
{
    const bool isSurface = sampling.method.call == FetchCall::Surface;
    const auto literal = [&](float value) {
        return isSurface ? std::to_string(texel::surfaceIndex(value)) : floatLiteral(value);
    };
    const auto literals = [&](texel::Float3 v) { return std::array{literal(v.x), literal(v.y), literal(v.z)}; };
    return fetchExpression(descriptor, sampling,
                           FetchArguments{isSurface ? "surf" : "tex", literals(point.at), std::to_string(point.index),
                                          literal(point.lod), literals(point.dx), literals(point.dy)});
}

} // namespace tb
