#pragma once

#include "io/InputFile.h"

#include <optional>
#include <vector>

namespace tb {

/// How a name tells its face. Only an axis means the same to every program.
enum class FaceWording : std::uint8_t {
    Axis,
    Direction,
    Loose ///< A letter, or a word such as "north" or "floor". It counts only in a set that has most of its faces.
};

struct NamedFace {
    size_t face;
    std::string cube; ///< The path without the face's part. The six files of one cube share it.
    FaceWording wording = FaceWording::Axis;
};

/// The face that a file's name tells: px, posx, pos-x, positive_x, xpos, +x, x+, right, rt, and so on. Front and north
/// are +Z.
std::optional<NamedFace> faceFromFileName(const Path& path);

/// The same for each of some files, which tells more: single letters such as r, l, u, d, f and b name faces too.
std::vector<std::optional<NamedFace>> facesFromFileNames(const std::vector<Path>& files);

/// "px" to "nz": how the files of a cube are named when saving.
std::string_view faceFileSuffix(size_t face);

} // namespace tb
