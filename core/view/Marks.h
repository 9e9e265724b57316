#pragma once

#include "base/Progress.h"
#include "tensor/TensorInfo.h"
#include "texel/view/Tone.h"
#include "view/ViewSettings.h"

// The values that get a color of their own.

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

/// A search for a texel that has one of `marks`.
struct MarkedSearch {
    enum class Goal : std::uint8_t {
        First,    ///< Of the shown level, in memory order.
        Next,     ///< In memory order, on through the mip levels, and around from the last to the first.
        Previous, ///< The other way.
    };

    Goal goal = Goal::First;
    unsigned marks = 0;
    bool inHiddenChannels = false;
    /// Next and Previous come to this texel last. Without one they begin at an end of the array.
    std::optional<PickedTexel> from;
    std::optional<Index> fromIndex; ///< Of the element in that texel that was last found.
};

struct FoundMark {
    PickedTexel texel;
    bool hasWrapped = false; ///< The search passed an end of the array.
    /// Where NaN or infinity is sought in a tensor, all of that is searched, in its own order. The texel is in the
    /// slice that showing() gives for this.
    std::optional<Index> index;
};

Result<std::optional<FoundMark>> findMarked(const Texture& texture, const ViewSettings& view,
                                            const MarkedSearch& search, Device& device, Progress& progress);

} // namespace tb
