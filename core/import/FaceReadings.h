#pragma once

#include "import/ImportRequest.h"
#include "io/Registry.h"

namespace tb {

/// Where the six files of a cube belong, given in the order that their names suggest.
///
/// Programs disagree on where "front" and "left" are, so files named by direction are decoded, and the reading under
/// which their edges meet is taken. The names stand where the edges do not tell, and wherever they give axes.
Result<FaceChoices> placeNamedFaces(std::span<const SourceFile> files, Notes& notes);

} // namespace tb
