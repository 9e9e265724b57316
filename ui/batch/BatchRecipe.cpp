#include "ui/batch/BatchRecipe.h"

#include "batch/NameFields.h"
#include "edits/Steps.h"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <variant>
#include <vector>

namespace tb::ui {
namespace {

/// Leaves out what names the array's own files, or says how several of them make one array.
ImportRequest settingsForOneFile(ImportRequest request, bool hadSeveral)
{
    request.inputs.clear();
    request.faceFiles = {};
    request.cubes.clear();
    request.keepsTensor = request.takesNewest = request.plainNames = false;
    if (hadSeveral) {
        request.faces = kFacesAsFound;
        request.layers.reset();
        request.levelFiles.reset();
        request.selection.slices.reset();
        if (request.layout == CubeLayout::Faces)
            request.layout.reset();
        if (request.shape && isCube(*request.shape)) {
            request.shape = Shape::Cubemap;
        } else {
            request.shape.reset();
            request.size.resize(std::min<size_t>(request.size.size(), 2));
        }
        request.reading.shape.reset();
    }
    return request;
}

Result<void> addStepToRecipe(const HistoryStep& step, bool isResliced, const Path& file, BatchRecipe& recipe)
{
    if (step.slice && !step.slice->isWhole())
        return fail(ErrorKind::BadArgument, "The step {} changed one slice of a tensor, which other files may lack.",
                    step.name);
    if (step.slice && isResliced && recipe.pattern.steps.empty())
        recipe.pattern.input.reading.slice = {.axes = step.slice->slicing.axes, .part = step.slice->slicing.part};
    for (const Edit& edit : *step.edits) {
        if (!stepText(edit))
            return fail(ErrorKind::BadArgument,
                        "The step {} cannot be repeated on other files, since it has no form as a step of the command "
                        "line. Undo it first.",
                        step.name);
        const Edit general = TB_TRY(withSiblingFields(edit, file));
        if (TB_TRY(stepText(general)).find("{folder}/{base}") != std::string::npos)
            recipe.filter = '*' + file.filename().string().substr(fillFields("{base}", file).size());
        recipe.pattern.steps.push_back(general);
    }
    return {};
}

} // namespace

Result<BatchRecipe> recipeOf(const ArrayState& array)
{
    if (!array.start)
        return fail(ErrorKind::BadArgument, "The history of {} does not go back to when it was opened.", array.name);
    BatchRecipe recipe;
    Conversion& pattern = recipe.pattern;
    Path file;
    if (const std::vector<Path> inputs = inputsOf(array.start->source); !inputs.empty()) {
        const auto& request = std::get<ImportRequest>(*array.start->source);
        std::error_code ignored;
        recipe.source = absolute(inputs.front(), ignored);
        if (inputs.size() == 1 && !is_directory(recipe.source, ignored))
            file = recipe.source;
        pattern.input = settingsForOneFile(request, file.empty() && !request.takesNewest);
    }
    for (size_t index = array.start->position; index < array.history.position; ++index)
        TB_TRY(addStepToRecipe(array.history.steps[index], array.isResliced, file, recipe));
    // As on the command line, where these hold for the save too.
    pattern.output.normalize = pattern.input.normalize;
    pattern.output.keepValues = pattern.input.keepValues && pattern.steps.empty();
    return recipe;
}

} // namespace tb::ui
