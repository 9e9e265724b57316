#include "cpu/ToneTable.h"

#include <array>
#include <cstring>

namespace tb::cpu {
namespace {

/// texel::exactLog2() in each lane.
[[gnu::always_inline]] inline Lanes log2OfEach(Lanes values)
{
    const auto bits = texel::bitCast<IntLanes>(values);
    const IntLanes power = (bits - 0x3f3504f3) >> 23;
    const auto factor = texel::bitCast<Lanes>(bits - power * (1 << 23));
    const Lanes t = (factor - 1) / (factor + 1);
    const Lanes s = t * t;
    return __builtin_convertvector(power, Lanes) +
           (2 / texel::kLn2) * t * (1 + s * (1.F / 3 + s * (1.F / 5 + s * (1.F / 7))));
}

[[gnu::always_inline]] inline Lanes clampEach(Lanes values, float low, float high)
{
    return texel::clampTo(values, Lanes{} + low, Lanes{} + high);
}

} // namespace

ToneTable::ToneTable(const texel::Tone& tone) : m_tone(tone), m_levels(kSteps + 1), m_pixels(kSteps + 1)
{
    const bool isMapped = tone.toneMap != texel::ToneMap::Clip;
    const bool decodes = isMapped && tone.stored.space != texel::ColorSpace::Linear;
    for (int step = 0; step <= kSteps; ++step) {
        const float at = static_cast<float>(step) / kSteps;
        const float level = m_levels[step] = isMapped ? tone.levelOfMapped(at) : tone.curve(at);
        m_pixels[step] = texel::toPixel(tone.hasRamp ? tone.rampAt(level) : texel::Float3{level, level, level});
        if (decodes)
            m_lights.push_back(tone.lightAt(at));
    }
}

inline IntLanes ToneTable::stepsAt(Lanes positions)
{
    return __builtin_convertvector(positions * kSteps + 0.5F, IntLanes);
}

void ToneTable::shadeSingles(const float* values, int count, int x, int y, texel::Pixel* pixels) const
{
    const texel::Tone tone = m_tone;
    const bool isLogarithmic = tone.mapping == texel::Mapping::Logarithmic;
    const bool isTabled = tone.mapping < texel::Mapping::Labels && tone.toneMap == texel::ToneMap::Clip;
    const auto [lowest, highest] = unmarkedRange();
    for (int i = 0; i < count; i += 4) {
        Lanes four;
        std::memcpy(&four, values + i, sizeof four);
        if (!isTabled || i + 4 > count || isAnySet(~((four >= lowest[0]) & (four <= highest[0])))) {
            for (int k = i; k < std::min(i + 4, count); ++k)
                pixels[k] = m_tone({{values[k]}}, x + k, y, *this);
            continue;
        }
        if (isLogarithmic)
            four = log2OfEach(clampEach(four, 0x1p-126F, 0x1p127F));
        const IntLanes steps = stepsAt(clampEach((four - tone.black) * tone.scale, 0, 1));
        for (int k = 0; k < 4; ++k)
            pixels[i + k] = m_pixels[steps[k]];
    }
}

[[gnu::always_inline]] inline Lanes ToneTable::lightsOf(Lanes values) const
{
    Lanes lights = clampEach((values - m_tone.black) * m_tone.scale, 0, texel::kBrightestLight);
    if (m_lights.empty())
        return lights;
    const IntLanes steps = stepsAt(clampEach(lights, 0, 1));
    if (!isAnySet(lights > 1.00001F))
        return Lanes{m_lights[steps[0]], m_lights[steps[1]], m_lights[steps[2]], m_lights[steps[3]]};
    for (int k = 0; k < 4; ++k)
        lights[k] = m_tone.lightAt(lights[k]);
    return lights;
}

void ToneTable::shadeMapped(const Lanes* values, int count, int x, int y, texel::Pixel* pixels, float opaqueFrom) const
{
    const texel::Tone tone = m_tone;
    const texel::Pixel* table = m_pixels.data();
    const int alpha = std::max(tone.alphaChannel, 0);
    const float leastAlpha = tone.opaque * opaqueFrom;
    for (int first = 0; first < count; first += 4) {
        const int last = std::min(3, count - 1 - first);
        const Lanes* own = values + first;
        const std::array four{own[0], own[std::min(1, last)], own[std::min(2, last)], own[last]};
        const std::array<Lanes, 4> channels = transposed(four.data());
        const auto light = [&](int c) { return (tone.colorChannels >> c & 1U) != 0 ? lightsOf(channels[c]) : Lanes{}; };
        texel::Rgb<Lanes> color{light(0), light(1), light(2)};
        if (tone.isGray())
            color.r = color.g = color.b = color.r + color.g + color.b;
        color = texel::toneMapped(tone.toneMap, color, [](Lanes each) { return log2OfEach(each); });
        const IntLanes green = stepsAt(color.g);
        const IntLanes red = tone.isGray() ? green : stepsAt(color.r);
        const IntLanes blue = tone.isGray() ? green : stepsAt(color.b);
        for (int k = 0; k <= last; ++k) {
            const auto value = texel::bitCast<texel::Float4>(own[k]);
            texel::Pixel& pixel = pixels[first + k];
            if (const unsigned marks = tone.marks != 0 ? tone.marksOf(value) : 0)
                pixel = texel::mark::color(marks);
            else if (tone.alphaChannel < 0 || own[k][alpha] >= leastAlpha)
                pixel = (table[red[k]] & 0xffff0000) | (table[green[k]] & 0xff00) | (table[blue[k]] & 0xff);
            else
                pixel = tone.overBackdrop({m_levels[red[k]], m_levels[green[k]], m_levels[blue[k]]}, value,
                                          x + first + k, y);
        }
    }
}

} // namespace tb::cpu
