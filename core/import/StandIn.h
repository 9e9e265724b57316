#pragma once

// Texels of a format that the driver lacks are converted on the host, before any device sees them.

#include "import/ImportRequest.h"
#include "io/Decoder.h"
#include "model/Limits.h"

#include <functional>

namespace tb {

/// The way from YUV or unorm1010102 to a plain format that every driver has.
struct StandIn {
    Format from;
    Format to;
    texel::YuvColor color;
    /// Only a step towards a format that was asked for. The colors of YUV are then clamped, as a device's are.
    bool isInterim = false;

    Descriptor describe(Descriptor original) const;
    Tags retag(Tags original) const;
    /// Why, and what the array now is.
    std::string explain(const Limits& limits) const;
    /// Hands a region's packed bytes on to `write`, converted and in pieces.
    Result<void> convert(const Region& region, Bytes packed,
                         const std::function<Result<void>(const Region&, Bytes)>& write) const;
};

/// One that loses nothing, for a format that standInFormat() replaces.
StandIn chooseStandIn(Format format, const Tags& tags, const Limits& limits);

/// Makes a decoder deliver a format that the driver has, with a note. One whose own format is asked for stays as it is.
Result<void> suitDriver(const ImportRequest& request, const Limits& limits, Decoder& decoder);

} // namespace tb
