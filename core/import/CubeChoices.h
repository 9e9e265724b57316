#pragma once

#include "import/Arrangement.h"
#include "io/FileNames.h"

namespace tb {

/// Replaces, exchanges, turns and mirrors the faces of arranged cubes, as the request says for all and for each.
Result<void> applyCubeChoices(const ImportRequest& request, const FileNames& names, Arrangement& arrangement);

} // namespace tb
