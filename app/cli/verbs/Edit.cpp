#include "app/cli/ArrayOptions.h"
#include "app/cli/EditSteps.h"

#include "document/Document.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "workflows/Export.h"

namespace tb::cli {
namespace {

/// Without an input, the steps start from a zeroed array of the descriptor options.
Result<Texture> createBlank(Invocation& invocation, const ImportRequest& request)
{
    if (request.size.empty() || !request.format)
        return fail(ErrorKind::BadArgument,
                    "No input was given. Name one, or give --size and --format for a new array.");
    constexpr std::array kByAxes{Shape::TwoD, Shape::TwoD, Shape::ThreeD};
    const std::vector<size_t>& n = request.size;
    const Shape shape = request.shape.value_or(request.layers ? Shape::TwoDLayered : kByAxes[n.size() - 1]);
    Descriptor descriptor = Descriptor::of(shape, {n[0], n[n.size() > 1 ? 1 : 0], n.back()}, request.layers.value_or(1),
                                           *request.format, request.flags.value_or(0), request.mipLevels.value_or(0));
    descriptor.mipLevels = std::min(descriptor.mipLevels, descriptor.fullMipCount());
    Device& device = *TB_TRY(invocation.device());
    if (const Validation validation = validate(descriptor, device.limits(), shape); !validation.isValid())
        return fail(ErrorKind::IllegalDescriptor, "{} {}", validation.problems[0].message, validation.problems[0].fix);
    const ArrayPtr array =
        TB_TRY(device.create(request.flags ? descriptor : withSurfaceWhereLegal(descriptor, device.limits())));
    Tags tags{request.colorSpace.value_or(descriptor.format.row().srgb ? ColorSpace::Srgb : ColorSpace::Linear)};
    tags.yuvMatrix = request.yuvMatrix.value_or(tags.yuvMatrix);
    tags.yuvRange = request.yuvRange.value_or(tags.yuvRange);
    return Texture{array, tags};
}

Result<Answer> runEdit(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const ImportRequest input = TB_TRY(readInputOptions(arguments));
    const ExportRequest output = TB_TRY(readOutputOptions(arguments));
    std::vector<Edit> edits;
    for (const std::string& step : arguments.all("--do"))
        edits.push_back(TB_TRY(parseEditStep(step)));
    if (edits.empty())
        return fail(ErrorKind::BadArgument, "No step was given. Name one with --do; see texelbench-cli edit --help.");

    const bool hasInput = !input.inputs.empty() || arguments.has("--face-file");
    Document document(
        TB_TRY(hasInput ? planInput(invocation, input).and_then(std::bind_front(loadInput, std::ref(invocation)))
                        : createBlank(invocation, input)),
        nullptr);
    Device& device = *TB_TRY(invocation.device());
    for (const Edit& edit : edits)
        invocation.report().notes(TB_TRY(document.apply(edit, device, invocation.progress())));
    if (const auto stale = document.state().staleMips)
        invocation.report().notes({fmt::format(
            "The mip levels from {} on do not show the edits. End with --do mips to rebuild them.", *stale)});

    const Texture& texture = document.texture();
    const ExportPlan saving = TB_TRY(planExport(texture.descriptor(), texture.tags, output));
    TB_TRY(saveOutput(invocation, saving, texture));
    return Answer::Yes;
}

} // namespace

Verb editVerb()
{
    return {
        "edit", "Load an array or make a new one, change it on the device step by step, and save it",
        "texelbench-cli edit sky.ktx2 -o fixed.ktx2 --do 'flip x face=+y' --do 'mips kaiser' --do 'format bc6h'\n\n" +
            editStepsHelp(),
        inputOptions() + Options{{"--do", "STEP", "One of the steps below. They run in the order given", true}} +
            outputOptions(),
        runEdit};
}

} // namespace tb::cli
