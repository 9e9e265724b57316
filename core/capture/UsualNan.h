#pragma once

namespace tb {

/// Where memory is only guessed to hold floats, it may have integers among them, and a small negative one has the bits
/// of a NaN. So only two NaNs count there: the one that a GPU computes, and the one that NAN stands for.
/// The second and third argument are bits of the same type. The agent's kernels compile this too.
constexpr bool isUsualNan(unsigned long long bits, unsigned long long infinity, unsigned long long allButSign)
{
    return bits == allButSign || (bits & allButSign) == (infinity | infinity >> 1);
}

} // namespace tb
