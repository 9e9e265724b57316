#pragma once

#include "bench/CopyRun.h"
#include "ui/widgets/Grid.h"

// A run of the benchmark as tables. Where the overlay has timed the same copy, its rate follows in brackets.
namespace tb::ui {

/// Sources down and destinations across, at the focus array's size.
void showCopyMatrix(Grid& grid, const CopyRun& run, const CopyRun& overlay, bool byEvents);
void showStreamGains(Grid& grid, const CopyRun& run);
void showAllCopies(Grid& grid, const CopyRun& run, const CopyRun& overlay);
/// Each whole chain beside its level 0 alone.
void showMipChains(Grid& grid, const CopyRun& run, const CopyRun& overlay);

/// The copy whose cell or row is selected in a table of this run, or null.
const CopyResult* selectedCopy(const Grid& grid, const CopyRun& run);

} // namespace tb::ui
