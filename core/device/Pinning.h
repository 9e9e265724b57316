#pragma once

#include "base/Text.h"

namespace tb {

class Device;

/// A note where a GPU's driver refuses to pin host memory, which makes its copies slower. On the device's thread.
Notes pinningNotes(Device& device);

} // namespace tb
