#pragma once

#include "texel/view/Tone.h"

#include <string>
#include <vector>

namespace tb {

/// In the frame's pixels.
struct ScreenPoint {
    double x = 0;
    double y = 0;
};

struct ScreenRect {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
};

/// What a front end paints over a frame, in this order. Colors are 0xAARRGGBB.
struct Annotations {
    struct Swatch {
        ScreenRect area;
        texel::Pixel color;
    };

    struct Line {
        std::vector<ScreenPoint> points;
        texel::Pixel color;
        double width = 1; ///< In units of the pixel ratio.
        bool isDashed = false;
    };

    struct Label {
        enum Anchor : std::uint8_t { TopLeft, Center, Left, Right };
        enum Style : std::uint8_t { Tag, Number, Text }; ///< A tag is on a dark plate; a number is small.

        std::string text;
        ScreenPoint at;
        Anchor anchor = TopLeft;
        Style style = Tag;
        texel::Pixel color = 0xffffffff;
    };

    /// No front end's Number is larger, in units of the pixel ratio.
    static constexpr double kNumberWidth = 7;
    static constexpr double kNumberHeight = 13;
    /// Red, green and blue, for channels and for axes, and a gray for alpha.
    static constexpr texel::Pixel kChannelColors[4] = {0xffff6a5a, 0xff58d068, 0xff62a4ff, 0xffb8b8b8};

    std::vector<Swatch> swatches;
    std::vector<Line> lines;
    std::vector<Label> labels;

    void append(const Annotations& more);
    /// What lies between two columns of the frame. Swatches and lines are cut there; a label goes by its anchor.
    Annotations within(double left, double right) const;
};

} // namespace tb
