#pragma once

// The tags of a TIFF file that say what its values mean, and those that are only carried along.

#include "io/Encoder.h"
#include "io/codecs/TiffFile.h"

namespace tb {

/// A count such as "images" or "channels" from ImageJ's description; 0 where there is none.
size_t imageJCount(const TiffFile& tiff, std::string_view name);

/// From the current directory, for a decoder that has its descriptor.
void readTiffMetadata(const TiffFile& tiff, Decoder& decoder);

/// Sets them in the current directory.
void writeTiffMetadata(TIFF* tiff, const TexelSource& source, bool isFirstPage);

} // namespace tb
