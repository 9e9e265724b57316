#pragma once

#include "device/Backend.h"

namespace tb {

/// The back ends of this build, in the order that "auto" tries them.
Backends allBackends();

} // namespace tb
