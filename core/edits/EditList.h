#pragma once

#include "edits/EditKind.h"

// The edits of each source file. EditList.cpp joins them.

namespace tb {

std::vector<EditKind> fillEdits();
std::vector<EditKind> paintEdits();
std::vector<EditKind> patternEdits();
std::vector<EditKind> clipboardEdits();
std::vector<EditKind> fileEdits();
std::vector<EditKind> orientEdits();
std::vector<EditKind> swizzleEdits();
std::vector<EditKind> adjustEdits();
std::vector<EditKind> clampEdits();
std::vector<EditKind> layerEdits();
std::vector<EditKind> faceEdits();
std::vector<EditKind> sizeEdits();
std::vector<EditKind> redefineEdits();
std::vector<EditKind> tagEdits();
std::vector<EditKind> mipEdits();
std::vector<EditKind> lightingEdits();
std::vector<EditKind> packEdits();
std::vector<EditKind> normalEdits();
std::vector<EditKind> alphaEdits();

} // namespace tb
