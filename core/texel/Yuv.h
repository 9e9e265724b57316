#pragma once

#include "texel/Storage.h"

namespace tb::texel {

/// How YUV samples stand for colors.
struct YuvColor {
    float redWeight = 0.2126F; ///< In luma; BT.709 unless set.
    float blueWeight = 0.0722F;
    bool fullRange = false;
    /// For the Decode and EncodeYuv kernels: the plain side is unorm16x4, with Y, U and V at the top of its words.
    bool asSamples = false;

    bool operator==(const YuvColor&) const = default;

    /// From the codes (Y, U, V, A) of `bits` bits to R'G'B'A from 0 to 1, not clamped.
    TB_HD Float4 toRgb(const Float4& codes, int bits) const
    {
        const Levels levels(bits, fullRange);
        const float y = (codes[0] - levels.black) / levels.lumaSpan;
        const float red = y + 2 * (1 - redWeight) * (codes[2] - levels.neutral) / levels.chromaSpan;
        const float blue = y + 2 * (1 - blueWeight) * (codes[1] - levels.neutral) / levels.chromaSpan;
        return {{red, (y - redWeight * red - blueWeight * blue) / (1 - redWeight - blueWeight), blue,
                 codes[3] / levels.largest}};
    }

    /// The reverse, not rounded.
    TB_HD Float4 fromRgb(const Float4& rgb, int bits) const
    {
        const Levels levels(bits, fullRange);
        const float y = redWeight * rgb[0] + (1 - redWeight - blueWeight) * rgb[1] + blueWeight * rgb[2];
        return {{levels.black + y * levels.lumaSpan,
                 levels.neutral + (rgb[2] - y) / (2 * (1 - blueWeight)) * levels.chromaSpan,
                 levels.neutral + (rgb[0] - y) / (2 * (1 - redWeight)) * levels.chromaSpan, rgb[3] * levels.largest}};
    }

private:
    struct Levels {
        float largest, neutral, black, lumaSpan, chromaSpan;

        TB_HD Levels(int bits, bool full)
        {
            const auto step = static_cast<float>(1 << (bits - 8));
            largest = 256 * step - 1;
            neutral = 128 * step;
            black = full ? 0 : 16 * step;
            lumaSpan = full ? largest : 219 * step;
            chromaSpan = full ? largest : 224 * step;
        }
    };
};

/// The codes (Y, U, V, A) at a texel, each of the format's bit depth. Texels that share chroma all get it unfiltered.
template <class Storage>
TB_HD Float4 loadYuvCodes(const Storage& storage, YuvLayout layout, int x, int y, int z)
{
    const auto largest = static_cast<float>((1 << layout.bits) - 1);
    const int chromaX = x >> layout.chromaShiftX;
    if (layout.packing == YuvPacking::Uyva1010102) {
        const Float4 s = unpack<float>(Encoding::Unorm1010102, storage.load(0, x, y, z));
        return {{s[1], s[0], s[2], s[3] * (largest / 3)}};
    }
    const auto samples = [&](int plane, int column, int row) {
        const Bits bits = storage.load(plane, column, row, z);
        if (layout.bits == 8)
            return unpack<float>(Encoding::U8, bits);
        const int unused = 16 - layout.bits;
        return vectorCast<float>(Bits{{(bits[0] & 0xffffU) >> unused, bits[0] >> (16 + unused),
                                       (bits[1] & 0xffffU) >> unused, bits[1] >> (16 + unused)}});
    };
    const Float4 s = samples(0, layout.packing == YuvPacking::Yuyv ? chromaX : x, y);
    switch (layout.packing) {
    case YuvPacking::Yuyv: return {{(x & 1) == 0 ? s[0] : s[2], s[1], s[3], largest}};
    case YuvPacking::Vuya: return {{s[2], s[1], s[0], s[3]}};
    case YuvPacking::Uyva: return {{s[1], s[0], s[2], s[3]}};
    default: break;
    }
    const Float4 chroma = samples(1, chromaX, y >> layout.chromaShiftY);
    return {{s[0], chroma[0], layout.packing == YuvPacking::Planar ? samples(2, x, y)[0] : chroma[1], largest}};
}

} // namespace tb::texel
