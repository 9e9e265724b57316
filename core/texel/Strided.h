#pragma once

#include "texel/Element.h"

namespace tb::texel {

/// Where the real numbers of a tensor lie among a program's bytes. Strides may be negative or 0.
struct Strided {
    static constexpr int kMostAxes = 65; ///< Those of a tensor, and one for the parts of complex values.

    ElementType type = ElementType::F32; ///< Not complex.
    int elementBytes = 4;
    int rank = 0;           ///< At least 1. Axes that follow on from each other are joined.
    std::size_t offset = 0; ///< Of the first element.
    std::size_t count = 1;  ///< Of all elements.
    std::size_t counts[kMostAxes] = {};
    std::ptrdiff_t strides[kMostAxes] = {}; ///< In bytes.

    TB_HD bool isPacked() const { return rank == 1 && strides[0] == elementBytes; }

    /// Of the element that is `position` elements from the first in C order.
    TB_HD std::size_t offsetOf(std::size_t position) const
    {
        std::size_t at = offset;
        for (int axis = rank - 1; axis > 0; position /= counts[axis--])
            at += position % counts[axis] * strides[axis];
        return at + position * strides[0];
    }
};

} // namespace tb::texel
