#pragma once

// A picture for a paper or a bug report: panes in a grid, with their titles, color bars and scale bars.

#include "tensor/Slicing.h"
#include "view/ErrorMap.h"
#include "view/PaneContents.h"

namespace tb {

inline constexpr texel::Pixel kWhitePaper = 0xffffffff;
inline constexpr texel::Pixel kDarkPaper = Viewport().background;
inline constexpr SettingLimits kFigureWidthLimits{200, kFrameSideLimits.most};

struct FigurePane {
    PaneContents contents;
    /// The frame in which the user has seen it. It tells which part a zoomed view shows, and a camera's proportions.
    Viewport seenIn;
    std::optional<ErrorView> error;
    ComparisonBasis basis = ComparisonBasis::Meaning; ///< As in Errors.
    std::optional<SliceInfo> slice;                   ///< Where the array shows one.
    std::optional<ErrorMap> map; ///< Where the errors need one. The contents are then those of the map.
};

/// On the canvas, and so in a figure.
inline constexpr size_t kMostPanes = 6;

struct FigureStyle {
    int width = 1600;
    std::optional<int> height; ///< Without one, as much as the panes need.
    texel::Pixel background = kWhitePaper;
    size_t columns = 0; ///< 0 chooses them.
    bool hasColorBars = true;
    bool hasScaleBars = true;
    bool hasLabels = true; ///< What a view writes over its picture: names of faces, grids and axes.
};

/// Where everything goes, in the picture's pixels.
struct Figure {
    struct Cell {
        texel::PixelRect area;
        Composition composition; ///< For a device to draw, in the size of the area.
    };
    struct Text {
        enum Align : std::uint8_t { Left, Center, Upward };

        std::string text;
        ScreenRect box; ///< A text that is too long for it loses its middle.
        Align align;
        double size;
    };
    struct ColorBar {
        texel::PixelRect area;
        std::vector<std::pair<double, double>> ticks; ///< Each value, and its distance from the picture's top.
    };
    struct ScaleBar {
        texel::PixelRect area;
        double length;
        std::string unit;
    };

    int width = 0;
    int height = 0;
    texel::Pixel background = kWhitePaper;
    texel::Pixel ink = 0;
    bool hasLabels = true;
    std::vector<Cell> cells; ///< One for each pane.
    std::vector<Annotations::Swatch> swatches;
    std::vector<Text> texts;
    // These two only tell where the swatches and texts have put them.
    std::vector<ColorBar> colorBars;
    std::vector<ScaleBar> scaleBars;
};

/// Takes at least one pane. Those with an empty title get none. Fails where the size leaves the panes no room.
Result<Figure> layOutFigure(const std::vector<FigurePane>& panes, const FigureStyle& style);

} // namespace tb
