#pragma once

// A series is saved under one name, such as sky.png, to which each file adds a number, a face or both: sky_007.png,
// sky_px.png, sky_007_px.png. Where each mip level has files of its own, the level comes first: sky_mip2_px.png.

#include "base/Text.h"
#include "io/InputFile.h"

namespace tb {

/// The files that go on from `series` where it replaces a longer one. Fails if other files beside it are named as
/// members too, since they would be opened with it and may be anybody's. One file alone is no series.
Result<std::vector<Path>> restOfOldSeries(const std::vector<Path>& series);

/// The name under which one mip level is saved: sky_mip2.png.
Path levelPath(const Path& name, size_t level);
/// The files of the levels from `count` on, where a save of `count` levels replaces a longer chain. Fails if it
/// replaces none, since they would be opened with it and may be anybody's.
Result<std::vector<Path>> restOfOldLevels(const Path& name, size_t count, bool replacesChain);

/// What a command is going to write, as far as that is known before its input is.
struct OutputNames {
    Path path; ///< Empty if it writes nothing.
    bool mayBeNumbered = false;
    bool mayBeFaces = false;
    bool mayBeLevels = false;
};

/// Takes what an earlier run of the command wrote out of a folder's images. Where nothing else is there, the images
/// stay: they are changed in place. `hasSubfolders` tells that there may be more input further down.
void leaveOutOutputs(std::vector<Path>& images, const OutputNames& output, bool hasSubfolders, Notes& notes);

} // namespace tb
