#pragma once

// What the color bars and scale bars of a figure say.

#include "view/Figure.h"

namespace tb {

/// "absolute error", or "SSIM".
std::string errorCaption(ErrorView error);

/// The colors of stored values from `low` to `high`. A share runs from 0 at the one to 1 at the other.
class ColorScale {
public:
    struct Tick {
        double value;
        double share;
        std::string text; ///< Empty for a minor one.
    };

    /// `isSrgb` says that fetches have decoded the stored values.
    ColorScale(const texel::Tone& tone, bool isSrgb, std::string caption);

    const std::string& caption() const { return m_caption; }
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
    bool m_isSrgb;
    std::string m_caption;
    double m_low = 0;
    double m_high = 1;
};

/// That of the pane's values, and that of a heat map over them. Colors, labels and lit surfaces have none.
std::vector<ColorScale> colorScalesOf(const FigurePane& pane, const Composition& composition);

/// How far a pixel reaches across, in the unit of the spacing. Empty where the view has no one scale.
std::optional<double> lengthPerPixel(const PaneContents& contents, const Composition& composition);
/// The largest of 1, 2 or 5 times a power of ten that is at most `most`.
double roundLength(double most);
/// "50 µm". It names the axis where the other one has another scale.
std::string scaleBarText(const PaneContents& contents, double length);

} // namespace tb
