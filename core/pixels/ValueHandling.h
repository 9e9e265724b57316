#pragma once

#include "model/ValueRules.h"

namespace tb {

/// How to read the values of a source and bring them into another format.
struct ValueHandling {
    Tags tags;
    ConversionOptions options;
    std::optional<Tags> target; ///< What the values are to mean there, where that differs.

    const Tags& targetTags() const { return target ? *target : tags; }
};

} // namespace tb
