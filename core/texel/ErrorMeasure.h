#pragma once

#include "texel/Portable.h"

namespace tb::texel {

/// How far a value lies from its reference.
enum class ErrorMeasure : std::uint8_t {
    Absolute,
    Signed, ///< Above 0 where the value is the greater.
    Squared,
    Relative, ///< The absolute error over the reference's magnitude plus 0.01.
};

/// `apart` is the value minus the reference.
template <class T>
TB_HD T errorOfDifference(ErrorMeasure measure, T apart, T reference)
{
    const T distance = std::abs(apart);
    if (measure == ErrorMeasure::Relative && distance < static_cast<T>(INFINITY))
        return distance / (std::abs(reference) + static_cast<T>(0.01));
    if (measure == ErrorMeasure::Squared)
        return apart * apart;
    return measure == ErrorMeasure::Signed ? apart : distance;
}

/// NaN where either is NaN, and between equal infinities. Every other infinity gives an infinite error.
template <class T>
TB_HD T errorOf(ErrorMeasure measure, T value, T reference)
{
    return errorOfDifference(measure, value - reference, reference);
}

/// Orders errors by their magnitude, with the positive one of two above the negative, and NaN above all.
TB_HD std::uint32_t rankOfError(float error)
{
    const auto bits = bitCast<std::uint32_t>(error);
    return bits << 1 | ~bits >> 31;
}

TB_HD float errorOfRank(std::uint32_t rank)
{
    return bitCast<float>(rank >> 1 | ~rank << 31);
}

/// Of two that are not NaN.
TB_HD float worseError(float a, float b)
{
    return rankOfError(b) > rankOfError(a) ? b : a;
}

} // namespace tb::texel
