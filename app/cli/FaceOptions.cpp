#include "app/cli/FaceOptions.h"

#include "base/NumberText.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <map>

namespace tb::cli {
namespace {

/// A face, and its cube where one is named. Those without come first in a map.
using FaceOfCube = std::pair<std::optional<size_t>, size_t>;
using FaceAssignments = std::map<FaceOfCube, std::string>;

/// Each is [CUBE:]FACE=VALUE, as `form` tells the user.
Result<FaceAssignments> readAssignments(const std::vector<std::string>& texts, std::string_view form)
{
    FaceAssignments assignments;
    for (const std::string& text : texts) {
        const size_t equals = text.find('=');
        const std::vector<std::string> words = split(text.substr(0, equals), ":");
        if (equals == std::string::npos || equals + 1 == text.size() || words.size() > 2)
            return fail(ErrorKind::BadArgument, "It takes {}; you gave \"{}\".", form, text);
        FaceOfCube target;
        if (words.size() == 2)
            target.first = TB_TRY(parseCount(words.front()));
        target.second = TB_TRY(parseFace(words.back()));
        if (!assignments.try_emplace(target, text.substr(equals + 1)).second)
            return fail(ErrorKind::BadArgument, "The face {} is given twice.", faceName(target.second));
    }
    return assignments;
}

CubeChoices& choicesOf(size_t cube, ImportRequest& request)
{
    const auto found = std::ranges::find(request.cubes, cube, &CubeChoices::cube);
    return found != request.cubes.end() ? *found : request.cubes.emplace_back(CubeChoices{cube, {}, request.faces});
}

/// The source face, followed by the steps that turn it: "-x,transpose,flip-y".
Result<FaceChoice> parseFaceChoice(std::string_view text)
{
    constexpr std::array kStepNames{"transpose", "flip-x", "flip-y"};
    constexpr std::array<texel::Orientation, 3> kSteps{{{.transposed = true}, {.flipX = true}, {.flipY = true}}};
    const std::vector<std::string> words = split(text, ",");
    FaceChoice choice{};
    choice.source = TB_TRY(parseFace(words.front()));
    for (const std::string& word : std::span(words).subspan(1)) {
        const size_t step = TB_TRY(parseChoice(word, kStepNames));
        choice.orientation = choice.orientation.then(kSteps[step]);
    }
    return choice;
}

Result<void> readFaceChoices(const Arguments& arguments, ImportRequest& request)
{
    const FaceAssignments assignments =
        TB_TRY(readAssignments(arguments.all("--face-from"), "FACE=SOURCE or CUBE:FACE=SOURCE, as in +x=-x,flip-y"));
    for (const auto& [target, text] : assignments) {
        const FaceChoice choice = TB_TRY(parseFaceChoice(text));
        (target.first ? choicesOf(*target.first, request).faces : request.faces)[target.second] = choice;
    }
    return {};
}

Result<void> readFaceFiles(const Arguments& arguments, ImportRequest& request)
{
    const FaceAssignments assignments =
        TB_TRY(readAssignments(arguments.all("--face-file"), "FACE=FILE or CUBE:FACE=FILE, as in +y=sky.png"));
    for (const auto& [target, file] : assignments)
        (target.first ? choicesOf(*target.first, request).files : request.faceFiles)[target.second] = file;
    return {};
}

} // namespace

Result<void> readFaceOptions(const Arguments& arguments, ImportRequest& request)
{
    TB_TRY(attempting("use --face-from", readFaceChoices(arguments, request)));
    return attempting("use --face-file", readFaceFiles(arguments, request));
}

} // namespace tb::cli
