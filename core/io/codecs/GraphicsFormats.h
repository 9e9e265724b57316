#pragma once

#include "io/StoredFormat.h"

namespace tb {

/// One format as Direct3D (DDS), Vulkan (KTX2) and OpenGL (KTX) number it. 0 where an API lacks it.
struct GraphicsFormat {
    std::uint32_t dxgi = 0;
    std::uint32_t vulkan = 0;
    std::uint32_t openGl = 0;
    StoredFormat stored;
    bool srgb = false;
};

using GraphicsApi = std::uint32_t GraphicsFormat::*;

/// Null for a number that is not in the table.
const GraphicsFormat* findGraphicsFormat(GraphicsApi api, std::uint32_t number);
/// The row that stores `format` as it is, in its sRGB variant if that is wanted and exists. Null if the API has none.
const GraphicsFormat* graphicsFormatFor(GraphicsApi api, Format format, bool srgb);

/// For a payload such as "PVRTC" that no CUDA array holds, and that we do not decode.
Failure refuseCompression(std::string_view name);
/// For a payload such as "ETC" that we decode, in a kind of file that we do not take it from.
Failure refuseOutsideKtx(std::string_view name);

} // namespace tb
