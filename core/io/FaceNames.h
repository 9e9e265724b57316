#pragma once

#include "io/InputFile.h"

#include <optional>

namespace tb {

struct NamedFace {
    size_t face;
    std::string cube; ///< The path without the face's part. The six files of one cube share it.
};

/// The face that a file's name tells: px, posx, pos-x, positive_x, xpos, +x, x+, right, rt, and so on. Front is +Z.
std::optional<NamedFace> faceFromFileName(const Path& path);

/// "px" to "nz": how the files of a cube are named when saving.
std::string_view faceFileSuffix(size_t face);

} // namespace tb
