#pragma once

// One function for each entry of the registry, defined in the file named after its format.

#include "io/Registry.h"

namespace tb {

Reader exrReader();
Reader jpegReader();
Reader pngReader();
Reader radianceReader();

Encoder exrEncoder();
Encoder npyEncoder();
Encoder pngEncoder();

} // namespace tb
