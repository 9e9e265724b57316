#pragma once

// The colors of values that are no brightness.

#include "texel/ExactMath.h"

namespace tb::texel {

/// A pure color, at `sixths` of the way from red through yellow, green, cyan, blue and magenta.
TB_HD Float3 hueAt(float sixths)
{
    const auto share = [](float value) { return clampTo(value, 0.F, 1.F); };
    return {share(fabsf(sixths - 3) - 1), share(2 - fabsf(sixths - 2)), share(2 - fabsf(sixths - 4))};
}

/// The label that a value stands for. NaN has 0.
TB_HD std::uint32_t labelNear(float value)
{
    if (fabsf(value) < 0x1p22F)
        return static_cast<std::uint32_t>(floorToInt(value + 0.5F));
    return value != value ? 0 : bitCast<std::uint32_t>(value);
}

/// 0 is black. Steps of the golden angle keep the hues of near labels far apart.
TB_HD Float3 colorOfLabel(std::uint32_t label)
{
    if (label == 0)
        return {};
    const float hue = static_cast<float>(label * 0x9e3779b9U >> 8) * (6 * 0x1p-24F);
    const float white = label % 3 == 2 ? 0.5F : 0.12F;
    const float brightness = label % 3 == 0 ? 0.68F : 1;
    return (hueAt(hue) * (1 - white) + Float3{white, white, white}) * brightness;
}

TB_HD Float3 labelColor(float value)
{
    return colorOfLabel(labelNear(value));
}

/// The wheel of Baker and others, "A Database and Evaluation Methodology for Optical Flow": the hue is the direction,
/// and white is no motion. Longer vectors than its rim are darker, and unknown ones black.
TB_HD Float3 flowColor(float u, float v, float scale)
{
    if (!(fabsf(u) <= 1e9F && fabsf(v) <= 1e9F))
        return {};
    // Its 55 hues give the six sectors 15, 6, 4, 11, 13 and 6 of them.
    const float step = (exactAtan2(-v, -u) / kPi + 1) * 27;
    const auto sector = [step](float start, float length) { return clampTo((step - start) / length, 0.F, 1.F); };
    const Float3 hue = hueAt(v == 0 && u > 0 ? 0
                                             : sector(0, 15) + sector(15, 6) + sector(21, 4) + sector(25, 11) +
                                                   sector(36, 13) + sector(49, 6));
    const float length = sqrtf(u * u + v * v) * scale;
    return length <= 1 ? hue * length + Float3{1, 1, 1} * (1 - length) : hue * 0.75F;
}

} // namespace tb::texel
