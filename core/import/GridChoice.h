#pragma once

#include "import/ImportRequest.h"

namespace tb {

/// The grid that cuts the files into slices or layers, or none where each stays whole. Without one in the request, a
/// lone picture that is to become a volume or layers goes by the size and count that were asked for, and by its
/// proportions. It is refused where those leave several readings, or would only stretch it.
Result<std::optional<SliceGrid>> chooseGrid(const ImportRequest& request, const std::vector<SourceFile>& files,
                                            Notes& notes);

/// The strip of a lookup table of N x N x N texels, for a picture of N * N by N or the reverse.
std::optional<SliceGrid> lookupTableStrip(Extent picture);

} // namespace tb
