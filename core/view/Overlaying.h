#pragma once

#include "view/Composition.h"

namespace tb {

enum class OverlayStyle : std::uint8_t {
    Fill,    ///< Each label in its color. Label 0 lets the picture through.
    Outline, ///< The same along the labels' edges only.
    HeatMap, ///< The values through a color map.
};
inline constexpr std::array kOverlayStyleNames{"fill", "outline", "heat"};

struct OverlayLook {
    OverlayStyle style = OverlayStyle::Fill;
    double opacity = 0.5; ///< From 0 to 1.

    bool operator==(const OverlayLook&) const = default;
};

/// Outlines are too thin to be seen through.
constexpr double usualOpacity(OverlayStyle style)
{
    return style == OverlayStyle::Outline ? 1 : 0.5;
}

/// An array that lies over another, stretched to its size.
struct OverlaidArray {
    Descriptor descriptor;
    Tags tags;
    OverlayLook look;
    ViewSettings view; ///< Gives a heat map its range, scale and color map. Without a color map it takes Inferno.
};

/// Fills for labels, masks and other whole numbers, and a heat map for the rest.
OverlayLook defaultOverlayLook(const Descriptor& descriptor, const Tags& tags);

/// Fails, with the cause, unless each image of `below` has one of `above` to lie over it.
Result<void> checkOverlay(const Descriptor& below, const Descriptor& above);

} // namespace tb
