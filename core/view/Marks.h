#pragma once

#include "base/Progress.h"
#include "texel/view/Tone.h"
#include "view/ViewSettings.h"

// The values that the overlay marks.

namespace tb {

class Device;
struct Texture;

struct MarkName {
    unsigned bit;
    std::string_view name; ///< On the command line.
    std::string_view title;
};

inline constexpr std::array<MarkName, 4> kMarkNames{{{texel::mark::kNan, "nan", "NaN"},
                                                     {texel::mark::kInfinite, "inf", "infinite"},
                                                     {texel::mark::kNegative, "negative", "negative"},
                                                     {texel::mark::kClipped, "clipped", "clipped"}}};

/// The first texel of the shown level, in memory order, that has one of `marks` in a shown channel.
Result<std::optional<PickedTexel>> findFirstMarked(const Texture& texture, const ViewSettings& view, unsigned marks,
                                                   Device& device, Progress& progress);

} // namespace tb
