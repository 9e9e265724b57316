#pragma once

#include "texel/TexelFormat.h"

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tb {

using texel::Encoding;

/// One plane of a format: elements of `bytes`, each covering width x height texels.
struct PlaneShape {
    size_t width = 1;
    size_t height = 1;
    size_t bytes = 0;
};

/// One enumerator of the driver's CUarray_format.
struct FormatRow {
    std::uint32_t driverValue;
    std::string_view driverName; ///< Without CU_AD_FORMAT_.
    std::string_view name;       ///< Without a channel count where the descriptor chooses it.
    Encoding encoding;
    int channels;        ///< The NumChannels that the driver demands; 0 where it takes 1, 2 or 4.
    size_t elementBytes; ///< Of a channel where `channels` is 0, else of a texel or block. 0 for YUV.
    bool srgb = false;   ///< The texture unit decodes sRGB.
    texel::YuvLayout yuv{};
    int since = 0; ///< The first CUDA version that has it, as in 12050. 0 where 12.0 does.
};

namespace detail {
using enum texel::Encoding;
using enum texel::YuvPacking;

inline constexpr std::array<FormatRow, 51> kRows{{
    {0x01, "UNSIGNED_INT8", "u8", U8, 0, 1},
    {0x02, "UNSIGNED_INT16", "u16", U16, 0, 2},
    {0x03, "UNSIGNED_INT32", "u32", U32, 0, 4},
    {0x08, "SIGNED_INT8", "i8", I8, 0, 1},
    {0x09, "SIGNED_INT16", "i16", I16, 0, 2},
    {0x0a, "SIGNED_INT32", "i32", I32, 0, 4},
    {0x10, "HALF", "f16", F16, 0, 2},
    {0x20, "FLOAT", "f32", F32, 0, 4},
    {0xc0, "UNORM_INT8X1", "unorm8x1", Unorm8, 1, 1},
    {0xc1, "UNORM_INT8X2", "unorm8x2", Unorm8, 2, 2},
    {0xc2, "UNORM_INT8X4", "unorm8x4", Unorm8, 4, 4},
    {0xc3, "UNORM_INT16X1", "unorm16x1", Unorm16, 1, 2},
    {0xc4, "UNORM_INT16X2", "unorm16x2", Unorm16, 2, 4},
    {0xc5, "UNORM_INT16X4", "unorm16x4", Unorm16, 4, 8},
    {0xc6, "SNORM_INT8X1", "snorm8x1", Snorm8, 1, 1},
    {0xc7, "SNORM_INT8X2", "snorm8x2", Snorm8, 2, 2},
    {0xc8, "SNORM_INT8X4", "snorm8x4", Snorm8, 4, 4},
    {0xc9, "SNORM_INT16X1", "snorm16x1", Snorm16, 1, 2},
    {0xca, "SNORM_INT16X2", "snorm16x2", Snorm16, 2, 4},
    {0xcb, "SNORM_INT16X4", "snorm16x4", Snorm16, 4, 8},
    {0x50, "UNORM_INT_101010_2", "unorm1010102", Unorm1010102, 4, 4, false, {}, 12080},
    {0x91, "BC1_UNORM", "bc1", Bc1, 4, 8},
    {0x92, "BC1_UNORM_SRGB", "bc1-srgb", Bc1, 4, 8, true},
    {0x93, "BC2_UNORM", "bc2", Bc2, 4, 16},
    {0x94, "BC2_UNORM_SRGB", "bc2-srgb", Bc2, 4, 16, true},
    {0x95, "BC3_UNORM", "bc3", Bc3, 4, 16},
    {0x96, "BC3_UNORM_SRGB", "bc3-srgb", Bc3, 4, 16, true},
    {0x97, "BC4_UNORM", "bc4", Bc4, 1, 8},
    {0x98, "BC4_SNORM", "bc4-snorm", Bc4Snorm, 1, 8},
    {0x99, "BC5_UNORM", "bc5", Bc5, 2, 16},
    {0x9a, "BC5_SNORM", "bc5-snorm", Bc5Snorm, 2, 16},
    {0x9b, "BC6H_UF16", "bc6h", Bc6h, 3, 16},
    {0x9c, "BC6H_SF16", "bc6h-signed", Bc6hSigned, 3, 16},
    {0x9d, "BC7_UNORM", "bc7", Bc7, 4, 16},
    {0x9e, "BC7_UNORM_SRGB", "bc7-srgb", Bc7, 4, 16, true},
    {0xb0, "NV12", "nv12", Yuv, 3, 0, false, {SemiPlanar, 8, 1, 1}},
    {0x9f, "P010", "p010", Yuv, 3, 0, false, {SemiPlanar, 10, 1, 1}, 12050},
    {0xa1, "P016", "p016", Yuv, 3, 0, false, {SemiPlanar, 16, 1, 1}, 12050},
    {0xa2, "NV16", "nv16", Yuv, 3, 0, false, {SemiPlanar, 8, 1, 0}, 12050},
    {0xa3, "P210", "p210", Yuv, 3, 0, false, {SemiPlanar, 10, 1, 0}, 12050},
    {0xa4, "P216", "p216", Yuv, 3, 0, false, {SemiPlanar, 16, 1, 0}, 12050},
    {0xa5, "YUY2", "yuy2", Yuv, 4, 0, false, {Yuyv, 8, 1, 0}, 12050},
    {0xa6, "Y210", "y210", Yuv, 2, 0, false, {Yuyv, 10, 1, 0}, 12050},
    {0xa7, "Y216", "y216", Yuv, 2, 0, false, {Yuyv, 16, 1, 0}, 12050},
    {0xa8, "AYUV", "ayuv", Yuv, 4, 0, false, {Vuya, 8, 0, 0}, 12050},
    {0xa9, "Y410", "y410", Yuv, 1, 0, false, {Uyva1010102, 10, 0, 0}, 12050},
    {0xb1, "Y416", "y416", Yuv, 4, 0, false, {Uyva, 16, 0, 0}, 12050},
    {0xb2, "Y444_PLANAR8", "y444_planar8", Yuv, 3, 0, false, {Planar, 8, 0, 0}, 12050},
    {0xb3, "Y444_PLANAR10", "y444_planar10", Yuv, 3, 0, false, {Planar, 10, 0, 0}, 12050},
    {0xb4, "YUV444_8bit_SemiPlanar", "yuv444_8bit_semiplanar", Yuv, 3, 0, false, {SemiPlanar, 8, 0, 0}, 12080},
    {0xb5, "YUV444_16bit_SemiPlanar", "yuv444_16bit_semiplanar", Yuv, 3, 0, false, {SemiPlanar, 16, 0, 0}, 12080},
}};
} // namespace detail

/// Every format of the driver. The CUDA back end checks the values against cuda.h as it compiles.
constexpr std::span<const FormatRow> formatTable()
{
    return detail::kRows;
}

/// A row of the table with a channel count, which need not be one that the driver accepts.
class Format {
public:
    /// unorm8x4.
    Format();
    Format(const FormatRow& row, int channels) : m_row(&row), m_channels(channels) {}
    /// The row of this encoding that takes `channels`, or else its last row. For YUV, use parseFormat().
    Format(Encoding encoding, int channels, bool srgb = false);

    const FormatRow& row() const { return *m_row; }
    Encoding encoding() const { return m_row->encoding; }
    /// The driver's NumChannels.
    int channels() const { return m_channels; }
    /// As the command line spells it: "f16x4", "bc7-srgb".
    std::string name() const;

    bool isPlain() const { return texel::isPlain(encoding()); }
    bool isYuv() const { return encoding() == Encoding::Yuv; }
    bool isBlockCompressed() const { return !isPlain() && !isYuv(); }
    bool hasLegalChannels() const;

    size_t planeCount() const;
    PlaneShape plane(size_t index) const;
    /// Regions are aligned to squares of this many texels. It is 2 for all YUV formats, as for their arrays' sizes.
    size_t blockSide() const { return isYuv() ? 2 : plane(0).width; }

    /// The plain format that block and YUV formats decode to; a plain format itself.
    Format decoded() const;
    /// The integer format with the same bits, for an 8- or 16-bit normalized one; any other itself.
    Format asIntegers() const;
    /// The reverse.
    Format asNormalized() const;
    texel::TexelFormat forKernels() const
    {
        return {encoding(), m_channels, m_row->yuv, decoded().encoding(), m_row->srgb};
    }

    bool operator==(const Format&) const = default;

private:
    const FormatRow* m_row;
    int m_channels;
};

/// Every row with every channel count that the driver accepts for it, in table order.
const std::vector<Format>& legalFormats();

} // namespace tb
