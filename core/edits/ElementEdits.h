#pragma once

// What the edits of single values do where an array shows a tensor of a type that CUDA lacks.

#include "document/WriteBack.h"
#include "edits/EditPart.h"

namespace tb {

/// parsePerChannel() with all digits of whole numbers.
Result<ChannelNumbers> parseExactly(const Change& change, unsigned channels, std::string_view text, double neutral);

/// updateElements() for the target's channels.
Result<void> updateTarget(Change& change, const EditTarget& target,
                          const std::function<Number(Number, int channel)>& update);

} // namespace tb
