#pragma once

#include "cpu/RowSampler.h"
#include "texel/view/Tone.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace tb::cpu {

/// A Tone with its curve as a table.
class ToneTable {
public:
    explicit ToneTable(const texel::Tone& tone) : m_tone(tone), m_levels(kSteps + 1), m_pixels(kSteps + 1)
    {
        for (int step = 0; step <= kSteps; ++step) {
            const float level = m_levels[step] = tone.curve(static_cast<float>(step) / kSteps);
            m_pixels[step] = texel::toPixel(tone.hasRamp ? tone.rampAt(level) : texel::Float3{level, level, level});
        }
    }

    float operator()(float position) const { return m_levels[static_cast<int>(position * kSteps + 0.5F)]; }

    /// Opaque pixels without marks, which most are, take a short way.
    void shade(const Lanes* values, int count, int x, int y, texel::Pixel* pixels) const
    {
        const texel::Tone tone = m_tone;
        const texel::Pixel* table = m_pixels.data();
        const unsigned shown = tone.colorChannels;
        const texel::Pixel colorMask = (shown & 1U) * 0xff0000 | (shown >> 1 & 1U) * 0xff00 | (shown >> 2 & 1U) * 0xff;
        const bool isPlain = tone.marks == 0 && shown != 0;
        const bool isMean = tone.hasRamp && !tone.isGray();
        const int single = tone.isGray() || isMean ? std::countr_zero(shown) & 3 : -1;
        const int alpha = std::max(tone.alphaChannel, 0);
        const float leastAlpha = tone.alphaChannel < 0 ? -INFINITY : tone.opaque * 0.9999F;
        for (int i = 0; i < count; ++i) {
            const Lanes& value = values[i];
            if (!(value[alpha] >= leastAlpha) ||
                (!isPlain && (shown == 0 || tone.marksOf(texel::bitCast<texel::Float4>(value)) != 0))) {
                pixels[i] = tone(texel::bitCast<texel::Float4>(value), x + i, y, *this);
                continue;
            }
            Lanes position =
                ((isMean ? Lanes{} + tone.meanOfColors(texel::bitCast<texel::Float4>(value)) : value) - tone.black) *
                tone.scale;
            position = position > 0 ? position : Lanes{};
            position = position < 1 ? position : Lanes{} + 1;
            const IntLanes step = __builtin_convertvector(position * kSteps + 0.5F, IntLanes);
            pixels[i] = single >= 0
                            ? table[step[single]]
                            : 0xff000000U |
                                  (((table[step[0]] & 0xff0000) | (table[step[1]] & 0xff00) | (table[step[2]] & 0xff)) &
                                   colorMask);
        }
    }

private:
    /// A multiple of 255, so that 8-bit codes fall on entries; fine enough for sRGB's steep start.
    static constexpr int kSteps = 255 * 32;

    texel::Tone m_tone;
    std::vector<float> m_levels;
    std::vector<texel::Pixel> m_pixels;
};

} // namespace tb::cpu
