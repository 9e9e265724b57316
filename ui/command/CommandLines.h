#pragma once

// Copy as Command: the shell lines that make an array and its view again, with the same bits.

#include "batch/Conversion.h"
#include "engine/State.h"
#include "view/Composition.h"

namespace tb::ui {

/// One word for a POSIX shell, which takes it as text whatever bytes it has.
std::string shellWord(std::string_view word);

/// The line that makes the array from its source and history, as a new file in the shell's folder. Fails with a
/// sentence that names the source or the step which no command can give.
Result<std::string> arrayCommand(const ArrayState& array);
/// The line that draws a view into a new PNG file. It reads the source where that is all it needs, and else the file
/// of arrayCommand().
Result<std::string> viewCommand(const ArrayState& array, const ViewSettings& view, const Viewport& viewport);

/// The line for a batch. It does not replace files.
Result<std::string> batchCommand(const Conversion& pattern);

} // namespace tb::ui
