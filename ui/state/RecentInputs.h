#pragma once

#include "io/InputFile.h"

// What was opened or saved lately, in the user's settings. An entry is the files or the folder of one array.

namespace tb::ui {

/// The latest first.
std::vector<std::vector<Path>> recentInputs();
void addRecentInputs(const std::vector<Path>& inputs);
void clearRecentInputs();

} // namespace tb::ui
