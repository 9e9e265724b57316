#pragma once

#include "texel/Orientation.h"
#include "texel/view/Shade.h"

namespace tb::texel {

/// Blends an array into the pixels below it: as labels if the layer's tone maps labels, and else in the tone's colors.
struct Overlay {
    static constexpr int kOpaque = 256;
    static constexpr int kWidestOutline = 4;
    /// Up to this many texels along a pixel's side, an outline finds every label.
    static constexpr float kMostSearched = 64;

    int weight = kOpaque / 2;
    int outlineWidth = 0;        ///< In pixels, within each label. 0 fills the labels.
    float white = 1;             ///< The fetched value of a full channel.
    std::uint32_t maskLabel = 1; ///< A mask's white, which has the color of label 1.
    Orientation flips{};         ///< From the places in the panels to those in the array.

    bool operator==(const Overlay&) const = default;

    /// 0 where the picture shows through. Three channels that differ are a label with that color.
    TB_HD std::uint32_t labelOf(const Tone& tone, const Float4& value) const
    {
        if (tone.alphaChannel >= 0 && !(value.pick(tone.alphaChannel) > 0))
            return 0;
        if (tone.colorChannels != 7 || (value[0] == value[1] && value[1] == value[2]))
            return labelNear(value[0] * tone.scale);
        const Pixel color = toPixel(Float3{value[0], value[1], value[2]} * (1 / white)) & kColorBits;
        return color != 0 ? kColored | color : 0;
    }

    TB_HD Pixel colorOf(std::uint32_t label) const
    {
        return (label & ~kColorBits) == kColored ? label | ~kColorBits
                                                 : toPixel(colorOfLabel(label == maskLabel ? 1 : label));
    }

    /// True where a pixel has the largest label under it, so that a small region keeps its outline.
    TB_HD bool searches(const Panel& panel) const
    {
        const float texels = greater(panel.texelsPerPixelX, panel.texelsPerPixelY);
        return outlineWidth > 0 && panel.projection == Projection::Flat && texels > 1 && texels <= kMostSearched;
    }

    template <class Fetcher>
    TB_HD std::uint32_t labelAt(const Panel& panel, const Tone& tone, const Fetcher& fetch, int x, int y) const
    {
        if (!searches(panel))
            return labelOf(tone, fetch(panel.texelAt(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F)));
        const PixelRect texels = texelsUnder(panel, x, y);
        std::uint32_t largest = 0;
        for (int row = texels.top; row < texels.bottom; ++row) {
            for (int column = texels.left; column < texels.right; ++column)
                largest = greater(largest, labelOf(tone, fetch(alongAxes(panel.axes, Int3{column, row, panel.image}))));
        }
        return largest;
    }

    /// labelBeside(across, down) is the label of the pixel that far away, or of the nearest one in the panel.
    template <class Beside>
    TB_HD bool isOnOutline(std::uint32_t label, const Beside& labelBeside) const
    {
        std::uint32_t others = 0;
        for (int far = 1; far <= outlineWidth; ++far)
            others |= (labelBeside(-far, 0) ^ label) | (labelBeside(far, 0) ^ label) | (labelBeside(0, -far) ^ label) |
                      (labelBeside(0, far) ^ label);
        return others != 0;
    }

    /// A heat map leaves the picture as it is where this is false.
    TB_HD static bool hasHeat(const Tone& tone, const Float4& value) { return !std::isnan(tone.meanOfColors(value)); }

    TB_HD Pixel blend(Pixel color, Pixel below) const
    {
        const auto own = static_cast<std::uint32_t>(weight);
        const auto mixed = [&](std::uint32_t bits) {
            return ((color & bits) * own + (below & bits) * (kOpaque - own) + (0x808080U & bits)) >> 8 & bits;
        };
        return ~kColorBits | mixed(0xff00ff) | mixed(0xff00);
    }

private:
    static constexpr std::uint32_t kColorBits = 0xffffff;
    /// labelNear() gives nothing that starts like this.
    static constexpr std::uint32_t kColored = 0x1000000;
};

} // namespace tb::texel
