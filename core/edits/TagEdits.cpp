#include "edits/TagEdits.h"

#include "base/NumberText.h"
#include "document/Change.h"
#include "edits/EditList.h"
#include "edits/Redefine.h"
#include "import/ImportMeaning.h"
#include "model/DescriptorText.h"

#include <cmath>

namespace tb {
namespace {

Result<std::vector<double>> parseReals(std::string_view text, size_t count)
{
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, count));
    std::vector<double> numbers;
    numbers.reserve(words.size());
    for (const std::string& word : words)
        numbers.push_back(parseReal(word).value_or(NAN));
    return numbers;
}

/// "Display P3" is "display-p3".
std::string primariesWord(const Primaries& primaries)
{
    const auto named = std::ranges::find(namedPrimaries(), primaries, &NamedPrimaries::primaries);
    return named != namedPrimaries().end() ? join(split(toLower(named->name), " "), "-")
                                           : fmt::format("{}", fmt::join(primaries, ","));
}

Result<Primaries> parsePrimaries(std::string_view text)
{
    std::vector<std::string> names;
    for (const NamedPrimaries& named : namedPrimaries()) {
        if (names.emplace_back(primariesWord(named.primaries)) == toLower(text))
            return named.primaries;
    }
    Primaries primaries{};
    const std::vector<double> numbers = parseReals(text, primaries.size()).value_or(std::vector<double>());
    if (numbers.size() == primaries.size() && std::ranges::all_of(numbers, [](double x) { return std::abs(x) < 10; })) {
        std::ranges::transform(numbers, primaries.begin(), [](double x) { return static_cast<float>(x); });
        // Numbers that span no colors are recognized as sRGB's without being near them.
        if (findPrimaries(primaries) != nullptr || recognizedPrimaries(primaries) == primaries)
            return recognizedPrimaries(primaries);
    }
    return fail(ErrorKind::BadArgument, "\"{}\" are no primaries. Give x and y of red, green, blue and white, or {}.",
                text, join(names, ", "));
}

EditParameter windowsParameter(std::optional<Windows>& field)
{
    const auto parse = [](std::string_view text) {
        const size_t colon = std::min(text.find(':'), text.size());
        return parseWindows(text.substr(0, colon), text.substr(std::min(colon + 1, text.size())));
    };
    return parameter("windows=X,Y:X,Y,W,H", field, parse, [](const Windows& windows) {
        // With commas alone, 1,024 and -1,100 would have two readings.
        return fmt::format("{};{}:{}", windows.x, windows.y, fmt::join(windows.display, ";"));
    });
}

EditParameter spacingParameter(std::string_view form, TagsEdit& edit)
{
    return parameter(form, edit.spacing, parseSpacing, [](const std::array<double, 3>& step) {
        const std::string commas = fmt::format("{}", fmt::join(step, ","));
        return parseSpacing(commas) == step ? commas : fmt::format("{}", fmt::join(step, ", "));
    });
}

EditParameter unitParameter(TagsEdit& edit)
{
    const auto parse = [](std::string_view text) { return Result<std::string>(text); };
    return parameter("unit=UNIT", edit.unit, parse, std::identity());
}

EditParameter convertParameter(TagsEdit& edit)
{
    return switchParameter("convert=yes", {}, edit.convertsValues);
}

// These steps change one tag each, as the option of the same name does when loading.

struct ContentEdit : TagsEdit {
    static constexpr EditInfo kInfo{.step = "content",
                                    .title = "Change Tags",
                                    .help = "Says what the values are.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {parameter("color|data|normal|labels|flow", content, parseContent, contentName)};
    }
};

struct ColorSpaceEdit : TagsEdit {
    static constexpr EditInfo kInfo{.step = "color-space",
                                    .title = "Change Tags",
                                    .help = "Names the curve of color. With convert=yes, color keeps its look.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {parameter("SPACE", colorSpace, parseTransfer, transferName), convertParameter(*this)};
    }
};

struct AlphaEdit : TagsEdit {
    static constexpr EditInfo kInfo{.step = "alpha",
                                    .title = "Change Tags",
                                    .help = "Names the alpha of color. With convert=yes, color keeps its look.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {parameter("straight|premultiplied|none", alpha, parseAlpha, alphaName), convertParameter(*this)};
    }
};

struct SpacingEdit : TagsEdit {
    static constexpr EditInfo kInfo{.step = "spacing",
                                    .title = "Change Tags",
                                    .help = "Gives the distance between texels.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters() { return {spacingParameter("X,Y,Z", *this), unitParameter(*this)}; }
};

} // namespace

