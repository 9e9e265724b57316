#pragma once

#include "io/Registry.h"

namespace tb {

/// The files that some paths name, in natural order. A folder gives its images, and notes the rest; one without images
/// gives those of its subfolders, so that a folder of cubes can be opened.
/// For raw data, which cannot be recognized, `everyFile` takes all that are not hidden.
Result<std::vector<Path>> listInputFiles(const std::vector<Path>& inputs, Notes& notes, bool everyFile = false);

/// Files sorted into cubes by their names.
struct NamedCubes {
    using Cube = std::array<Path, kFaces>; ///< A missing face is empty.

    std::vector<Cube> cubes;
    std::vector<Path> others;     ///< Not named as a face of any of them.
    std::vector<Path> duplicates; ///< Named as a face that another file has taken.
};

/// Counts as a cube each set of files that names at least `fewestFaces` faces. Two are too few to go by unasked:
/// "left" and "right" may be a stereo pair.
NamedCubes findNamedCubes(const std::vector<Path>& files, size_t fewestFaces = 4);

/// Reads the headers on several threads.
Result<std::vector<SourceFile>> openSourceFiles(const std::vector<Path>& paths, const ReadOptions& options);

/// "a.png, b.png and 3 more".
std::string fileNames(const std::vector<Path>& paths);

} // namespace tb
