#include "capture/CapturedBuffer.h"

#include "base/NumberText.h"
#include "capture/KernelSignature.h"
#include "tensor/Slicing.h"

namespace tb {
namespace {

constexpr std::string_view kLayoutExamples = "as in \"f32 (480, 640)\" or \"uchar4 640x480 pitch=4096\"";

std::string usualAxes(const TensorInfo& info)
{
    Notes unused;
    return chooseSlicing(info, {}, {}, {}, unused).value_or(Slicing()).axes;
}

Result<void> readLayoutSetting(std::string_view word, BufferLayout& layout)
{
    constexpr std::array kNames{"pitch", "image-pitch", "offset", "axes"};
    constexpr std::array kFields{&BufferLayout::pitch, &BufferLayout::imagePitch, &BufferLayout::offset};
    const size_t setting = TB_TRY(parseChoice(word.substr(0, word.find('=')), kNames));
    const std::string_view value = word.substr(word.find('=') + 1);
    if (setting == kFields.size())
        layout.axes = toLower(value);
    else
        layout.*kFields[setting] = TB_TRY(parseByteCount(value));
    return {};
}

/// The axis that is to take the rest has the length 0.
Result<Index> parseLayoutShape(const std::string& text)
{
    const bool isSize = text.find_first_of("x*") != std::string::npos;
    Index shape;
    for (const std::string& word : split(text, " ,;x*()[]")) {
        const std::optional<size_t> length = word == "-1" ? 0 : parseUnsigned(word);
        if (!word.empty() && (!length || word.starts_with('0')))
            return fail(ErrorKind::BadArgument, "\"{}\" is no length of an axis. Give a type and a shape, {}.", word,
                        kLayoutExamples);
        if (length)
            shape.push_back(*length);
    }
    if (std::ranges::count(shape, 0) > 1)
        return fail(ErrorKind::BadArgument, "Only one axis can be -1.");
    // In 640x480x3, the 3 counts channels.
    if (isSize)
        std::reverse(shape.begin(), shape.end() - (shape.size() > 2 && shape.back() <= 4 && shape.back() > 0 ? 1 : 0));
    return shape.empty() ? Index{0} : shape;
}

/// Makes the axis as long as the bytes allow.
void takeRest(BufferLayout& layout, size_t axis, size_t bytes)
{
    const auto lengths = std::views::iota(size_t{2}, bytes + 2);
    const auto tooLong = std::ranges::partition_point(lengths, [&](size_t length) {
        layout.shape[axis] = length;
        return checkLayout(layout, bytes).has_value();
    });
    layout.shape[axis] = *tooLong - 1;
}

} // namespace

std::string CapturedBuffer::originText() const
{
    return chosen ? "as you chose"
                  : fmt::format("a guess: the type from {}, and the shape from {}", guesses.front().typeFrom,
                                guesses.front().shapeFrom);
}

std::string layoutText(const BufferLayout& layout)
{
    std::string text = summary(layout.info());
    if (layout.axes != usualAxes(layout.info()))
        text += " axes=" + layout.axes;
    for (const auto& [name, value] :
         {std::pair("pitch", layout.pitch), {"image-pitch", layout.imagePitch}, {"offset", layout.offset}}) {
        if (value != 0)
            text += fmt::format(" {}={}", name, value);
    }
    return text;
}

Result<BufferLayout> parseBufferLayout(std::string_view text, size_t bytes)
{
    BufferLayout layout;
    std::string rest;
    std::string plain = plainAscii(text);
    for (size_t at = 0; (at = plain.find(" =")) != plain.npos || (at = plain.find("= ")) != plain.npos;)
        plain.erase(at + (plain[at] == '=' ? 1 : 0), 1);
    for (const std::string& word : split(plain, " \t")) {
        if (word.find('=') != word.npos)
            TB_TRY(readLayoutSetting(word.substr(0, word.find_last_not_of(",;") + 1), layout));
        else if (!word.empty())
            rest += toLower(word) + ' ';
    }
    size_t shapeStart = 0;
    while (shapeStart < rest.size() && rest[shapeStart] != '(' && rest[shapeStart] != '[' && rest[shapeStart] != ',' &&
           !(rest[shapeStart] == ' ' && std::isalpha(static_cast<unsigned char>(rest[shapeStart + 1])) == 0))
        ++shapeStart;
    const std::string_view name = trimmed(std::string_view(rest).substr(0, shapeStart));
    const std::optional<ValueType> type = valueTypeNamed(name);
    if (!type)
        return fail(ErrorKind::BadArgument, "{}. Give one such as u8, i32, f16 or float4, and then a shape, {}.",
                    name.empty() || isNumber(name.substr(0, 1)) ? "The type is missing"
                                                                : fmt::format("\"{}\" is no type", name),
                    kLayoutExamples);
    layout.type = type->element;
    layout.shape = TB_TRY(parseLayoutShape(rest.substr(shapeStart)));
    const auto open = static_cast<size_t>(std::ranges::find(layout.shape, 0) - layout.shape.begin());
    const bool hasOpen = open < layout.shape.size();
    // Long, so that it is not taken for channels.
    std::ranges::replace(layout.shape, size_t{0}, size_t{1000});
    if (type->channels > 1)
        layout.shape.push_back(type->channels);
    if (layout.axes.empty())
        layout.axes = type->channels > 1 && layout.shape.size() == 2 ? "wc" : usualAxes(layout.info());
    if (hasOpen)
        takeRest(layout, open, bytes);
    TB_TRY(checkLayout(layout, bytes));
    return layout.simplified();
}

} // namespace tb
