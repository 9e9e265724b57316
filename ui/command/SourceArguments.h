#pragma once

#include "import/ArraySource.h"

namespace tb::ui {

/// The inputs and options with which a verb of texelbench-cli loads the same bits and tags as `source` does. The words
/// are not quoted, and paths are absolute. Those for a zeroed array have no input, which only `edit` takes. Fails with
/// a sentence that names what the command line cannot say.
Result<std::vector<std::string>> sourceArguments(const ArraySource& source);

} // namespace tb::ui
