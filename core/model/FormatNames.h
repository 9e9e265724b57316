#pragma once

#include "base/Error.h"
#include "model/Format.h"

#include <optional>

namespace tb {

/// A format, with what its name says about data that no CUDA format can.
struct NamedFormat {
    Format format;
    bool srgb = false; ///< Of a plain format: R8G8B8A8_SRGB.
    bool blueFirst = false;
    bool bigEndian = false;
    bool has64Bits = false; ///< `format` then has 32.
};

/// Takes, in any letter case, our names ("f16x4"), CUDA type names ("uchar4"), the driver's enumerators, and the names
/// that respellFormat() knows. `channels` overrides the count. Counts that CUDA lacks ("float3") are returned as given,
/// for the validator to explain.
Result<NamedFormat> parseDataFormat(std::string_view text, std::optional<int> channels = std::nullopt);
/// The same for an array, whose channels are red first and have at most 32 bits.
Result<NamedFormat> parseArrayFormat(std::string_view text, std::optional<int> channels = std::nullopt);
/// The same where no color space goes with the format.
Result<Format> parseFormat(std::string_view text, std::optional<int> channels = std::nullopt);

/// Takes the fields of the runtime's cudaChannelFormatDesc: "16,0,0,0,unsigned". Fails with IllegalDescriptor where
/// the text is well formed but no array format has these fields.
Result<Format> parseChannelDesc(std::string_view text);

} // namespace tb
