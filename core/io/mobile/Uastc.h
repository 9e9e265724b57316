#pragma once

// UASTC, the larger form of Basis Universal, from the Khronos Data Format Specification.

#include "io/mobile/BasisChannels.h"

namespace tb::mobile {

/// `srgb` only tags the texels. Basis Universal's transcoder interpolates all of them as linear ones, and so does this.
BlockCodec uastcCodec(BasisChannels channels, bool srgb);

} // namespace tb::mobile
