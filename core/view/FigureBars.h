#pragma once

// What the color bars and scale bars of a figure say.

#include "view/ColorScale.h"
#include "view/Figure.h"

namespace tb {

/// "absolute error", or "SSIM".
std::string errorCaption(ErrorView error);

/// That of the pane's values, and that of a heat map over them. Colors, labels and lit surfaces have none.
std::vector<ColorScale> colorScalesOf(const FigurePane& pane, const Composition& composition);

/// How far a pixel reaches across, in the unit of the spacing. Empty where the view has no one scale.
std::optional<double> lengthPerPixel(const PaneContents& contents, const Composition& composition);
/// The largest of 1, 2 or 5 times a power of ten that is at most `most`.
double roundLength(double most);
/// "50 µm". It names the axis where the other one has another scale.
std::string scaleBarText(const PaneContents& contents, double length);

} // namespace tb
