#include "app/cli/ArrayOptions.h"
#include "app/cli/ArrayReport.h"
#include "app/cli/DescriptorQuestion.h"
#include "app/cli/Outputs.h"
#include "app/cli/SamplerOptions.h"
#include "app/cli/TensorOptions.h"
#include "codegen/CodeExport.h"
#include "import/Import.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"

namespace tb::cli {
namespace {

Result<Descriptor> readCodeDescriptor(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const Limits limits = TB_TRY(invocation.limits());
    Question question;
    if (namesInput(arguments)) {
        const ImportRequest input = withOneSlice(TB_TRY(readInputOptions(arguments)));
        ImportPlan plan = TB_TRY(planImport(input, limits));
        TB_TRY(checkSliceIsUncut(plan));
        TB_TRY(settleFormat(plan, invocation.progress()));
        invocation.report().notes(plan.notes);
        question.descriptor = plan.descriptor;
    } else {
        question = TB_TRY(readQuestion(arguments));
    }
    Validation validation = validate(question.descriptor, limits, question.intended);
    if (question.channelDescProblem)
        validation.problems.insert(validation.problems.begin(), *question.channelDescProblem);
    if (!validation.isValid())
        return fail(ErrorKind::IllegalDescriptor, "{} {}", validation.problems[0].message, validation.problems[0].fix);
    if (!validation.notKnown.empty())
        validation.notes.push_back(notKnownText(validation));
    invocation.report().notes(validation.notes);
    return question.descriptor;
}

Result<Answer> runCode(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    Report& report = invocation.report();
    CodeApi api = CodeApi::Runtime;
    TB_TRY(arguments.read("--api", api, [](auto text) { return parseEnum<CodeApi>(text, kCodeApiNames); }));
    const Descriptor descriptor = TB_TRY(readCodeDescriptor(invocation));
    SamplingRequest request = TB_TRY(readSampling(arguments, descriptor));
    Sampling& sampling = request.sampling;
    // The program is ours to get right, so it says what the hardware would do anyway, and it checks every level.
    if (!sampling.sampler.normalizedCoordinates && descriptor.levelCount() > 1 && arguments.has("--at"))
        report.notes({"An array of several levels takes normalized coordinates, so --at goes from 0 to 1."});
    sampling.sampler.normalizedCoordinates =
        sampling.sampler.normalizedCoordinates || defaultSampler(descriptor).normalizedCoordinates;
    if (sampling.method.call == FetchCall::Plain && descriptor.levelCount() > 1)
        sampling.method.call = FetchCall::Lod;
    TB_TRY(checkSampling(descriptor, sampling));
    reportWarnings(report, samplingWarnings(descriptor, sampling));
    FetchPoint point = pointWithin(descriptor, sampling, {0.40625F, 0.28125F, 0.53125F}, 0, request.point);
    TB_TRY(
        arguments.read("--at", point, [&](auto text) { return parsePoint(descriptor.shape(), text, request.point); }));
    reportWarnings(report, pointWarnings(descriptor, sampling, {&point, 1}));

    const std::string program = TB_TRY(generateProgram(api, descriptor, sampling, point));
    report.json().update(descriptorJson(descriptor));
    report.json()["api"] = kCodeApiNames[static_cast<size_t>(api)];
    if (!arguments.has("--output")) {
        report.json()["code"] = program;
        report.line("{}", trimmed(program));
        return Answer::Yes;
    }
    const Path path = arguments.text("--output");
    TB_TRY(checkReportFiles(arguments, {"--output"}));
    TB_TRY(writeTextFile(path, program, ifExistsOf(arguments)));
    report.addFile(path.string());
    report.line("wrote {}", path.string());
    return Answer::Yes;
}

} // namespace

Verb codeVerb()
{
    return {
        "code", "Write a complete program that makes the array and its texture, fetches, and checks the values",
        "texelbench-cli code --shape cubemap --size 256 --format f16x4 --mips full --filter linear --seamless "
        "--api driver -o fetch.cu",
        inputOptions() + apiDescriptorOptions() +
            Options{{"--profile", "PROFILE",
                     "Judge the array by a card (rtx4090), a compute capability (8.6), or a file from limits --json"},
                    {"--api", "runtime|driver|cupy", "runtime by default"},
                    {"-o,--output", "OUT", "The file to write; by default the program is printed"},
                    {"--at", "X[,Y,Z,LAYER]", "The first of its fetches"}} +
            samplerOptions() + forceOption(),
        runCode};
}

} // namespace tb::cli
