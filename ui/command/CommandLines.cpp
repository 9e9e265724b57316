#include "ui/command/CommandLines.h"

#include "edits/FileEdits.h"
#include "edits/Steps.h"
#include "ui/command/RenderArguments.h"
#include "ui/command/SourceArguments.h"
#include "ui/state/OpenArray.h"

#include <QString>
#include <algorithm>

namespace tb::ui {
namespace {

using Words = std::vector<std::string>;

std::string commandLine(std::string_view verb, std::initializer_list<Words> groups)
{
    std::string line = fmt::format("texelbench-cli {}", verb);
    for (const Words& group : groups) {
        for (const std::string& word : group)
            line += ' ' + shellWord(word);
    }
    return line;
}

/// Never the name of the source, and never one that looks like an option.
std::string outputName(const ArrayState& array, std::string_view ending)
{
    std::string name = array.name;
    std::ranges::replace(name, '/', '_');
    return fmt::format("./{}-{}", Path(name).stem().string(), ending);
}

std::string arrayFile(const ArrayState& array)
{
    return outputName(array, std::string("copy") +
                                 (array.descriptor.memory == Memory::Array ? extensionToKeep(array) : ".raw"));
}

/// True where the array is not simply what its source gives.
bool isSliced(const ArrayState& array)
{
    return array.isResliced || (array.tensor && !array.tensor->isWhole());
}

/// The source, with the options that take one slice of it.
Result<Words> sliceArguments(const ArraySource& source, const std::optional<SliceInfo>& slice)
{
    const auto* files = std::get_if<ImportRequest>(&source);
    if (files == nullptr || !slice)
        return sourceArguments(source);
    const Slicing& slicing = slice->slicing;
    ImportRequest request = *files;
    SliceChoice& choice = request.reading.slice = {.axes = slicing.axes, .part = slicing.part};
    for (size_t axis = 0; axis < slicing.axes.size(); ++axis) {
        const size_t length = slice->tensor.shape[axis];
        if (slicing.axes[axis] == role::kSlider)
            choice.index.push_back(slicing.first[axis]);
        else if (slicing.axes[axis] == role::kChannel && length > 4)
            std::ranges::transform(slicing.channels, std::back_inserter(choice.channels),
                                   [](size_t c) { return std::to_string(c); });
        else if (slicing.axes[axis] != role::kChannel && slicing.count[axis] < length)
            return fail(ErrorKind::BadArgument, "The command line has no form for a part of a long axis.");
    }
    return sourceArguments(request);
}

bool isKeptAsTensor(const ArrayState& array)
{
    return extensionToKeep(array) != std::string_view(".ktx2") && array.tensor;
}

/// The slice that the edits since the source were made on. Empty where the source gives it without options. It takes a
/// history that stepOptions() accepts.
Result<std::optional<SliceInfo>> editedSlice(const ArrayState& array)
{
    std::vector<SliceInfo> slices;
    for (size_t index = *array.sourcePosition; index < array.history.position; ++index) {
        if (const auto& slice = array.history.steps[index].slice)
            slices.push_back(*slice);
    }
    if (slices.empty() || (!array.isResliced && slices.front().isWhole()))
        return std::nullopt;
    // An array file cannot be sliced anew.
    if (array.tensor && !isKeptAsTensor(array))
        slices.push_back(*array.tensor);
    // An edit of structure makes the slice a tensor of its own.
    const Slicing alone = standingAlone(slices.front()).slicing;
    const auto isSame = [&](const SliceInfo& slice) {
        return slice == slices.front() ||
               (slice.isWhole() && slice.slicing.axes == alone.axes && slice.slicing.part == alone.part);
    };
    if (!std::ranges::all_of(slices, isSame))
        return fail(ErrorKind::BadArgument, "Several slices of {} were edited. Save it, and copy again.", array.name);
    return slices.front();
}

/// The file that arrayCommand() writes, with the options that take the slice that the array shows.
Result<Words> editedFileArguments(const ArrayState& array)
{
    if (!isKeptAsTensor(array) || !isSliced(array))
        return Words{arrayFile(array)};
    ImportRequest request{{arrayFile(array)}};
    if (arrayFile(array).ends_with(".safetensors"))
        request.reading.entry = array.tensor->entry;
    Words words = TB_TRY(sliceArguments(request, array.tensor));
    // It lies in the shell's folder, not in ours.
    words.front() = arrayFile(array);
    return words;
}

/// The --do options of the edits since the array equalled its source.
Result<Words> stepOptions(const ArrayState& array)
{
    if (!array.source)
        return fail(ErrorKind::BadArgument, "{} did not come from a file, so no command can make it.", array.name);
    if (array.sourcePosition.value_or(SIZE_MAX) > array.history.position)
        return fail(ErrorKind::BadArgument,
                    "The history of {} does not start from its source. Save it as KTX2, and copy again.", array.name);
    if (array.fingerprint && array.fingerprint != fingerprintOf(*array.source))
        return fail(ErrorKind::BadArgument, "The files of {} have changed since they were read.", array.name);
    Words options;
    for (size_t index = *array.sourcePosition; index < array.history.position; ++index) {
        for (const Edit& edit : *array.history.steps[index].edits) {
            TB_TRY(checkInputsUnchanged(edit));
            const std::string step = TB_TRY(stepText(edit));
            options.insert(options.end(), {"--do", step});
        }
    }
    return options;
}

} // namespace

std::string shellWord(std::string_view word)
{
    const auto isPlain = [](unsigned char letter) {
        return letter < 0x80 &&
               (std::isalnum(letter) != 0 ||
                std::string_view("%+,-./:@_").find(static_cast<char>(letter)) != std::string_view::npos);
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    // A clipboard holds text, so other bytes, and line breaks, go as escapes.
    const bool isText = QString::fromUtf8(word.data(), static_cast<qsizetype>(word.size())).toStdString() == word &&
                        std::ranges::none_of(word, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; });
    std::string quoted = isText ? "'" : "$'";
    for (const char letter : word) {
        if (isText ? letter != '\'' : isPlain(letter))
            quoted += letter;
        else
            quoted += isText ? "'\\''" : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return quoted + '\'';
}

Result<std::string> arrayCommand(const ArrayState& array)
{
    const Words steps = TB_TRY(stepOptions(array));
    const std::optional<SliceInfo> slice = TB_TRY(editedSlice(array));
    const Words input = TB_TRY(sliceArguments(*array.source, slice));
    const Words output{"-o", arrayFile(array)};
    const auto* files = std::get_if<ImportRequest>(&*array.source);
    if (files != nullptr && steps.empty())
        return commandLine("convert", {input, output});
    // On the command line, keeping the values holds for the steps too. In the window it held for the loading alone.
    if (files != nullptr && files->keepValues && slice)
        return fail(ErrorKind::BadArgument,
                    "The command line cannot keep the values for the loading of a slice alone.");
    if (files != nullptr && files->keepValues)
        return commandLine("convert", {input, output}) + " && " +
               commandLine("edit", {{output.back()}, steps, output, {"--force"}});
    return commandLine("edit", {input, steps, output});
}

Result<std::string> viewCommand(const ArrayState& array, const ViewSettings& view, const Viewport& viewport)
{
    const Words steps = TB_TRY(stepOptions(array));
    const Words source = TB_TRY(sliceArguments(*array.source, isSliced(array) ? array.tensor : std::nullopt));
    const Words options = TB_TRY(renderArguments(array.descriptor, array.tags, view, viewport));
    const bool isPlainSource =
        steps.empty() && (isSliced(array) ||
                          std::ranges::none_of(source, [](const std::string& word) { return word.starts_with('-'); }));
    const Words input = isPlainSource ? source : TB_TRY(editedFileArguments(array));
    return commandLine("render", {input, options, {"-o", outputName(array, "view.png")}});
}

Result<std::string> batchCommand(const Conversion& pattern)
{
    if (pattern.input.keepValues && !pattern.steps.empty())
        return fail(ErrorKind::BadArgument, "The command line cannot keep the values for the loading alone.");
    Words steps;
    for (const Edit& edit : pattern.steps) {
        const std::string step = TB_TRY(stepText(edit));
        steps.insert(steps.end(), {"--do", step});
    }
    const Words input = TB_TRY(sourceArguments(pattern.input));
    return commandLine(steps.empty() ? "convert" : "edit", {input, {"--each"}, steps, {"-o", pattern.output.path}});
}

} // namespace tb::ui
