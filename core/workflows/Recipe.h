#pragma once

#include "base/Text.h"
#include "document/Texture.h"

namespace tb {

struct Made {
    Texture texture;
    Notes notes;
};

/// Makes an array on any device, with the same bits on each. It is how an array was opened, kept so that the array can
/// be verified against its source later.
using Recipe = std::function<Result<Made>(Device&, Progress&)>;

/// A zeroed array.
inline Recipe emptyArrayRecipe(const Descriptor& descriptor, const Tags& tags)
{
    return [=](Device& device, Progress& /*progress*/) {
        return device.create(descriptor).map([&](ArrayPtr array) { return Made{{std::move(array), tags}, {}}; });
    };
}

} // namespace tb
