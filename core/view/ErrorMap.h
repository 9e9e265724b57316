#pragma once

#include "measure/ComparisonBasis.h"
#include "tensor/Slicing.h"
#include "view/Composition.h"

namespace tb {

class Device;
class Progress;
struct Texture;

/// The device draws most errors straight from the two arrays. The SSIM, and the errors that those hide, are worked out
/// first, into an array that is drawn in their place.
struct ErrorMap {
    ErrorView view = ErrorView::Ssim;
    unsigned channels = 15; ///< Those that count.

    /// Empty where the errors need no map.
    static std::optional<ErrorMap> of(ErrorView view, unsigned channels, const std::optional<SliceInfo>& first,
                                      const std::optional<SliceInfo>& second);

    Result<Texture> make(const Texture& first, const Texture& second, ComparisonBasis basis, Device& device,
                         Progress& progress) const;
    auto operator<=>(const ErrorMap&) const = default;
};

/// How a view of the errors shows their map.
ViewSettings viewOfErrorMap(const Descriptor& map, ViewSettings view);

} // namespace tb
