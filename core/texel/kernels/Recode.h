#pragma once

#include "texel/Decode.h"

namespace tb::texel {

/// From a block or YUV format to its decoded one.
struct Decode {
    YuvColor color;
    bool toFloats = false; ///< YUV becomes f32x4 instead, which rounds nothing.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& /*clamped*/) const
    {
        if (toFloats)
            return bitCast<Bits>(yuvTexelColor(source, color, {output.x, output.y, output.z}));
        if (!color.asSamples)
            return loadDecoded(source, color, {output.x, output.y, output.z});
        const YuvLayout layout = source.format.yuv;
        const Bits codes =
            vectorCast<std::uint32_t>(loadYuvCodes(source.storage, layout, output.x, output.y, output.z));
        const int shift = 16 - layout.bits;
        return packFields(Encoding::U16, {{codes[0] << shift, codes[1] << shift, codes[2] << shift,
                                           codes[3] * 65535 / ((1U << layout.bits) - 1)}});
    }
};

/// Each has a kernel of its own, so that the simple formats do not pay for the registers that BC7 needs.
enum class BlockFamily : std::uint8_t { Bc1To5, Bc6h, Bc7 };

/// From a block format's decoded one to its blocks. kernels/Compress.h has the body.
template <BlockFamily Family>
struct EncodeBlocks {
    Encoding encoding;
    bool keepsUnchanged; ///< The second source is the target, and a block that decodes to its new texels stays.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, const Source<Storage>& before, OutputElement output,
                          std::uint32_t& clamped) const;
};

/// From unorm16x4 R'G'B'A to a YUV format. Texels that share chroma get their mean.
struct EncodeYuv {
    YuvColor color;
    YuvLayout layout;
    bool keepsUnchanged; ///< The second source is the target, and samples that decode to their new texels stay.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, const Source<Storage>& before, OutputElement output,
                          std::uint32_t& /*clamped*/) const
    {
        const bool isShared = output.plane > 0 || layout.packing == YuvPacking::Yuyv;
        const int columns = isShared ? 1 << layout.chromaShiftX : 1;
        const int rows = isShared ? 1 << layout.chromaShiftY : 1;
        bool unchanged = keepsUnchanged;
        Float4 mean{};
        float firstLuma = 0;
        float lastLuma = 0;
        for (int i = 0; i < columns * rows; ++i) {
            const Int3 at{output.x * columns + i % columns, output.y * rows + i / columns, output.z};
            const Float4 rgb = source.template codes<float>(at.x, at.y, at.z);
            unchanged = unchanged && decodesTo(before, at, rgb);
            Float4 codes = color.fromRgb(rgb * (1.F / 65535), layout.bits);
            if (const float scale = static_cast<float>(1 << layout.bits) / 65536; color.asSamples)
                codes = {{rgb[0] * scale, rgb[1] * scale, rgb[2] * scale, codes[3]}};
            mean = mean + codes * (1 / static_cast<float>(columns * rows));
            firstLuma = i == 0 ? codes[0] : firstLuma;
            lastLuma = codes[0];
        }
        if (unchanged)
            return before.storage.load(output.plane, output.x, output.y, output.z);
        const float u = mean[1];
        const float v = mean[2];
        switch (layout.packing) {
        case YuvPacking::SemiPlanar: return pack(output.plane == 0 ? Float4{{firstLuma}} : Float4{{u, v}});
        case YuvPacking::Planar: return pack({{mean.pick(output.plane)}});
        case YuvPacking::Yuyv: return pack({{firstLuma, u, lastLuma, v}});
        case YuvPacking::Vuya: return pack({{v, u, firstLuma, mean[3]}});
        case YuvPacking::Uyva: return pack({{u, firstLuma, v, mean[3]}});
        default: return packFields(Encoding::Unorm1010102, rounded({{u, firstLuma, v, mean[3] * (3.F / 1023)}}, 0));
        }
    }

private:
    template <class Storage>
    TB_HD bool decodesTo(const Source<Storage>& stored, Int3 at, const Float4& rgb) const
    {
        const Float4 codes =
            unpack<float>(stored.format.decoded, decodeYuvTexel(stored, color, at)) * (layout.bits == 8 ? 257.F : 1.F);
        return codes[0] == rgb[0] && codes[1] == rgb[1] && codes[2] == rgb[2] && codes[3] == rgb[3];
    }

    TB_HD Bits rounded(const Float4& samples, int shift) const
    {
        Bits codes;
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            codes[c] = static_cast<std::uint32_t>(clampTo(floorToInt(samples[c] + 0.5F), 0, (1 << layout.bits) - 1))
                       << shift;
        return codes;
    }

    TB_HD Bits pack(const Float4& samples) const
    {
        return layout.bits == 8 ? packFields(Encoding::U8, rounded(samples, 0))
                                : packFields(Encoding::U16, rounded(samples, 16 - layout.bits));
    }
};

} // namespace tb::texel
