#pragma once

#include "model/Format.h"

namespace tb {

/// The values that are shown as black and as white.
struct ValueRange {
    double black = 0;
    double white = 1;

    bool operator==(const ValueRange&) const = default;
};

/// 0 or -1 to 1, or all of an integer type.
ValueRange typeRange(Format format);

} // namespace tb
