#pragma once

// The options of `render` for figures and series, and what it reports of them.

#include "app/cli/Report.h"
#include "app/cli/Verb.h"
#include "view/FigureSeries.h"

namespace tb::cli {

Options figureOptions();

/// Empty where the picture is no figure.
Result<std::optional<FigureStyle>> readFigureStyle(const Arguments& arguments);
/// With a frame that readView() takes.
Arguments argumentsForView(Arguments arguments, const std::optional<FigureStyle>& style);
Result<void> readTitles(const Arguments& arguments, std::vector<FigurePane>& panes);
/// Empty for one picture.
Result<std::optional<Series>> readSeries(const Arguments& arguments, const FigurePane& first);

/// "black" and "white".
Json rangeJson(const FigurePane& pane);
/// "panes", "color_bars" and "scale_bars".
Json figureJson(const std::vector<FigurePane>& panes, const Figure& figure);

} // namespace tb::cli
