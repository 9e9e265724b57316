#pragma once

// The tags of a TIFF file that say what its values mean, and those that are only carried along.

#include "io/Encoder.h"
#include "io/codecs/TiffFile.h"

namespace tb {

/// A count such as "images" or "channels" from ImageJ's description; 0 where there is none.
size_t imageJCount(const TiffFile& tiff, std::string_view name);

/// From the current directory, for a decoder that has its descriptor.
void readTiffMetadata(const TiffFile& tiff, Decoder& decoder);

/// Sets them in the current directory. `shape` is the description of a tensor's axes, for where none was kept.
void writeTiffMetadata(TIFF* tiff, const TexelSource& source, bool isFirstPage, const std::string& shape = {});

/// Stands for the pages of a tensor in the two functions above.
Descriptor describedTiffPages(size_t width, size_t height, size_t pages);

} // namespace tb
