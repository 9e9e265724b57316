#pragma once

#include "model/Tags.h"

namespace tb {

/// The values in an array's source that it does not hold, and that the user has not chosen to leave out.
std::vector<Omission> missingValues(const Tags& tags);

/// Fails where bands or frames of the source are missing, for a result that is to stand for all of it.
Result<void> checkWhole(const Tags& tags);

/// "The file also has 2 more frames." Empty where nothing but metadata is left out, or what the user chose to.
std::string omissionsText(const Tags& tags);

} // namespace tb
