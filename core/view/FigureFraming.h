#pragma once

#include "view/Figure.h"

namespace tb {

/// What a figure shows of a pane: the part of the array that the user has seen, without the empty room around it.
class Framing {
public:
    explicit Framing(const FigurePane& pane);

    /// Width over height.
    double aspect() const { return (m_part.right - m_part.left) / (m_part.bottom - m_part.top); }
    /// False where the images leave gaps, as the faces of a cross do.
    bool isRectangle() const;
    /// The share of its width that lies left of a share of the width that the user has seen.
    double shareAt(double seenShare) const;
    /// In a frame that is `height` pixels high and has that aspect. `unit` is the pixel ratio that suits the figure.
    Composition compose(double height, double unit, texel::Pixel paper) const;

private:
    void showSamePartOfPlot(const Viewport& viewport, PaneContents& contents) const;

    PaneContents m_contents;
    Viewport m_seenIn;
    ScreenRect m_part;     ///< On the sheet. For a camera or a plot, only its proportions count.
    double m_seenZoom = 0; ///< 0 for a view that is fitted.
};

} // namespace tb
