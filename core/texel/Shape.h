#pragma once

#include "texel/Portable.h"

namespace tb::texel {

enum class Shape : std::uint8_t {
    OneD,
    TwoD,
    ThreeD,
    OneDLayered,
    TwoDLayered,
    Cubemap,
    CubemapLayered,
    Linear,  ///< One row in ordinary device memory.
    Pitch2D, ///< Rows in ordinary device memory.
};

/// True for the shapes that are no CUDA array.
TB_HD constexpr bool isInLinearMemory(Shape shape)
{
    return shape >= Shape::Linear;
}

TB_HD constexpr bool isCube(Shape shape)
{
    return shape == Shape::Cubemap || shape == Shape::CubemapLayered;
}

TB_HD constexpr bool isLayered(Shape shape)
{
    return shape == Shape::OneDLayered || shape == Shape::TwoDLayered || shape == Shape::CubemapLayered;
}

TB_HD constexpr bool isOneDimensional(Shape shape)
{
    return shape == Shape::OneD || shape == Shape::OneDLayered || shape == Shape::Linear;
}

} // namespace tb::texel
