#pragma once

#include "base/Error.h"
#include "model/Format.h"

#include <optional>

namespace tb {

/// Takes, in any letter case, our names ("f16x4"), CUDA type names ("uchar4"), graphics names ("rgba16f") and the
/// driver's enumerators. `channels` overrides the count. Counts that CUDA lacks ("float3") are returned as given, for
/// the validator to explain.
Result<Format> parseFormat(std::string_view text, std::optional<int> channels = std::nullopt);

/// Takes the fields of the runtime's cudaChannelFormatDesc: "16,0,0,0,unsigned". Fails with IllegalDescriptor where
/// the text is well formed but no array format has these fields.
Result<Format> parseChannelDesc(std::string_view text);

} // namespace tb
