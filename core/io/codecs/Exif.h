#pragma once

#include "texel/Orientation.h"

#include <string>
#include <string_view>

namespace tb {

/// What turns a stored image upright, for the values 1 to 8 of the EXIF and TIFF orientation tag.
texel::Orientation orientationFromTag(unsigned value);

/// The same from the TIFF structure inside an EXIF block. Damaged or absent metadata changes nothing.
texel::Orientation orientationFromExif(std::string_view tiff);

/// The same block, saying that the picture is stored upright.
std::string withUprightExif(std::string tiff);

} // namespace tb
