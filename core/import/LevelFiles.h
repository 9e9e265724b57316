#pragma once

#include "import/ImportRequest.h"
#include "io/FileNames.h"

namespace tb {

/// Sorts files into mip levels, finest first, where a number in their names or folders counts up while their sizes
/// shrink: m1_px.png, sky_mip1.png, lod1/px.png, sky_posx_1_128x128.tga. Files that differ only in their level are in
/// the same order. Anything else gives one list, `files` itself. A gap among the levels is refused; their sizes are
/// left for the plan to check.
Result<std::vector<std::vector<Path>>> sortIntoLevels(const std::vector<Path>& files, const ImportRequest& request,
                                                      const FileNames& names, Notes& notes);

} // namespace tb
