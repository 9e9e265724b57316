#pragma once

// Headerless data: described by the user, or by a JSON file beside it.

#include "io/ArrayDescription.h"
#include "io/Encoder.h"

namespace tb {

/// The options have its layout.
Result<Decoder> openRaw(const InputFile& file, const ReadOptions& options);
/// The levels one after another, each packed, as `json` describes them.
Result<Decoder> openDescribedRaw(const InputFile& file, std::string_view json);

} // namespace tb
