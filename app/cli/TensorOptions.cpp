#include "app/cli/TensorOptions.h"

#include "base/NumberText.h"

#include "model/DescriptorText.h"
#include "model/Validation.h"

namespace tb::cli {
namespace {

Result<Index> parseIndex(std::string_view text)
{
    Index index;
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, kMostAxes));
    index.reserve(words.size());
    for (const std::string& word : words)
        index.push_back(TB_TRY(parseCount(word)));
    return index;
}

Result<ComplexPart> parseComplexPart(std::string_view text)
{
    return parseChoice(text, std::span(kComplexPartNames).subspan(1)).map([](size_t index) {
        return static_cast<ComplexPart>(index + 1);
    });
}

} // namespace

Options tensorOptions()
{
    return {
        {"--entry", "NAME", "One tensor of a file that holds several, or one layer of an EXR file"},
        {"--exr-layer", "NAME", "The same as --entry; main is the layer without a name"},
        {"--axes", "AXES", "The role of each axis of a tensor: hwc, chw, dhw, nchw, inhw, ...; i is stepped through"},
        {"--index", "I[,I...]", "One slice of a tensor: a place along each axis i"},
        {"--pick-channels", "LIST", "These channels of a tensor or an EXR file, by name or number"},
        {"--part", "PART", "Of complex values: real, imag, abs or phase"}};
}

Result<void> readTensorOptions(const Arguments& arguments, ReadOptions& reading)
{
    reading.entry = arguments.text("--entry", arguments.text("--exr-layer"));
    reading.slice.axes = arguments.text("--axes");
    if (arguments.has("--pick-channels"))
        reading.slice.channels = split(arguments.text("--pick-channels"), ",;");
    TB_TRY(arguments.read("--index", reading.slice.index, parseIndex));
    return arguments.read("--part", reading.slice.part, parseComplexPart);
}

ImportRequest withOneSlice(ImportRequest request)
{
    request.keepsTensor = true;
    request.reading.takesFirstSlice = true;
    return request;
}

Result<void> checkSliceIsUncut(const ImportPlan& plan)
{
    for (size_t axis = 0; plan.tensor && axis < plan.tensor->tensor.shape.size(); ++axis) {
        const Slicing& slicing = plan.tensor->slicing;
        const size_t length = plan.tensor->tensor.shape[axis];
        if (slicing.axes[axis] != role::kSlider && slicing.axes[axis] != role::kChannel && slicing.count[axis] < length)
            return fail(ErrorKind::IllegalDescriptor,
                        "Axis {} has {} elements, and an array may have {} there. Take a part with --crop or --slices.",
                        axis, length, slicing.count[axis]);
    }
    return {};
}

} // namespace tb::cli
