#pragma once

#include <string>
#include <vector>

// Round numbers along an axis or a color bar.

namespace tb {

/// The smallest of 1, 2 or 5 times a power of ten that is at least `rough`, which must be positive.
double roundStep(double rough);

/// The multiples of `step` from `low` to `high`, rising; at most 100.
std::vector<double> ticksEvery(double step, double low, double high);

/// The finest round step that has at most `most` multiples between the ends, which may come in either order. 0 where
/// they are equal or not finite.
double tickStep(double low, double high, int most);

/// The multiples of tickStep(), rising. Equal ends give that one number, and ends that are not finite none.
std::vector<double> roundTicks(double low, double high, int most);

/// With the digits that tell it from its neighbours at `step`: "0.50" for a step of 0.05, and "2.5e-7". A step of 0
/// gives six digits.
std::string tickText(double value, double step);

} // namespace tb
