#pragma once

// The names and spellings of shapes, faces and sizes that the window and the command line share.

#include "model/Descriptor.h"

#include <vector>

namespace tb {

/// "cubemap-layered".
std::string_view shapeName(Shape shape);
/// For sentences: "layered cubemap".
std::string_view shapeNoun(Shape shape);
Result<Shape> parseShape(std::string_view text);
/// "layer", "cube" or "slice".
std::string_view layerNoun(Shape shape);

/// "+x" to "-z".
std::string_view faceName(size_t face);
/// "+X" to "-Z".
std::string_view faceLabel(size_t face);
Result<size_t> parseFace(std::string_view text);

Result<size_t> parseCount(std::string_view text);
/// One to three numbers, as in "640x480" or "8,8,6".
Result<std::vector<size_t>> parseDimensions(std::string_view text);

/// "1024", "640x480" or "64x64x32", by the shape.
std::string sizeText(const Descriptor& descriptor);
/// "cubemap-layered 512x512, 4 cubes, f16x4, 10 mip levels, flags surface".
std::string summary(const Descriptor& descriptor);
/// "1024 bytes: 1000 of texels and 24 of padding".
std::string pitchText(const Descriptor& descriptor);
/// "Width=512 Height=512 Depth=24 Format=CU_AD_FORMAT_HALF NumChannels=4 Flags=0x7".
std::string driverText(const Descriptor& descriptor);
/// Names an image of a level: "cube 1, face -Y", "layer 3", "slice 7". Empty for shapes with one image.
std::string imageName(const Descriptor& descriptor, size_t image);
/// "row 3, layer 2, mip 1" for "row 3", with only the parts that the array has.
std::string withImageAndLevel(std::string within, const Descriptor& descriptor, size_t image, size_t level);

} // namespace tb
