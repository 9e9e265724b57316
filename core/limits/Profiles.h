#pragma once

#include "base/Error.h"
#include "model/Limits.h"

#include <string>

namespace tb {

/// A file or, where there is none of that name, what findBuiltInProfile() finds. The error lists the names.
Result<Limits> readProfile(const std::string& name);

/// "RTX 4090 (published limits)", or the name alone for a device or a recording of one.
std::string profileTitle(const Limits& limits);

} // namespace tb
