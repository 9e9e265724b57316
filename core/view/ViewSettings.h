#pragma once

#include "model/Layout.h"
#include "model/Tags.h"
#include "model/ValueRange.h"
#include "sampler/Sampler.h"
#include "view/ViewMode.h"

#include <optional>

namespace tb {

enum class ColorMap : std::uint8_t { None, Viridis, Inferno, Turbo, CoolWarm, Diverging };
inline constexpr std::array kColorMapNames{"none", "viridis", "inferno", "turbo", "coolwarm", "diverging"};

/// How values spread between the black and white points. A symmetric scale moves those so that 0 is in the middle.
enum class Scale : std::uint8_t { Linear, Log, Symmetric };
inline constexpr std::array kScaleNames{"linear", "log", "symmetric"};

/// How light beyond the white point is brought into the screen's range.
enum class ToneMap : std::uint8_t { Clip, Reinhard, Aces, Agx };
inline constexpr std::array kToneMapNames{"clip", "reinhard", "aces", "agx"};

/// What a comparison shows in the place of the values. The first four are those of texel::ErrorMeasure.
enum class ErrorView : std::uint8_t { Absolute, Signed, Squared, Relative, Ssim };
inline constexpr std::array kErrorViewNames{"absolute", "signed", "squared", "relative", "ssim"};

/// Everything about how an array is looked at, as one value.
struct ViewSettings {
    ViewMode mode = ViewMode::Image;
    size_t level = 0;
    size_t layer = 0; ///< Or cube; or slice, counted in level 0 so that the place is kept across levels.
    size_t face = 0;
    size_t column = 0; ///< Where the other two of a volume's three slices cut, counted likewise.
    size_t row = 0;

    // Flat views lay their images out on a "sheet", measured in texels of level 0.
    bool fit = true;    ///< Show the whole sheet, whatever the three below say.
    double zoom = 1;    ///< Pixels for each unit of the sheet.
    double centerX = 0; ///< The place on the sheet that is in the middle of the frame.
    double centerY = 0;

    bool hasSquareTexels = false;           ///< Whatever the spacing.
    std::array<double, 3> stretch{1, 1, 1}; ///< The size of a texel on the sheet or in a volume. See withSpacing().

    double yawDegrees = 0;          ///< The direction of the camera: 0 is +Z, 90 is +X.
    double pitchDegrees = 0;        ///< 90 is up.
    double fieldOfViewDegrees = 75; ///< For a volume, smaller values magnify likewise.
    bool smooth = true;             ///< Blend texels when looking around and in a panorama.
    double density = 30;            ///< Of the opacity view: optical depth along the longest side, at the white point.
    std::array<double, 2> lamp{0.25, 0.25}; ///< Over lit normals: across and down the frame, from 0 to 1.

    std::optional<ValueRange> range;       ///< Empty for the type's.
    bool autoRange = false;                ///< Keep `range` at the smallest and largest value of the array.
    std::optional<ValueRange> percentiles; ///< From 0 to 100. Keep it at these instead.
    bool rangeHolds = false;               ///< Keep it at those of the whole tensor, rather than of the slice.
    bool rangesEachImage = false; ///< Keep `imageRanges` likewise, and draw each image of a flat view with its own.
    std::shared_ptr<const std::vector<ValueRange>> imageRanges; ///< Of level 0. May be null.
    Scale scale = Scale::Linear;                                ///< The diverging color map makes it symmetric.
    unsigned channels = 15;                                     ///< Bit c shows channel c.
    double exposure = 0;                                        ///< In stops.
    ToneMap toneMap = ToneMap::Clip;
    std::optional<bool> srgb; ///< Encode the light for the screen. Empty: for color, and not for data.
    bool checkerboard = true; ///< Behind alpha. Else black.
    ColorMap colorMap = ColorMap::None;
    unsigned marks = 0;          ///< Of texel::mark.
    bool showsLargest = false;   ///< A shrunken image shows the largest value under each pixel.
    std::optional<int> yuvPlane; ///< 0 to 2 shows Y, U or V as gray, instead of the colors.

    Sampling sampling;
    FetchPoint point;            ///< The fetch that is explained. Every pixel takes its LOD and gradients.
    bool throughSampler = false; ///< Draw with `sampling`, in the modes that are no volume rendering.

    bool operator==(const ViewSettings&) const = default;
};

/// The values that a number among the settings may have.
struct SettingLimits {
    double least;
    double most;

    bool allow(double value) const { return value >= least && value <= most; }
};

inline constexpr SettingLimits kExposureLimits{-64, 64};
inline constexpr SettingLimits kDensityLimits{0, 1e6};
inline constexpr SettingLimits kLampLimits{0, 1};
inline constexpr SettingLimits kFieldOfViewLimits{0.5, 170};
inline constexpr SettingLimits kZoomLimits{1e-9, 1e9}; ///< In pixels for each texel of the shown level.
inline constexpr SettingLimits kCenterLimits{-1e15, 1e15};
inline constexpr SettingLimits kFrameSideLimits{1, 16384};
inline constexpr SettingLimits kPixelRatioLimits{0.25, 16};

/// From the descriptor alone. openingView() also looks at the values.
ViewSettings defaultView(const Descriptor& descriptor);
/// With the stretch that gives texels the proportions of their spacing.
ViewSettings withSpacing(const Descriptor& descriptor, const Tags& tags, ViewSettings view);

/// The nearest settings that suit another descriptor.
ViewSettings fittedTo(const Descriptor& descriptor, ViewSettings view);

/// Other settings for the sampler, with the point and the gradients moved to the same texels in their coordinates.
ViewSettings withSampling(const Descriptor& descriptor, ViewSettings view, const Sampling& sampling);
/// The sampler's settings and the fetch, as far as they still suit an array whose descriptor was `before`.
ViewSettings withSamplingFor(const Descriptor& descriptor, const Descriptor& before, ViewSettings view);
/// The same place and tone for an array that is compared with the one that the settings are for.
ViewSettings viewOfCompared(ViewSettings view, const Descriptor& first, const Descriptor& second);
/// The same place, with the tone that an error view starts with: its color map, an automatic range that is yet to be
/// found, and marks for NaN and infinity if `hasNonFinite`.
ViewSettings withErrorTone(ViewSettings view, ErrorView error, bool hasNonFinite);

/// The image of the level that the settings choose.
size_t shownImage(const Descriptor& descriptor, const ViewSettings& view);

struct PickedTexel {
    size_t level = 0;
    texel::Int3 place{};

    Region region() const;
    bool operator==(const PickedTexel&) const = default;
};

/// Chooses the level and the image, or the three slices, that hold a texel.
void chooseImageOf(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view);

} // namespace tb
