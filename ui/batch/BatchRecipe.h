#pragma once

#include "batch/Conversion.h"
#include "engine/State.h"

#include <string>

namespace tb::ui {

/// What has been done to an array, in a form that suits other files.
struct BatchRecipe {
    Conversion pattern; ///< Without inputs, and without a path for the output.
    Path source;        ///< The file or folder that the array was opened from. Empty if there is none.
    /// Where the steps read the other maps of the source's material: the wildcards for the maps of the source's kind.
    std::string filter;
};

/// Of the steps since the array was opened or last reloaded, whether or not it has been saved since. Fails with a
/// sentence that names the step which cannot be repeated.
Result<BatchRecipe> recipeOf(const ArrayState& array);

} // namespace tb::ui
