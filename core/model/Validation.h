#pragma once

#include "base/Text.h"
#include "model/Limits.h"

#include <optional>

namespace tb {

struct Problem {
    std::string rule;    ///< A stable name for scripts, such as "cubemap-square".
    std::string message; ///< What is wrong, with the numbers.
    std::string fix;
};

struct Validation {
    std::vector<Problem> problems; ///< Every broken rule.
    Notes notes;
    /// The nearest descriptor that breaks no rule; the given one where that is valid.
    Descriptor nearest;
    /// Where a size is beyond its limit: a legal descriptor of another shape that holds every texel, if there is one.
    std::optional<Descriptor> reshaped;
    /// What could not be judged, as in "whether this GPU has sparse arrays". It makes no descriptor invalid.
    std::vector<std::string> notKnown;

    bool isValid() const { return problems.empty(); }
};

/// Judges a descriptor as the driver would, by the rules alone: memory is not considered.
/// `intended` is the shape that the user named, if any; a zero size would otherwise pass as a different shape.
Validation validate(const Descriptor& descriptor, const Limits& limits, std::optional<Shape> intended = std::nullopt);

/// "It is not known whether this GPU has sparse arrays.", or nothing.
std::string notKnownText(const Validation& validation);

/// Fails with every problem and its fix, and for the valid flags that leave an array without memory of its own.
Result<void> checkCreatable(const Descriptor& descriptor, const Limits& limits);

/// Fails with each problem and its fix, if there is any.
Result<void> refuseProblems(const std::vector<Problem>& problems);

/// Adds the surface flag where the result is legal: kernels then work on the array in place.
Descriptor withSurfaceWhereLegal(const Descriptor& descriptor, const Limits& limits);

} // namespace tb
