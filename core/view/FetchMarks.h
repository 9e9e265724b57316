#pragma once

#include "view/Composition.h"

namespace tb {

struct FetchExplanation;

/// For the first and the second mip level that a fetch reads.
inline constexpr std::array<texel::Pixel, 2> kTapColors{0xffffd23c, 0xff3ce0ff};

/// The outlines and weights of the texels that a fetch touched, and a cross at its coordinate, where a view through the
/// sampler shows them.
Annotations fetchAnnotations(const Composition& shown, const FetchExplanation& fetch);

/// The settings that bring the fetch's texels into the middle of the frame, large enough for their weights.
ViewSettings zoomedToFetch(const FetchExplanation& fetch, ViewSettings view, double pixelRatio);

} // namespace tb
