#pragma once

#include "texel/Decode.h"

namespace tb::texel {

/// From a block or YUV format to its decoded one.
struct Decode {
    YuvColor color;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, Site site, std::uint32_t& /*clamped*/) const
    {
        return loadDecoded(source, color, {site.x, site.y, site.z});
    }
};

/// From unorm16x4 R'G'B'A to a YUV format. Texels that share chroma get their mean.
struct EncodeYuv {
    YuvColor color;
    YuvLayout layout;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, Site site, std::uint32_t& /*clamped*/) const
    {
        const bool isShared = site.plane > 0 || layout.packing == YuvPacking::Yuyv;
        const int columns = isShared ? 1 << layout.chromaShiftX : 1;
        const int rows = isShared ? 1 << layout.chromaShiftY : 1;
        Float4 mean{};
        float firstLuma = 0;
        float lastLuma = 0;
        for (int i = 0; i < columns * rows; ++i) {
            const Float4 rgb =
                source.template codes<float>(site.x * columns + i % columns, site.y * rows + i / columns, site.z);
            const Float4 codes = color.fromRgb(rgb * (1.F / 65535), layout.bits);
            mean = mean + codes * (1 / static_cast<float>(columns * rows));
            firstLuma = i == 0 ? codes[0] : firstLuma;
            lastLuma = codes[0];
        }
        const float u = mean[1];
        const float v = mean[2];
        switch (layout.packing) {
        case YuvPacking::SemiPlanar: return pack(site.plane == 0 ? Float4{{firstLuma}} : Float4{{u, v}});
        case YuvPacking::Planar: return pack({{mean.pick(site.plane)}});
        case YuvPacking::Yuyv: return pack({{firstLuma, u, lastLuma, v}});
        case YuvPacking::Vuya: return pack({{v, u, firstLuma, mean[3]}});
        case YuvPacking::Uyva: return pack({{u, firstLuma, v, mean[3]}});
        default: return packFields(Encoding::Unorm1010102, rounded({{u, firstLuma, v, mean[3] * (3.F / 1023)}}, 0));
        }
    }

private:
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
