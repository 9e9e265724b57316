#pragma once

// One function for each entry of the registry, defined in the file named after its format.

#include "io/Registry.h"

namespace tb {

Reader bmpReader();
Reader ddsReader();
Reader exrReader();
Reader jpegReader();
Reader ktx1Reader();
Reader ktx2Reader();
Reader npyReader();
Reader pfmReader();
Reader pngReader();
Reader pnmReader();
Reader radianceReader();
Reader tgaReader();
Reader tiffReader();
Reader webpReader();

Encoder ddsEncoder();
Encoder exrEncoder();
Encoder jpegEncoder();
Encoder ktx2Encoder();
Encoder npyEncoder();
Encoder pngEncoder();
Encoder radianceEncoder();
Encoder rawEncoder();
Encoder tiffEncoder();

} // namespace tb
