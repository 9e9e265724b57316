#pragma once

#include "model/Descriptor.h"
#include "texel/Orientation.h"

#include <array>

namespace tb {

/// What one face of a cube is taken from.
struct FaceChoice {
    size_t source; ///< The face as the files' names or their layout have it.
    texel::Orientation orientation;

    bool operator==(const FaceChoice&) const = default;
};

using FaceChoices = std::array<FaceChoice, kFaces>;
constexpr FaceChoices kFacesAsFound{{{0}, {1}, {2}, {3}, {4}, {5}}};

} // namespace tb
