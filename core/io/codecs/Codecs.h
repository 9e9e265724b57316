#pragma once

// One function for each entry of the registry, defined in the file named after its format.

#include "io/Registry.h"

namespace tb {

Reader astcReader();
Reader bmpReader();
Reader bufferViewReader();
Reader cubeTableReader();
Reader ddsReader();
Reader exrReader();
Reader flowReader();
Reader hdf5Reader();
Reader jpegReader();
Reader ktx1Reader();
Reader ktx2Reader();
Reader npyReader();
Reader npzReader();
Reader pfmReader();
Reader pngReader();
Reader pnmReader();
Reader radianceReader();
Reader safetensorsReader();
Reader shardIndexReader();
Reader tgaReader();
Reader tiffReader();
Reader torchReader();
Reader webpReader();
Reader y4mReader();

Encoder ddsEncoder();
Encoder exrEncoder();
Encoder jpegEncoder();
Encoder ktx2Encoder();
Encoder npyEncoder();
Encoder npzEncoder();
Encoder pngEncoder();
Encoder radianceEncoder();
Encoder rawEncoder();
Encoder safetensorsEncoder();
Encoder tiffEncoder();

} // namespace tb
