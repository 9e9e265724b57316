#include "app/cli/ArrayOptions.h"
#include "app/cli/DescriptorQuestion.h"
#include "app/cli/Each.h"
#include "app/cli/LoadAndSave.h"
#include "app/cli/SamplerOptions.h"
#include "base/Checked.h"
#include "document/Document.h"
#include "edits/EditKind.h"
#include "edits/Pack.h"
#include "edits/Steps.h"
#include "edits/WholeTensor.h"
#include "export/Export.h"
#include "export/TensorExport.h"
#include "import/ImportMeaning.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "sampler/SamplerRules.h"
#include "userkernel/UserKernel.h"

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
    // One number is the side of a square or a cube.
    ImportRequest given = request;
    if (n.size() == 1)
        given.size.assign(axisCount(shape), n[0]);
    Descriptor descriptor = TB_TRY(descriptorOfShape(given, shape, *request.format));
    descriptor.pitch = shape == Shape::Pitch2D ? request.pitch.value_or(0) : 0;
    descriptor.mipLevels = std::min(request.mipLevels.value_or(0), descriptor.fullMipCount());
    Device& device = *TB_TRY(invocation.device());
    if (const Validation validation = validate(descriptor, device.limits(), shape); !validation.isValid())
        return fail(ErrorKind::IllegalDescriptor, "{} {}", validation.problems[0].message, validation.problems[0].fix);
    const ArrayPtr array =
        TB_TRY(device.create(request.flags ? descriptor : withSurfaceWhereLegal(descriptor, device.limits())));
    const Tags tags = TB_TRY(requestedTags(request.formatNamesSrgb ? pictureTags() : guessedTags(descriptor.format),
                                           descriptor.format, request));
    TB_TRY(checkCanHold(descriptor.format, tags));
    return Texture{array, tags};
}

/// Without the sampler of tex0, which depends on the array.
Result<UserKernel> readKernel(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    UserKernel kernel{.name = arguments.text("--kernel")};
    kernel.source = TB_TRY(attempting(fmt::format("read {}", kernel.name), readTextFile(kernel.name, kMiB)));
    TB_TRY(arguments.read("--time-limit", kernel.secondsAllowed, parseFinite));
    if (kernel.secondsAllowed <= 0 || kernel.secondsAllowed > 1e6)
        return fail(ErrorKind::BadArgument, "--time-limit takes more than 0 and up to 1000000 seconds.");
    if (const std::string why = whyNoUserKernels(TB_TRY(invocation.device())->info()); !why.empty())
        return fail(ErrorKind::MissingDevice, "{}", why);
    for (const std::string& path : arguments.all("--texture")) {
        const ImportPlan plan = TB_TRY(planInput(invocation, {{path}}));
        const Texture texture = TB_TRY(loadInput(invocation, plan));
        const Sampling asked = TB_TRY(readSampling(arguments, plan.descriptor)).sampling;
        kernel.others.push_back({texture.array, fittedTo(plan.descriptor, asked).sampler});
    }
    return kernel;
}

/// A kernel runs once for each slice of a tensor.
struct KernelRuns {
    Notes warnings; ///< Those that have been told.
    double seconds = 0;
};

Result<Notes> runKernel(Invocation& invocation, UserKernel kernel, KernelRuns& runs, Document& document, Device& device)
{
    kernel.sampler = TB_TRY(readSampling(invocation.arguments(), document.texture().descriptor())).sampling.sampler;
    const KernelEdit edit{std::move(kernel)};
    Result<Notes> notes = document.apply(edit, device, invocation.progress());
    printToStandardError(edit.report->output);
    for (const CompilerMessage& message : edit.report->messages) {
        const Note warning = fmt::format("{}:{}: {}", edit.kernel.name, message.line, message.text);
        if (!message.isError && std::ranges::count(runs.warnings, warning) == 0)
            invocation.report().notes({runs.warnings.emplace_back(warning)});
    }
    runs.seconds += edit.report->seconds.value_or(0);
    return notes;
}

/// A step as it was typed: errors quote it, and --keep-values holds in it.
struct TypedStep {
    std::string text;
    Edit edit;
    bool keepsValues = false;

    std::string name() const { return text; }
    Result<void> apply(Change& change) const
    {
        change.setKeepsValues(keepsValues);
        return attempting(fmt::format("do \"{}\"", text), edit.apply(change));
    }
};

/// Returns false, with nothing saved, where the input or the result is to be an array.
Result<bool> editAsTensors(Invocation& invocation, const ImportRequest& input, const EditSlice& edit,
                           ExportRequest output)
{
    const std::optional<TensorInput> tensors = TB_TRY(listInputTensors(input));
    if (!tensors || !TB_TRY(savesTensors(*tensors, input, output)))
        return false;
    Device& device = *TB_TRY(invocation.device());
    if (tensors->hasSeveral())
        return saveEntries(invocation, output, *tensors, withEntriesEdited(*tensors, input, edit, device)).map([] {
            return true;
        });
    Notes notes;
    const TaggedSlice whole = TB_TRY(openEntry(*tensors, tensors->chosen.front(), input, notes, invocation.progress()));
    const std::optional<TaggedSlice> edited =
        TB_TRY(editTensor(whole, input.reading.slice, edit, device, invocation.progress()));
    if (!edited)
        return false;
    invocation.report().notes(notes);
    output.carriesEntries = true;
    return saveTensor(invocation, output, *edited).map([] { return true; });
}

