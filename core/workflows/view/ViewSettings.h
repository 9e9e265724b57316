#pragma once

#include "model/Descriptor.h"
#include "model/Tags.h"

#include <optional>

namespace tb {

enum class ViewMode : std::uint8_t { Image, Cross, LookAround };

/// The modes that suit a shape, with its default first.
std::vector<ViewMode> viewModesFor(Shape shape);

/// The values that are shown as black and as white.
struct ValueRange {
    double black = 0;
    double white = 1;

    bool operator==(const ValueRange&) const = default;
};

/// 0 or -1 to 1, or all of an integer type.
ValueRange typeRange(Format format);

/// Everything about how an array is looked at, as one value.
struct ViewSettings {
    ViewMode mode = ViewMode::Image;
    size_t level = 0;
    size_t layer = 0; ///< Or cube; or slice, counted in level 0 so that the place is kept across levels.
    size_t face = 0;

    // Flat views lay their images out on a "sheet", measured in texels of level 0.
    bool fit = true;    ///< Show the whole sheet, whatever the three below say.
    double zoom = 1;    ///< Pixels for each unit of the sheet.
    double centerX = 0; ///< The place on the sheet that is in the middle of the frame.
    double centerY = 0;

    double yawDegrees = 0;   ///< Looking around: 0 is +Z, 90 is +X.
    double pitchDegrees = 0; ///< 90 is +Y.
    double fieldOfViewDegrees = 75;
    bool smooth = true; ///< Blend texels when looking around.

    std::optional<ValueRange> range; ///< Empty for the type's.
    bool autoRange = false;          ///< Keep `range` at the smallest and largest value of the array.
    unsigned channels = 15;          ///< Bit c shows channel c.
    double exposure = 0;             ///< In stops.
    std::optional<int> yuvPlane;     ///< 0 to 2 shows Y, U or V as gray, instead of the colors.

    bool operator==(const ViewSettings&) const = default;
};

/// Anything but a picture asks for its range to be found.
ViewSettings defaultView(const Descriptor& descriptor, const Tags& tags);

/// The values that ViewSettings::layer may take.
size_t layerCount(const Descriptor& descriptor);
/// The image of the level that the settings choose.
size_t shownImage(const Descriptor& descriptor, const ViewSettings& view);

} // namespace tb
