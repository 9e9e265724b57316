#pragma once

#include "io/Decoder.h"

namespace tb {

/// A starting point for the user who describes headerless data. It takes the size and type from names such as
/// "foot_256x256x256_uint8.raw" or "clip_1920x1080.nv12", and otherwise looks for a cube or square of the file's size.
RawLayout guessRawLayout(std::string_view fileName, size_t fileBytes);

} // namespace tb
