#pragma once

#include "app/cli/Invocation.h"
#include "import/ImportRequest.h"
#include "measure/Compare.h"
#include "pixels/ArrayPart.h"

namespace tb::cli {

/// What `diff` compares, and what it lets pass.
struct DiffOptions {
    std::optional<double> maxAbs;
    std::optional<double> minPsnr;
    ComparisonRequest request{.reference = 0}; ///< Without its region.
    ArrayPart part;
    std::optional<std::string> rectangle;

    /// Empty where the options name no part.
    Result<std::optional<Region>> regionOf(const Descriptor& first) const;

    bool allows(const Comparison& comparison) const;
    /// The worst of several comparisons ranks highest.
    std::pair<bool, double> rankOf(const Comparison& comparison) const;
    /// A tolerance passes over the other layers of an EXR beside a plain picture, and over bits far below it.
    bool overlooks(const UncomparedValues& omission, const Comparison& comparison) const;
};

Options diffOptions();
Result<DiffOptions> readDiffOptions(const Arguments& arguments);

/// For inputs that have no values in common.
inline Comparison infinitelyApart()
{
    return {0, INFINITY, INFINITY, INFINITY, INFINITY};
}

/// The options apply to both inputs, except that a raw layout passes over the only one that describes itself.
ImportRequest requestForSide(ImportRequest both, size_t side);

} // namespace tb::cli
