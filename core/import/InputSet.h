#pragma once

#include "import/ImportRequest.h"
#include "io/FileNames.h"
#include "io/Registry.h"

namespace tb {

/// The files that a request's inputs name. They keep the order in which they were given, except that those of a folder,
/// or of a shell's `*`, are sorted as a series. A folder gives its images, and notes the rest; one without images gives
/// those of its subfolders, so that a folder of cubes can be opened. For raw data, which cannot be recognized, it gives
/// all that are not hidden.
Result<std::vector<Path>> listInputFiles(const ImportRequest& request, Notes& notes);
bool isTakenFromFolder(const Path& file, bool isRaw);
/// The files that a request gives to faces, of all cubes or of one.
std::vector<Path> assignedFiles(const ImportRequest& request);

/// Files sorted into cubes by their names.
struct NamedCubes {
    using Cube = std::array<Path, kFaces>; ///< A missing face is empty.

    std::vector<Cube> cubes;
    std::vector<Path> others;     ///< Not named as a face of any of them.
    std::vector<Path> duplicates; ///< Named as a face that another file has taken.
};

/// Counts as a cube each set of files that names at least `fewestFaces` faces. Two are too few to go by unasked:
/// "left" and "right" may be a stereo pair. Cubes are in the order of their first files. For `plainNames`, see
/// ImportRequest.
NamedCubes findNamedCubes(const std::vector<Path>& files, size_t fewestFaces = 4, bool plainNames = false);

/// Reads the headers on several threads.
Result<std::vector<SourceFile>> openSourceFiles(const std::vector<Path>& paths, const ReadOptions& options);
/// The same for files of a larger set, among which `names` tells them apart.
Result<std::vector<SourceFile>> openSourceFiles(const std::vector<Path>& paths, const ReadOptions& options,
                                                const FileNames& names);

/// Has the rows turned the right way up as they are loaded, so that no tag need say how they are stored.
void turnRowsUpright(Decoder& decoder);

} // namespace tb