/// A first step may say what the input is. One that packs needs none, and takes its size and type from its first file.
/// One that lights makes the size and the yaw those of a cube.
Result<void> suitFirstStep(Invocation& invocation, Edit& step, ImportRequest& input)
{
    const bool hasInput = namesInput(invocation.arguments());
    if (const auto* pack = step.as<PackEdit>(); pack != nullptr && !hasInput && !pack->firstFile().empty()) {
        if (input.size.empty() || !input.format)
            input.inputs = {pack->firstFile()};
        step = pack->fromScratch();
    } else if (findEditKind(step)->info.topic == EditInfo::Topic::Lighting && hasInput && !input.shape &&
               (input.size.size() == 1 || input.yawDegrees != 0)) {
        if (TB_TRY(planInput(invocation, input)).descriptor.shape() == Shape::TwoD)
            input.shape = Shape::Cubemap;
    }
    return {};
}

Result<Answer> editOne(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    ImportRequest input = TB_TRY(readInputOptions(arguments));
    const ExportRequest output = TB_TRY(readOutputOptions(arguments));
    std::optional<UserKernel> kernel;
    if (arguments.has("--kernel"))
        kernel = TB_TRY(readKernel(invocation));
    std::vector<Edit> edits;
    for (const std::string& text : arguments.all("--do")) {
        Edit edit = TB_TRY(parseStep(text));
        if (edits.empty() && !kernel)
            TB_TRY(suitFirstStep(invocation, edit, input));
        edits.emplace_back(TypedStep{text, edit, input.keepValues});
    }

    // Of the kernel and of each step, over all slices and entries.
    std::vector<Notes> notes(1 + edits.size());
    KernelRuns runs;
    const EditSlice edit = [&](Document& document, Device& device) -> Result<void> {
        if (kernel)
            addUp(notes[0], TB_TRY(runKernel(invocation, *kernel, runs, document, device)));
        for (size_t step = 0; step < edits.size(); ++step)
            addUp(notes[1 + step], TB_TRY(document.apply(edits[step], device, invocation.progress())));
        return {};
    };
    const auto tell = [&] {
        for (const Notes& each : notes)
            invocation.report().notes(each);
        if (kernel) {
            invocation.report().notes({fmt::format("The kernel took {} on the GPU.", formatSeconds(runs.seconds))});
            invocation.report().json()["kernel_seconds"] = runs.seconds;
        }
    };
    if (TB_TRY(editAsTensors(invocation, input, edit, output))) {
        tell();
        return Answer::Yes;
    }
    // The steps may have been tried on a slice.
    std::ranges::fill(notes, Notes());
    runs.seconds = 0;
    Document document(
        TB_TRY(namesInput(arguments) || !input.inputs.empty()
                   ? planInput(invocation, input).and_then(std::bind_front(loadInput, std::ref(invocation)))
                   : createBlank(invocation, input)),
        nullptr);
    Device& device = *TB_TRY(invocation.device());
    TB_TRY(edit(document, device));
    tell();
    TB_TRY(saveOutput(invocation, output, document.texture()));
    return Answer::Yes;
}

Result<Answer> runEdit(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    if (!arguments.has("--kernel")) {
        if (hasSamplerOptions(arguments) || arguments.has("--texture") || arguments.has("--time-limit"))
            return fail(ErrorKind::BadArgument, "Textures, their settings and the time limit are for --kernel.");
        if (!arguments.has("--do") && (namesInput(arguments) || !arguments.has("--size")))
            return fail(ErrorKind::BadArgument,
                        "No step was given. Name one with --do or --kernel; see texelbench-cli edit --help.");
    }
    return arguments.has("--each") ? runForEach(invocation, editOne) : editOne(invocation);
}

} // namespace

Verb editVerb()
{
    return {
        "edit", "Load an array or make a new one, change it on the device step by step, and save it",
        "texelbench-cli edit sky.ktx2 -o fixed.ktx2 --do 'flip x face=+y' --do 'mips kaiser' --do 'format bc6h'\n\n" +
            stepsHelp(),
        inputOptions() +
            Options{{"--do", "STEP", "One of the steps below. They run in the order given", true},
                    {"--kernel", "FILE",
                     "CUDA code that defines texel(Site at). It runs before the steps, with the array as tex0"},
                    {"--texture", "IN", "The next of the kernel's tex1, tex2, ...", true},
                    {"--time-limit", "SECONDS", "For the kernel; 10 by default"}} +
            textureOptions() + outputOptions() + eachOption(),
        runEdit};
}

} // namespace tb::cli
