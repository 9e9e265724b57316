#include "app/cli/ArrayOptions.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Validation.h"

namespace tb::cli {
namespace {

/// A descriptor as the user described it.
struct Question {
    Descriptor descriptor;
    std::optional<Shape> intended;
    std::optional<Problem> channelDescProblem;
};

Result<void> fillFromShape(const ImportRequest& given, Format format, Question& question)
{
    const std::vector<size_t>& size = given.size;
    if (size.empty())
        return fail(ErrorKind::BadArgument, "Give --size, or the driver's --extent W,H,D.");
    constexpr std::array kPlain{Shape::OneD, Shape::TwoD, Shape::ThreeD};
    constexpr std::array kWithLayers{Shape::OneDLayered, Shape::TwoDLayered, Shape::TwoDLayered};
    const Shape shape = given.shape.value_or((given.layers ? kWithLayers : kPlain)[size.size() - 1]);

    const size_t flatAxes = isOneDimensional(shape) ? 1 : 2;
    const size_t axes = shape == Shape::ThreeD ? 3 : flatAxes;
    const bool hasExtraAxes = size.size() > axes && std::any_of(size.begin() + static_cast<int>(axes), size.end(),
                                                                [](size_t n) { return n > 1; });
    if (hasExtraAxes || (size.size() < axes && !isCube(shape))) {
        return fail(ErrorKind::BadArgument, "The size of a {} has {}; you gave {}.{}", shapeNoun(shape),
                    counted(axes, "number"), size.size(), isLayered(shape) ? " Give the layers with --layers." : "");
    }
    if (!isLayered(shape) && given.layers.value_or(1) != 1)
        return fail(ErrorKind::BadArgument, "The shape {} has no layers.", shapeName(shape));
    const Extent extent{size[0], size.size() > 1 ? size[1] : size[0], size.back()};
    question.descriptor = Descriptor::of(shape, extent, given.layers.value_or(1), format, given.flags.value_or(0));
    question.intended = shape;
    return {};
}

Result<Question> readQuestion(const Arguments& arguments)
{
    ImportRequest given;
    TB_TRY(readDescriptorOptions(arguments, given));
    if (given.format.has_value() == arguments.has("--channel-desc"))
        return fail(ErrorKind::BadArgument, "Give either --format or --channel-desc.");
    Question question;
    Result<Format> format = given.format ? *given.format : parseChannelDesc(arguments.text("--channel-desc"));
    if (!format && format.error().kind == ErrorKind::IllegalDescriptor) {
        question.channelDescProblem = {"channel-desc", format.error().cause,
                                       "Use equal widths of 8, 16 or 32 bits, as in 8,8,8,8,unsigned."};
        format = Format(Encoding::U8, 4);
    }
    TB_TRY(format);

    if (arguments.has("--extent")) {
        if (given.shape || given.layers || !given.size.empty())
            return fail(ErrorKind::BadArgument,
                        "--extent and --flags say it all: leave out --shape, --size and --layers.");
        std::vector<size_t> extent;
        TB_TRY(arguments.read("--extent", extent, parseDimensions));
        extent.resize(3, 0);
        question.descriptor = {extent[0], extent[1], extent[2], *format, given.flags.value_or(0)};
    } else {
        TB_TRY(fillFromShape(given, *format, question));
    }
    question.descriptor.mipLevels =
        given.mipLevels == kFullMipChain ? question.descriptor.fullMipCount() : given.mipLevels.value_or(0);
    return question;
}

void reportProblems(Report& report, const Validation& validation)
{
    Json& problems = report.json()["problems"] = Json::array();
    for (const Problem& problem : validation.problems) {
        problems.push_back({{"rule", problem.rule}, {"message", problem.message}, {"fix", problem.fix}});
        report.line("{:<10} {}\n{:<10} {}", "problem", problem.message, "  fix", problem.fix);
    }
    if (!validation.isValid()) {
        report.json()["nearest"] = descriptorJson(validation.nearest);
        report.line("{:<10} {}\n{:<10} {}", "nearest", summary(validation.nearest), "", driverText(validation.nearest));
    }
}

Result<Answer> runCheck(Invocation& invocation)
{
    const Question question = TB_TRY(readQuestion(invocation.arguments()));
    const Descriptor& descriptor = question.descriptor;
    const Limits limits = TB_TRY(invocation.limits());
    const bool isProfile = invocation.arguments().has("--profile");
    size_t memory = limits.totalMemory;
    if (!isProfile)
        memory = TB_TRY(invocation.device().and_then(&Device::memory)).free;

    Validation validation = validate(descriptor, limits, question.intended);
    if (question.channelDescProblem)
        validation.problems.insert(validation.problems.begin(), *question.channelDescProblem);
    const size_t bytes = arrayBytes(descriptor);

    Report& report = invocation.report();
    report.notes(validation.notes);
    report.json().update({{"valid", validation.isValid()}, {"fits_memory", bytes <= memory}});
    report.json().update(descriptorJson(descriptor));
    report.line("{} on {}", validation.isValid() ? "Valid" : "Refused", limits.name);
    if (!question.channelDescProblem) {
        report.line("{:<10} {}\n{:<10} {}", "array", summary(descriptor), "driver", driverText(descriptor));
        report.line("{:<10} {}, which {} the {} {}", "memory", formatBytes(bytes),
                    bytes <= memory ? "fits in" : "is more than", formatBytes(memory),
                    isProfile ? "that it has" : "that are free");
    }
    reportProblems(report, validation);
    return validation.isValid() ? Answer::Yes : Answer::No;
}

} // namespace

Verb checkVerb()
{
    return {"check", "Tell whether a descriptor is legal, and why not",
            "texelbench-cli check --profile h100 --shape cubemap-layered --size 512 --layers 400 --format f16x4",
            descriptorOptions() +
                Options{{"--extent", "W,H,D",
                         "The driver's Width, Height and Depth, instead of --shape, --size and --layers"},
                        {"--channel-desc", "X,Y,Z,W,KIND", "The runtime's channel descriptor, instead of --format"}} +
                limitsOptions(),
            runCheck};
}

} // namespace tb::cli
