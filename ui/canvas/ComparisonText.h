#pragma once

// How the bar above the canvas words a comparison.

#include "ui/state/Comparisons.h"

namespace tb::ui {

/// The figures of the scope, for which the findings stand in while that is the whole. Null until they are there.
const Result<Comparison>* shownFigures(const Comparisons& comparisons, const Comparer& comparer);

/// The largest error, the RMSE and the PSNR, or why there are none.
QString findingsText(const Comparer& comparer, const Result<Comparison>* figures);
/// The SSIM and the relative MSE. Empty where the arrays are equal.
QString similarityText(const Comparer& comparer);
/// For a tooltip.
QString findingsDetails(const Comparer& comparer, const Result<Comparison>* figures);
/// What has happened to the second array's file. May be empty.
QString noticeText(const Comparer& comparer);

} // namespace tb::ui
