#pragma once

#include "ui/widgets/Grid.h"
#include "workflows/bench/CopyRun.h"

// A run of the benchmark as tables.
namespace tb::ui {

/// Sources down and destinations across, at the focus array's size.
void showCopyMatrix(Grid& grid, const CopyRun& run, bool byEvents);
void showStreamGains(Grid& grid, const CopyRun& run);
void showAllCopies(Grid& grid, const CopyRun& run);

} // namespace tb::ui
