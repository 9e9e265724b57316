#include "live/Protocol.h"

#include "model/DescriptorText.h"
#include "model/Layout.h"
#include "model/Profile.h"
#include "model/Validation.h"

#include <charconv>

namespace tb::live {
namespace {

/// The words of a description, in order.
namespace word {
enum : std::uint8_t {
    Verb,
    Slot,
    Serial,
    Step,
    Time,
    Offset,
    Type,
    Shape,
    Strides,
    Axes,
    Content,
    ColorMap,
    Scale,
    Range,
    Exposure,
    Name,
    Count
};
} // namespace word

template <class T>
Result<T> numberIn(std::string_view text)
{
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || !std::isfinite(static_cast<double>(value)))
        return fail(ErrorKind::BadArgument, "\"{}\" is not the number that belongs there.", printable(text));
    return value;
}

template <class T>
Result<std::vector<T>> numbersIn(std::string_view text)
{
    std::vector<T> numbers;
    for (const std::string& piece : text.empty() ? std::vector<std::string>() : split(text, ","))
        numbers.push_back(TB_TRY(numberIn<T>(piece)));
    return numbers;
}

Result<ShowSettings> settingsIn(const std::vector<std::string_view>& words)
{
    ShowSettings settings{printable(words[word::Axes]), printable(words[word::Content]),
                          printable(words[word::ColorMap]), printable(words[word::Scale])};
    if (const std::vector<double> ends = TB_TRY(numbersIn<double>(words[word::Range])); ends.size() == 2)
        settings.range = {ends[0], ends[1]};
    if (!words[word::Exposure].empty())
        settings.exposure = TB_TRY(numberIn<double>(words[word::Exposure]));
    return settings;
}

/// The driver's width, height, depth, format, channels and flags, and the count of levels.
Result<Descriptor> descriptorIn(const Index& numbers)
{
    const auto row = numbers.size() == 7 ? std::ranges::find(formatTable(), numbers[3], &FormatRow::driverValue)
                                         : formatTable().end();
    if (row == formatTable().end() || row->encoding == Encoding::Yuv || numbers[4] > 4)
        return fail(ErrorKind::BadArgument, "The array has no format that can be shown.");
    const Descriptor descriptor{numbers[0],
                                numbers[1],
                                numbers[2],
                                Format(*row, row->channels != 0 ? row->channels : static_cast<int>(numbers[4])),
                                static_cast<Flags>(numbers[5]) & (flag::kShape | flag::kSurface),
                                numbers[6]};
    TB_TRY(checkCreatable(descriptor, h100Profile()));
    return descriptor;
}

Result<void> layOut(FrameDescription& frame, size_t offset, std::vector<std::ptrdiff_t> strides)
{
    Index counts = frame.info.shape;
    if (counts.size() > kMostAxes || strides.size() != counts.size())
        return fail(ErrorKind::BadArgument, "The tensor has {} axes and {} strides.", counts.size(), strides.size());
    texel::Strided& layout = frame.layout;
    layout = {.type = scalarOf(frame.info.type), .offset = offset, .count = 0};
    layout.elementBytes = static_cast<int>(elementBytes(layout.type));
    if (frame.info.count() == 0)
        return {};
    counts.push_back(isComplex(frame.info.type) ? 2 : 1);
    strides.push_back(layout.elementBytes);
    layout.count = checkedProduct(frame.info.count(), counts.back());

    size_t before = 0;
    frame.endOffset = checkedAdd(offset, layout.elementBytes);
    for (size_t axis = 0; axis < counts.size(); ++axis) {
        const auto step = static_cast<size_t>(strides[axis]);
        size_t& reach = strides[axis] < 0 ? before : frame.endOffset;
        reach = checkedAdd(reach, checkedProduct(counts[axis] - 1, strides[axis] < 0 ? -step : step));
        if (counts[axis] == 1)
            continue;
        if (layout.rank == 0 || static_cast<size_t>(layout.strides[layout.rank - 1]) != counts[axis] * step)
            layout.counts[layout.rank++] = 1;
        layout.counts[layout.rank - 1] *= counts[axis];
        layout.strides[layout.rank - 1] = strides[axis];
    }
    if (layout.rank == 0) {
        layout.counts[layout.rank++] = 1;
        layout.strides[0] = layout.elementBytes;
    }
    if (before > offset)
        return fail(ErrorKind::BadArgument, "The tensor's strides reach before its slot.");
    return {};
}

} // namespace

std::vector<std::string_view> wordsOf(std::string_view text, size_t most)
{
    std::vector<std::string_view> words;
    for (size_t end = text.find('\0'); words.size() < most && end != std::string_view::npos; end = text.find('\0')) {
        words.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    return words;
}

Result<FrameDescription> parseDescription(std::string_view text)
{
    const std::vector<std::string_view> words = wordsOf(text, word::Count);
    if (words.size() != word::Count ||
        (words[word::Verb] != "show" && words[word::Verb] != "keep" && words[word::Verb] != "edit"))
        return fail(ErrorKind::BadArgument, "A frame has no description.");
    FrameDescription frame{.isBreakpoint = words[word::Verb] == "edit", .isAwaited = words[word::Verb] != "show"};
    frame.slot = TB_TRY(numberIn<size_t>(words[word::Slot]));
    if (frame.slot >= kMostSlots)
        return fail(ErrorKind::BadArgument, "There is no slot {}.", frame.slot);
    frame.slotSerial = TB_TRY(numberIn<size_t>(words[word::Serial]));
    Shown& shown = frame.shown;
    shown.name = words[word::Name];
    shown.figures.step = TB_TRY(numberIn<std::int64_t>(words[word::Step]));
    shown.time = static_cast<double>(TB_TRY(numberIn<size_t>(words[word::Time]))) * 1e-9;
    shown.settings = TB_TRY(settingsIn(words));

    frame.info.shape = TB_TRY(numbersIn<size_t>(words[word::Shape]));
    std::vector<std::ptrdiff_t> strides = TB_TRY(numbersIn<std::ptrdiff_t>(words[word::Strides]));
    if (words[word::Type] == "array") {
        shown.array = TB_TRY(descriptorIn(frame.info.shape));
        frame.info = {ElementType::U8, {arrayBytes(*shown.array)}};
        strides = {1};
    } else {
        frame.isSwapped = words[word::Type].starts_with('~');
        const std::string type = printable(words[word::Type].substr(frame.isSwapped ? 1 : 0));
        frame.info.type = TB_TRY(parseEnum<ElementType>(type, kElementTypeNames));
    }
    shown.summary = shown.array ? summary(*shown.array) : summary(frame.info);
    shown.isEmpty = frame.info.count() == 0;
    const size_t offset = TB_TRY(numberIn<size_t>(words[word::Offset]));
    TB_TRY(layOut(frame, offset, std::move(strides)));
    return frame;
}

} // namespace tb::live
