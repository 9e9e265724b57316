#pragma once

#include "device/Scene.h"
#include "model/Layout.h"
#include "model/Tags.h"

#include <span>

namespace tb {

struct TexelPatch;

/// The texels that a layer shows in a region, on the host: its source's, or the errors of its difference. The
/// copies are not logged.
Result<TexelPatch> readShownTexels(std::span<const Texture> sources, const Layer& layer, const Region& region,
                                   Device& device);

/// What those texels mean.
Tags shownTags(std::span<const Texture> sources, const Layer& layer);

} // namespace tb
