#pragma once

// A series is saved under one name, such as sky.png, to which each file adds a number, a face or both: sky_007.png,
// sky_px.png, sky_007_px.png.

#include "base/Text.h"
#include "io/InputFile.h"

namespace tb {

/// The files that go on from `series` where it replaces a longer one. Fails if other files beside it are named as
/// members too, since they would be opened with it and may be anybody's. One file alone is no series.
Result<std::vector<Path>> restOfOldSeries(const std::vector<Path>& series);

/// What a command is going to write, as far as that is known before its input is.
struct OutputNames {
    Path path; ///< Empty if it writes nothing.
    bool mayBeNumbered = false;
    bool mayBeFaces = false;
};

/// Takes what an earlier run of the command wrote out of a folder's images. Where nothing else is there, the images
/// stay: they are changed in place. `hasSubfolders` tells that there may be more input further down.
void leaveOutOutputs(std::vector<Path>& images, const OutputNames& output, bool hasSubfolders, Notes& notes);

} // namespace tb
