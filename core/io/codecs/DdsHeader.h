#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tb::dds {

constexpr std::uint32_t fourCc(std::string_view letters)
{
    std::uint32_t code = 0;
    for (size_t index = 0; index < 4; ++index)
        code |= static_cast<std::uint32_t>(letters[index]) << (8 * index);
    return code;
}

struct Header {
    std::uint32_t magic, size, flags, height, width, pitchOrLinearSize, depth, mipCount;
    std::array<std::uint32_t, 11> reserved;
    std::uint32_t formatSize, formatFlags, code, bitCount, redMask, greenMask, blueMask, alphaMask;
    std::uint32_t caps, caps2;
    std::array<std::uint32_t, 3> unused;
};
static_assert(sizeof(Header) == 128);

/// Follows the header where its code is "DX10".
struct Extension {
    std::uint32_t dxgiFormat, dimension, miscFlags, arraySize, alphaMode;
};

/// The reserved words of our files, which say what DXGI formats cannot. Version 1 ends after `colorSpace`.
struct Reserved {
    std::uint32_t mark, version;
    std::uint32_t colorSpace, gammaBits, content, alpha, yuvMatrix, yuvRange; ///< Enumerators, and a float.
    std::uint32_t switches;
    std::uint32_t mipFilter;    ///< An enumerator. With kMipRecipe only, as is the next.
    std::uint32_t mipParameter; ///< The samples of GGX, and else the coverage as a float.
};

constexpr std::uint32_t kOurMark = fourCc("TXLB");
constexpr std::uint32_t kOurVersion = 2;
// Reserved::switches
constexpr std::uint32_t kGrayAlpha = 0x1;
constexpr std::uint32_t kGuessed = 0x2;
constexpr std::uint32_t kLayered = 0x4;         ///< Even with one layer.
constexpr std::uint32_t kUnormTwin = 0x8;       ///< The array has the block format without "-srgb".
constexpr std::uint32_t kMipmappedArray = 0x10; ///< Even with one level.
constexpr std::uint32_t kMipRecipe = 0x20;
constexpr std::uint32_t kMipsWrap = 0x40;
constexpr std::uint32_t kMipsSeparateAlpha = 0x80;
constexpr std::uint32_t kMipsOutshineFinest = 0x100;

// Header::flags
constexpr std::uint32_t kAlwaysRequired = 0x1007;
constexpr std::uint32_t kHasPitch = 0x8;
constexpr std::uint32_t kHasMipCount = 0x20000;
constexpr std::uint32_t kHasLinearSize = 0x80000;
constexpr std::uint32_t kHasDepth = 0x800000;
// Header::formatFlags
constexpr std::uint32_t kHasAlpha = 0x1;
constexpr std::uint32_t kOnlyAlpha = 0x2;
constexpr std::uint32_t kHasCode = 0x4;
constexpr std::uint32_t kPaletted = 0x28;
constexpr std::uint32_t kRgb = 0x40;
constexpr std::uint32_t kLuminance = 0x20000;
constexpr std::uint32_t kSigned = 0x80000;
// Header::caps and caps2
constexpr std::uint32_t kComplex = 0x8;
constexpr std::uint32_t kTexture = 0x1000;
constexpr std::uint32_t kMipmapped = 0x400000;
constexpr std::uint32_t kCubemap = 0x200;
constexpr std::uint32_t kAllFaces = 0xfc00;
constexpr std::uint32_t kVolume = 0x200000;
// Extension
constexpr std::uint32_t kDimension1d = 2;
constexpr std::uint32_t kDimension2d = 3;
constexpr std::uint32_t kDimension3d = 4;
constexpr std::uint32_t kMiscCube = 0x4;
constexpr std::uint32_t kStraightAlpha = 1;
constexpr std::uint32_t kPremultipliedAlpha = 2;
constexpr std::uint32_t kCustomAlpha = 4;

} // namespace tb::dds
