#pragma once

// The chunks of a PNG file that say what its values mean, and those that are only carried along.

#include "io/Encoder.h"

#include <png.h>

namespace tb {

/// Sets the tags, the orientation and what is left out. libpng has read the file up to its texels.
Result<void> readPngChunks(const InputFile& file, png_structp png, png_infop info, Decoder& decoder);

/// Whether PNG can say this color's curve and primaries.
bool fitsPng(const Tags& tags, bool isGray);
/// The chunks that libpng does not make, which follow its header.
std::vector<MetadataEntry> otherPngChunks(const TexelSource& source);
/// May leave through libpng's error handler. `profile` is that of pngProfile().
void setPngColor(png_structp png, png_infop info, const Tags& tags, std::string_view profile);
/// Empty where the file needs none.
std::string pngProfile(const Tags& tags);

} // namespace tb
