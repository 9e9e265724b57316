#include "app/cli/DescriptorQuestion.h"

#include "app/cli/ArrayOptions.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

#include <algorithm>

namespace tb::cli {
namespace {

Result<void> fillFromShape(const ImportRequest& given, Format format, Question& question)
{
    const std::vector<size_t>& size = given.size;
    if (size.empty())
        return fail(ErrorKind::BadArgument, "Give --size, or the driver's --extent W,H,D.");
    constexpr std::array kPlain{Shape::OneD, Shape::TwoD, Shape::ThreeD};
    constexpr std::array kWithLayers{Shape::OneDLayered, Shape::TwoDLayered, Shape::TwoDLayered};
    const Shape shape = given.shape.value_or((given.layers ? kWithLayers : kPlain)[size.size() - 1]);

    question.descriptor = TB_TRY(descriptorOfShape(given, shape, format));
    question.intended = shape;
    return {};
}

} // namespace

Result<Descriptor> descriptorOfShape(const ImportRequest& given, Shape shape, Format format)
{
    const std::vector<size_t>& size = given.size;
    const size_t axes = axisCount(shape);
    const bool hasExtraAxes = size.size() > axes && std::any_of(size.begin() + static_cast<int>(axes), size.end(),
                                                                [](size_t n) { return n > 1; });
    if (hasExtraAxes || (size.size() < axes && !isCube(shape))) {
        return fail(ErrorKind::BadArgument, "The size of a {} has {}; you gave {}.{}", shapeNoun(shape),
                    counted(axes, "number"), size.size(), isLayered(shape) ? " Give the layers with --layers." : "");
    }
    if (!isLayered(shape) && given.layers.value_or(1) != 1)
        return fail(ErrorKind::BadArgument, "The shape {} has no layers.", shapeName(shape));
    const Extent extent{size[0], size.size() > 1 ? size[1] : size[0], size.back()};
    return Descriptor::of(shape, extent, given.layers.value_or(1), format, given.flags.value_or(0));
}

Options questionOptions()
{
    return descriptorOptions() + apiDescriptorOptions();
}

Options apiDescriptorOptions()
{
    return {{"--extent", "W,H,D", "The driver's Width, Height and Depth, instead of --shape, --size and --layers"},
            {"--channel-desc", "X,Y,Z,W,KIND", "The runtime's channel descriptor, instead of --format"},
            {"--offset", "BYTES", "Of linear or pitch2d: where it starts within its allocation"}};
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
    if (given.pitch && question.descriptor.memory != Memory::Pitched)
        return fail(ErrorKind::BadArgument, "Only the shape pitch2d has a pitch.");
    if (arguments.has("--offset") && question.descriptor.memory == Memory::Array)
        return fail(ErrorKind::BadArgument, "Only the shapes linear and pitch2d have an offset.");
    question.descriptor.pitch = given.pitch.value_or(0);
    TB_TRY(arguments.read("--offset", question.descriptor.offset, parseCount));
    return question;
}

} // namespace tb::cli
