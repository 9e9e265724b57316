#pragma once

#include "sampler/Lanes.h"
#include "texel/view/Tone.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <utility>
#include <vector>

namespace tb::cpu {

/// A Tone with its curve as a table.
class ToneTable {
public:
    explicit ToneTable(const texel::Tone& tone);

    ToneTable withMarks(unsigned marks) const
    {
        ToneTable changed = *this;
        changed.m_tone.marks = marks;
        return changed;
    }

    float operator()(float position) const { return m_levels[static_cast<int>(position * kSteps + 0.5F)]; }
    texel::Pixel pixelAt(float position) const { return m_pixels[static_cast<int>(position * kSteps + 0.5F)]; }

    /// Opaque pixels without marks, which most are, take a short way. It gives what the tone gives with this curve,
    /// except that `opaqueFrom`, as a share of the opaque alpha, may forgive the rounding of a blend.
    void shade(const Lanes* values, int count, int x, int y, texel::Pixel* pixels, float opaqueFrom = 1) const
    {
        if (m_tone.toneMap != texel::ToneMap::Clip)
            return shadeMapped(values, count, x, y, pixels, opaqueFrom);
        const texel::Tone tone = m_tone;
        const texel::Pixel* table = m_pixels.data();
        const unsigned shown = tone.colorChannels;
        const texel::Pixel colorMask = (shown & 1U) * 0xff0000 | (shown >> 1 & 1U) * 0xff00 | (shown >> 2 & 1U) * 0xff;
        const bool isPlain = tone.marks == 0 && shown != 0;
        const bool isMean = tone.hasRamp && !tone.isGray();
        const int single = tone.isGray() || isMean ? std::countr_zero(shown) & 3 : -1;
        const int alpha = std::max(tone.alphaChannel, 0);
        const float leastAlpha = tone.alphaChannel < 0 ? -INFINITY : tone.opaque * opaqueFrom;
        const auto [lowest, highest] = unmarkedRange();
        const auto isMarked = [&](Lanes value) {
            return isAnySet(~((value >= lowest) & (value <= highest))) &&
                   m_tone.marksOf(texel::bitCast<texel::Float4>(value)) != 0;
        };
        for (int i = 0; i < count; ++i) {
            const Lanes& value = values[i];
            if (tone.mapping != texel::Mapping::Linear || !(value[alpha] >= leastAlpha) ||
                (!isPlain && (shown == 0 || isMarked(value)))) {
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

    /// The same for a tone of one channel. It reads `values` up to a multiple of 4.
    void shadeSingles(const float* values, int count, int x, int y, texel::Pixel* pixels) const;

private:
    void shadeMapped(const Lanes* values, int count, int x, int y, texel::Pixel* pixels, float opaqueFrom) const;
    Lanes lightsOf(Lanes values) const;
    static IntLanes stepsAt(Lanes positions);

    /// Values within it have no mark.
    std::pair<Lanes, Lanes> unmarkedRange() const
    {
        const bool clips = (m_tone.marks & texel::mark::kClipped) != 0;
        const float least = (m_tone.marks & texel::mark::kNegative) != 0 ? std::max(-m_tone.origin, 0.F) : -FLT_MAX;
        const IntLanes isColor = (IntLanes{1, 2, 4, 8} & static_cast<int>(clips ? m_tone.colorChannels : 0)) != 0;
        return {isColor ? Lanes{} + std::max(least, m_tone.lowestUnclipped) : Lanes{} + least,
                isColor ? Lanes{} + std::min(FLT_MAX, m_tone.highestUnclipped) : Lanes{} + FLT_MAX};
    }

    /// A multiple of 255, so that 8-bit codes fall on entries; fine enough for sRGB's steep start.
    static constexpr int kSteps = 255 * 32;

    texel::Tone m_tone;
    /// Over the positions, or with a tone map over what that gives.
    std::vector<float> m_levels;
    std::vector<texel::Pixel> m_pixels;
    std::vector<float> m_lights; ///< Over the positions, for a tone map of values that have a curve.
};

} // namespace tb::cpu
