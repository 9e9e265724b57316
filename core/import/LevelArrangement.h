#pragma once

#include "import/Arrangement.h"
#include "io/FileNames.h"

namespace tb {

/// Arranges the files of one mip level, or those that hold all levels. The faces of a coarser level go where `finest`
/// has put its own.
Result<Arrangement> arrangeLevel(const ImportRequest& request, const std::vector<Path>& paths, const FileNames& names,
                                 const Arrangement* finest, Notes& notes);

} // namespace tb
