#pragma once

#include "view/Composition.h"

#include <string>
#include <vector>

namespace tb::ui {

/// The options with which `texelbench-cli render` draws this view of this array, pixel for pixel. They are words, not
/// yet quoted for a shell, and leave out the input and the output. It fails with a sentence that names a setting which
/// no option can give.
Result<std::vector<std::string>> renderArguments(const Descriptor& descriptor, const Tags& tags,
                                                 const ViewSettings& view, const Viewport& viewport);

} // namespace tb::ui
