#pragma once

#include "view/Composition.h"

namespace tb {

struct TexelPatch;

/// True for a flat panel of flow whose texels are large enough.
bool hasFlowArrows(const texel::Tone& tone, const texel::Panel& panel, double pixelRatio);

/// One in each texel, which it spans at the rim of the color wheel.
void addFlowArrows(const TexelPatch& patch, const texel::Tone& tone, const texel::Panel& panel,
                   Annotations& annotations);

} // namespace tb
