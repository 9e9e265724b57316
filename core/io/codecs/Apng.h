#pragma once

// Animated PNG, whose frames are layers.

#include "io/Encoder.h"

namespace tb {

using DecodePng = std::function<Result<void>(const InputFile&, const TexelSink&)>;

/// Makes the decoder of a PNG file give its frames as a player shows them, if it has any. `decodeStill` decodes a file
/// of one picture like this file's.
Result<void> takeApngFrames(const InputFile& file, const DecodePng& decodeStill, Decoder& decoder);

/// The chunks after a PNG file's header, with each layer as a whole frame. `writeFrame` writes the texels of one, and
/// numbers its chunks from the counter on, unless that is null.
Result<void> writeApngFrames(OutputFile& file, const TexelSource& source,
                             const std::function<Result<void>(const TexelSource&, std::uint32_t* counter)>& writeFrame);

/// The metadata entry with the count of plays, and the delay of each frame.
constexpr std::string_view kApngTiming = "the timing of the frames";

} // namespace tb
