#include "view/ErrorMap.h"

#include "document/Texture.h"
#include "measure/Compare.h"

namespace tb {

std::optional<ErrorMap> ErrorMap::of(ErrorView view, unsigned channels, const std::optional<SliceInfo>& first,
                                     const std::optional<SliceInfo>& second)
{
    if (view == ErrorView::Ssim)
        return ErrorMap();
    return hidesErrors(first, second) ? std::optional(ErrorMap{view, channels}) : std::nullopt;
}

Result<Texture> ErrorMap::make(const Texture& first, const Texture& second, ComparisonBasis basis, Device& device,
                               Progress& progress) const
{
    return view == ErrorView::Ssim ? ssimMap(first, second, device, progress, basis)
                                   : differenceArray(first, second, device, progress, basis,
                                                     static_cast<texel::ErrorMeasure>(view), channels);
}

ViewSettings viewOfErrorMap(const Descriptor& map, ViewSettings view)
{
    view.mode = unlitMode(view.mode);
    view.throughSampler = false;
    view.channels = ViewSettings().channels;
    return fittedTo(map, view);
}

} // namespace tb
