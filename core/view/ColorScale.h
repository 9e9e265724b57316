#pragma once

#include "view/Composition.h"

namespace tb {

/// The colors of stored values from `low` to `high`. A share runs from 0 at the one to 1 at the other.
class ColorScale {
public:
    struct Tick {
        double value;
        double share;
        std::string text; ///< Empty for a minor one.
    };

    /// `format` is that of the layer's array.
    ColorScale(const Layer& layer, Format format, std::string caption = {});

    const std::string& caption() const { return m_caption; }
    double valueAt(double share) const;
    texel::Pixel colorAt(double share) const;
    /// About `most` have a text.
    std::vector<Tick> ticks(int most) const;
    bool looksLike(const ColorScale& other) const;

private:
    bool isLogarithmic() const { return m_tone.mapping == texel::Mapping::Logarithmic; }
    double shareOf(double value) const;
    std::vector<Tick> evenTicks(int most) const;
    std::vector<Tick> decadeTicks(int most) const;

    texel::Tone m_tone;
    bool m_isSrgb = false; ///< Fetches have decoded the stored values.
    std::string m_caption;
    double m_low = 0;
    double m_high = 1;
};

} // namespace tb