Result<Windows> parseWindows(std::string_view corner, std::string_view display)
{
    const std::vector<double> origin = TB_TRY(parseReals(corner, 2));
    const std::vector<double> frame = TB_TRY(parseReals(display, 4));
    const auto isWhole = [](double x) { return std::abs(x) <= INT32_MAX && x == std::floor(x); };
    if (origin.size() != 2 || frame.size() != 4 || !std::ranges::all_of(origin, isWhole) ||
        !std::ranges::all_of(frame, isWhole) || frame[2] < 1 || frame[3] < 1)
        return fail(ErrorKind::BadArgument,
                    "Give the data window's corner as X, Y, and the display window as X, Y, width, height.");
    Windows windows{static_cast<int>(origin[0]), static_cast<int>(origin[1])};
    std::ranges::transform(frame, windows.display.begin(), [](double x) { return static_cast<int>(x); });
    return windows;
}

EditParameters TagsEdit::parameters()
{
    return {parameter("content=KIND", content, parseContent, contentName),
            parameter("color-space=SPACE", colorSpace, parseTransfer, transferName),
            parameter("primaries=NAME", primaries, parsePrimaries, primariesWord),
            parameter("alpha=KIND", alpha, parseAlpha, alphaName),
            parameter("gray-alpha=yes|no", grayAlpha, parseSwitch, switchText),
            parameter("yuv-matrix=601|709|2020", yuvMatrix, parseYuvMatrix, yuvMatrixName),
            parameter("yuv-range=limited|full", yuvRange, parseYuvRange, yuvRangeName),
            parameter("bottom-up=yes|no", bottomUp, parseSwitch, switchText),
            spacingParameter("spacing=X,Y,Z", *this),
            unitParameter(*this),
            windowsParameter(windows),
            switchParameter("drop-spacing=yes", {}, dropsSpacing),
            switchParameter("drop-windows=yes", {}, dropsWindows),
            convertParameter(*this)};
}

Result<Tags> TagsEdit::applyTo(Tags tags, Format format) const
{
    // Asking to convert data says that it is color.
    if (convertsValues && tags.content == Content::Data)
        tags = withMeaningOf(pictureTags(ColorSpace::Linear), tags);
    if (dropsSpacing)
        tags.spacing.reset();
    if (windows || dropsWindows)
        tags.windows = windows;
    tags = TB_TRY(requestedTags(tags, format,
                                {.content = content,
                                 .colorSpace = colorSpace,
                                 .alpha = alpha,
                                 .spacing = spacing,
                                 .unit = unit,
                                 .yuvMatrix = yuvMatrix,
                                 .yuvRange = yuvRange}));
    if (primaries && !tags.isColor())
        return fail(ErrorKind::BadArgument, "Only color has primaries, and the content is {}.",
                    contentName(tags.content));
    if (grayAlpha == true && format.decoded().channels() != 2)
        return fail(ErrorKind::BadArgument, "Gray and alpha are two channels, and {} has {}.", format.name(),
                    format.decoded().channels());
    tags.primaries = primaries.value_or(tags.primaries);
    tags.grayAlpha = grayAlpha.value_or(tags.grayAlpha);
    if (bottomUp)
        tags.orientation = *bottomUp ? "ru" : "";
    return tags;
}

Result<EditPreview> TagsEdit::preview(const EditSubject& subject) const
{
    const Tags tags = TB_TRY(applyTo(subject.tags, subject.descriptor.format));
    return Redefinition{.tags = tags, .convertsValues = convertsValues}.preview(subject);
}

Result<void> TagsEdit::apply(Change& change) const
{
    const Shape shape = change.descriptor().shape();
    if (bottomUp == true && (isCube(shape) || isOneDimensional(shape)))
        return fail(ErrorKind::BadArgument, "The rows of a {} cannot run from the bottom up.", shapeNoun(shape));
    const Tags tags = TB_TRY(applyTo(change.texture().tags, change.descriptor().format));
    return Redefinition{.tags = tags, .convertsValues = convertsValues}.apply(change);
}

std::vector<EditKind> tagEdits()
{
    return {kindOf<ContentEdit>(), kindOf<ColorSpaceEdit>(), kindOf<AlphaEdit>(), kindOf<SpacingEdit>(),
            kindOf<TagsEdit>()};
}

} // namespace tb
