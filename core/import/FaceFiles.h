#pragma once

// Files that each hold one face of a cube.

#include "import/ImportRequest.h"
#include "io/FileNames.h"

namespace tb {

/// True where the request's options make sense for cubes alone.
bool asksForCube(const ImportRequest& request);

/// The files in the order of their faces, where names or the request tell it; else empty.
Result<std::vector<Path>> orderAsFaces(std::vector<Path> files, const ImportRequest& request, const FileNames& names,
                                       Notes& notes);

/// For each six files, the order and the orientation in which their edges meet. What the user assigned stays.
Result<std::vector<FaceChoices>> followFaceEdges(const ImportRequest& request, const std::vector<SourceFile>& files,
                                                 Notes& notes);

/// Puts each six files where `placed` says.
void placeFaceFiles(const std::vector<FaceChoices>& placed, std::vector<SourceFile>& files);

} // namespace tb
