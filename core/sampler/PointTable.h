#pragma once

#include "base/Text.h"
#include "sampler/Sampler.h"

namespace tb {

/// Reads a point from each row of a table, as spreadsheets and scripts save one. A header may name the columns. Empty
/// rows, titles and comments are passed over, and `notes` tells of the headings and columns that were. Each point has
/// the LOD and gradients of `common`. An error names the line.
Result<std::vector<FetchPoint>> parsePointTable(Shape shape, std::string_view text, const FetchPoint& common,
                                                Notes& notes);

} // namespace tb
