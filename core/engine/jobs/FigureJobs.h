#pragma once

// The jobs that make a figure. None of them changes an open array.

#include "capture/Shown.h"
#include "import/ImportRequest.h"
#include "view/Drawing.h"
#include "view/FigureSeries.h"

#include <variant>

namespace tb {

struct JobContext;

/// What an array held at another step of a capture or a running program. It stays as it is for std::monostate.
using ArrayVersion = std::variant<std::monostate, ImportRequest, ShownPtr>;

/// One pane in one picture of a series that changes values. The job's target has the inputs of sourcesInSeries().
struct PaneAtStep {
    FigurePane pane;
    Series series;
    size_t index = 0;
    std::vector<ArrayVersion> versions; ///< Empty, or one for each array of the target.
};

struct FindStepRanges {
    PaneAtStep step;
    Result<SeriesRanges> run(JobContext& context) const;
};

struct DrawStep {
    PaneAtStep step;
    Composition composition;
    Result<DrawnView> run(JobContext& context) const;
};

struct PaintedFigure {
    Frame picture;
    std::string png; ///< Empty unless it was asked for.
};

/// Needs no target.
struct PaintFigure {
    Figure figure;
    std::vector<DrawnView> drawn;
    bool makesPng = false;
    Result<PaintedFigure> run(JobContext& context) const;
};

} // namespace tb
