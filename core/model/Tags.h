#pragma once

#include "base/Error.h"
#include "model/Format.h"
#include "model/MipRecipe.h"
#include "model/Primaries.h"
#include "model/Provenance.h"
#include "texel/Orientation.h"
#include "texel/Recolor.h"
#include "texel/Yuv.h"

namespace tb {

using texel::Alpha;
using texel::ColorSpace;

enum class Content : std::uint8_t { Color, Data, Normal, Labels, Flow };
enum class YuvMatrix : std::uint8_t { Bt601, Bt709, Bt2020 };
enum class YuvRange : std::uint8_t { Limited, Full };

// In the order of the enumerators.
inline constexpr std::array kContentNames{"color", "data", "normal", "labels", "flow"};
inline constexpr std::array kColorSpaceNames{"linear", "srgb", "gamma", "bt709", "pq", "hlg"};
inline constexpr std::array kAlphaNames{"none", "unknown", "straight", "premultiplied", "premultiplied-codes"};

std::string_view contentName(Content content);
Result<Content> parseContent(std::string_view text);
std::string_view alphaName(Alpha alpha);
Result<Alpha> parseAlpha(std::string_view text);
/// "srgb", "gamma1.8".
std::string transferName(texel::Transfer transfer);
Result<texel::Transfer> parseTransfer(std::string_view text);
/// For a file's exponent from stored values to light. Files say 2.2 where they mean sRGB.
texel::Transfer transferOfGamma(double gamma);

/// "709".
std::string_view yuvMatrixName(YuvMatrix matrix);
Result<YuvMatrix> parseYuvMatrix(std::string_view text);
std::string_view yuvRangeName(YuvRange range);
Result<YuvRange> parseYuvRange(std::string_view text);

/// KTX's orientation in KTX2's spelling, from either version's: "ru" from "S=r,T=u". Empty for the usual one, in which
/// x runs right and y down, and for text that is neither.
std::string normalizedOrientation(std::string_view text);

/// The distance between the centers of the finest level's texels.
struct Spacing {
    std::array<double, 3> step{1, 1, 1}; ///< Along x, y and z.
    std::string unit;                    ///< May be empty.

    bool operator==(const Spacing&) const = default;
};

/// "0.1, 0.1, 0.3 µm", for the first `axes`.
std::string spacingText(const Spacing& spacing, size_t axes);
/// One to three positive numbers. One stands for all axes.
Result<std::array<double, 3>> parseSpacing(std::string_view text);

/// Where an image lies in a frame, as in EXR. The data window starts at (x, y), and has the array's size.
struct Windows {
    int x = 0;
    int y = 0;
    std::array<int, 4> display{}; ///< X, y, width and height.

    bool operator==(const Windows&) const = default;
};

/// "at 4, 2 in a frame of 8x8 at 0, 0".
std::string windowsText(const Windows& windows);

/// What the values of an array mean. The driver knows nothing of it. Only color has a curve, primaries and alpha.
struct Tags {
    Content content = Content::Data;
    texel::Transfer transfer;
    Alpha alpha = Alpha::None;
    bool grayAlpha = false; ///< Two channels are gray and alpha rather than two values.
    /// Nothing but its format says that this is linear color, so it keeps its numbers where that leaves a choice.
    bool isGuessed = false;
    Primaries primaries = kSrgbPrimaries;
    YuvMatrix yuvMatrix = YuvMatrix::Bt709;
    YuvRange yuvRange = YuvRange::Limited;
    std::string orientation; ///< As a KTX file gave it. The array holds the rows as they were stored.
    std::optional<Spacing> spacing;
    std::optional<Windows> windows;
    std::optional<MipRecipe> mips; ///< Only a global one, and only of an array with several levels.
    Provenance source;

    bool isColor() const { return content == Content::Color; }
    bool isSrgb() const { return transfer.space == ColorSpace::Srgb; }
    bool isLinear() const { return transfer.space == ColorSpace::Linear; }
    bool isPremultiplied() const { return alpha == Alpha::Premultiplied || alpha == Alpha::PremultipliedCodes; }
    bool isPrefiltered() const { return mips && mips->isPrefiltered(); }
    texel::YuvColor yuvColor() const;
    /// The leading channels of a plain format that hold color rather than alpha.
    int colorChannels(Format format) const;
    /// What turns the stored rows the right way up.
    texel::Orientation upright() const;

    bool operator==(const Tags&) const = default;
};

/// Color with straight alpha.
Tags pictureTags(ColorSpace space = ColorSpace::Srgb, bool grayAlpha = false);
/// Linear color with premultiplied alpha, as renderers make it.
Tags lightTags();
/// For a picture file that does not name its curve, and is not taken as sRGB.
Tags guessedPictureTags(bool grayAlpha = false);
/// For values that come with nothing but a format: a new or captured array, or a texture that is not marked as sRGB.
Tags guessedTags(Format format);
/// The same for NumPy and raw data, where three or four channels of 8 bits are a picture.
Tags plainDataTags(Format format);

/// The same values, said to be something else. Color of 8 bits that was none before is sRGB.
Tags withContent(Tags tags, Content content, Format format);
/// Likewise. A curve other than linear makes them color.
Tags withTransfer(Tags tags, texel::Transfer transfer);
/// What `tags` say of the values, with the spacing, windows, orientation, mips and source of `rest`.
Tags withMeaningOf(const Tags& tags, Tags rest);

} // namespace tb
