#include "app/cli/LargestReport.h"

#include "app/cli/ArrayOptions.h"
#include "app/cli/ArrayReport.h"
#include "app/cli/DescriptorQuestion.h"
#include "limits/MoreLayers.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb::cli {
namespace {

/// By Dimension.
constexpr std::array kSideOptions{"--width", "--height", "--depth"};

Result<Shape> shapeAskedFor(const Arguments& arguments, const ImportRequest& given)
{
    std::vector<size_t> proportions;
    TB_TRY(arguments.read("--proportions", proportions, parseProportions));
    if (arguments.has("--depth") || proportions.size() == 3)
        return given.shape.value_or(Shape::ThreeD);
    return given.shape.value_or(given.layers ? Shape::TwoDLayered : Shape::TwoD);
}

/// Whatever the options give is fixed.
Result<SizeQuestion> readSizeQuestion(const Arguments& arguments, const ImportRequest& given, const Descriptor& like)
{
    SizeQuestion question = questionLike(like);
    question.mipLevels = std::min(given.mipLevels.value_or(0), kEveryMipLevel);
    question.pitch = given.pitch.value_or(0);
    if (!given.size.empty())
        question.fixed = {like.size().width, like.size().height, like.size().depth, std::nullopt};
    question[Dimension::Layers] = given.layers;
    for (size_t side = 0; side < kSideOptions.size(); ++side) {
        if (!arguments.has(kSideOptions[side]))
            continue;
        if (!given.size.empty())
            return fail(ErrorKind::BadArgument, "--size fixes every side: leave out {}.", kSideOptions[side]);
        if (!hasDimension(question.shape, kDimensions[side]))
            return fail(ErrorKind::BadArgument, "A {} has no {} of its own.", shapeNoun(question.shape),
                        kSideOptions[side]);
        TB_TRY(arguments.read(kSideOptions[side], question.fixed[side], parseCount));
    }
    TB_TRY(arguments.read("--proportions", question.proportions, parseProportions));
    return question;
}

Json largestJson(const LargestArray& largest)
{
    Json stops = Json::object();
    for (const SizeStop& stop : largest.stops) {
        for (const Dimension dimension : stop.dimensions)
            stops[std::string(dimensionName(Shape::ThreeD, dimension))] = stop.cause;
    }
    Json json = descriptorJson(largest.descriptor);
    json.update({{"footprint", largest.footprint}, {"bound", largest.bound}, {"stopped_by", stops}});
    return json;
}

void printLargest(Report& report, std::string_view title, const LargestArray& largest)
{
    report.line("{:<12} {}\n{:<12} {}\n{:<12} {}", title, summary(largest.descriptor), "",
                footprintText(largest.descriptor, largest.footprint), "", largest.bound);
}

/// Leaves out the `largest` and the array that was given, where the report has them above. An array that meets several
/// goals is described once.
void printSolutions(Report& report, const std::vector<LargestArray>& solutions, const LargestArray* largest)
{
    for (const LargestArray& solution : solutions) {
        if (largest != nullptr && (solution.goal == SizeGoal::Given || solution.descriptor == largest->descriptor))
            continue;
        const LargestArray& first = *std::ranges::find(solutions, solution.descriptor, &LargestArray::descriptor);
        if (&first == &solution)
            printLargest(report, goalName(solution.goal), solution);
        else
            report.line("{:<12} the same as {}", goalName(solution.goal), goalName(first.goal));
    }
}

void reportGivenArray(Report& report, const Descriptor& array, const Room& room)
{
    const std::optional<size_t> footprint = room.footprint(array);
    report.json().update({{"bytes", arrayBytes(array)}, {"footprint", footprint}});
    report.line("{:<12} {}\n{:<12} {}", "array", summary(array), "", footprintText(array, footprint));

    const MoreLayers found = findMoreLayers(array, false, room);
    const auto count = [](const Result<LargestArray>& most) { return most ? layerCount(most->descriptor) : 0; };
    report.json()["more"] = {{"unit", layerNoun(found.shape)},
                             {"present", found.present},
                             {"can_add", found.more()},
                             {"beside", count(found.beside)},
                             {"instead", count(found.instead)}};
    report.line("{:<12} Once it exists: {}", "more", toLower(moreLayersHeadline(found)));
    for (const std::string& line : moreLayersDetails(found))
        report.line("{:<12} {}", "", line);
}

} // namespace

Options largestOptions()
{
    return descriptorOptions() +
           Options{{"--width", "N", "Fix the width, or a cube's side; the sizes that are not given are solved for"},
                   {"--height", "N", "Fix the height"},
                   {"--depth", "N", "Fix the depth of a 3D array"},
                   {"--proportions", "W:H[:D]", "Also find the largest array of these proportions, as in 16:9"}};
}

Result<void> reportLargest(Invocation& invocation, const Limits& limits, Device* device)
{
    const Arguments& arguments = invocation.arguments();
    Report& report = invocation.report();
    ImportRequest given;
    TB_TRY(readDescriptorOptions(arguments, given));
    if (!given.format)
        return fail(ErrorKind::BadArgument, "Give the array's --format.");
    const Shape shape = TB_TRY(shapeAskedFor(arguments, given));
    Descriptor like = Descriptor::of(shape, {}, given.layers.value_or(1), *given.format, given.flags.value_or(0),
                                     given.mipLevels ? 1 : 0);
    if (!given.size.empty()) {
        like = TB_TRY(readQuestion(arguments)).descriptor;
        TB_TRY(refuseProblems(validate(like, limits).problems));
    }
    const SizeQuestion question = TB_TRY(readSizeQuestion(arguments, given, like));
    const Room room = TB_TRY(Room::of(limits, device));
    const LargestArray largest = TB_TRY(findLargestArray(like, room));
    const Result<std::vector<LargestArray>> solutions = solveSizes(question, room);
    const bool fixesSide = std::ranges::any_of(kSideOptions, [&](const char* side) { return arguments.has(side); });
    // The footprint of a --size is of interest also where it does not fit.
    if (!solutions && (fixesSide || !question.proportions.empty()))
        return Failure(solutions.error());

    if (!given.size.empty())
        reportGivenArray(report, like, room);
    report.json()["largest"] = largestJson(largest);
    if (!fixesSide)
        printLargest(report, "largest", largest);
    Json& listed = report.json()["solutions"] = Json::array();
    for (const LargestArray& solution : solutions.value_or(std::vector<LargestArray>{})) {
        Json json = largestJson(solution);
        json["goal"] = goalName(solution.goal);
        listed.push_back(json);
    }
    if (solutions)
        printSolutions(report, *solutions, fixesSide ? nullptr : &largest);
    return {};
}

} // namespace tb::cli
