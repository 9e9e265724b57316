#pragma once

// What a save, a measurement or a comparison would miss. "Nothing is lost" and "identical" rest on these functions.

#include "model/Descriptor.h"
#include "model/Tags.h"
#include "texel/RawStatistics.h"

namespace tb {

struct ExportPlan;

struct Loss {
    enum class Kind : std::uint8_t {
        Metadata, ///< Or a part of the source that the array never held. The array's texels are all in the file.
        Texels,
        Range, ///< Values that are not color would be clamped.
    };

    Kind kind;
    std::string text; ///< Whole sentences.
    /// Set only for a loss that nobody has asked for, which stops a save until the user decides.
    Remedy remedy;
};

/// Of the texels that a save would write, as a fetch gives them.
struct ValueSpan {
    std::array<texel::ChannelSums, 4> channels;
    /// Of the color channels' values, the shares that lie clearly below 0 and above 1. Only for guessed color.
    double negative = 0;
    double beyondWhite = 0;

    /// Over the first channels.
    texel::ChannelSums over(int count) const;
};

/// Everything that the planned files will not give back, of the array and of what it was read from.
std::vector<Loss> findLosses(const Descriptor& descriptor, const Tags& tags, const ExportPlan& plan);

/// The loss, if the plan's conversion takes values of this span outside of what its files hold.
std::optional<Loss> findClamping(Format plain, const Tags& tags, const ValueSpan& span, const ExportPlan& plan);

} // namespace tb
