#pragma once

// What New Array made last, in this start or an earlier one.

#include "io/ArrayDescription.h"

namespace tb::ui {

/// Empty where nothing is stored, or nothing that this version can read. It may break the current device's limits.
std::optional<ArrayDescription> lastNewArray();
void setLastNewArray(const ArrayDescription& description);

} // namespace tb::ui
