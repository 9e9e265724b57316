#include "view/Figure.h"

#include "base/Checked.h"
#include "view/FigureBars.h"
#include "view/FigureFraming.h"
#include "view/Marks.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Lengths in units, of which a figure is 800 wide. At the width of a page, its numbers then have about 8 points.
namespace figure_units {
constexpr double kWidth = 800;
constexpr double kMargin = 12;
constexpr double kGap = 14;
constexpr double kTitleSize = 14;
constexpr double kNumberSize = 13;
constexpr double kLine = 23; ///< Of a title, a scale bar or the key.
constexpr double kBarGap = 9;
constexpr double kBarWidth = 14;
constexpr double kShortestBar = 90;
constexpr double kTick = 4;
constexpr double kCaption = 21;
} // namespace figure_units

/// At least that of numbers in DejaVu Sans.
double roughTextWidth(std::string_view text, double size)
{
    const auto isFirstByte = [](char byte) { return (byte & 0xc0) != 0x80; };
    const double narrow = 0.3 * static_cast<double>(std::ranges::count(text, '.'));
    const double wide = text.starts_with("−") ? 0.2 : 0;
    return size * (0.64 * static_cast<double>(std::ranges::count_if(text, isFirstByte)) - narrow + wide);
}

int nearestPixel(double position)
{
    return static_cast<int>(std::lround(position));
}

class FigureLayout {
public:
    FigureLayout(const std::vector<FigurePane>& panes, const FigureStyle& style) : m_panes(panes), m_style(style)
    {
        m_columns = std::min(style.columns > 0 ? style.columns : (panes.size() == 4 ? 2 : 3), panes.size());
        m_rows = divideRoundingUp(panes.size(), m_columns);
        m_unit = std::max(std::min(style.width / figure_units::kWidth, style.height.value_or(INT32_MAX) / 240.0), 0.65);
        m_stroke = std::max(nearestPixel(0.7 * m_unit), 1);
        for (const FigurePane& pane : panes)
            study(pane);
        shareColorBars();
    }

    Result<Figure> make()
    {
        // How many numbers a color bar has depends on its height, and that on the room which they take.
        TB_TRY(fitPanes());
        const size_t spanned = m_sharedBars.empty() ? 1 : m_sharedBars[0].lastRow - m_sharedBars[0].firstRow + 1;
        const bool areAllShared = std::ranges::all_of(m_places, [](const Place& place) { return place.bars.empty(); });
        const double shortestBar = m_rowHeight * static_cast<double>(areAllShared ? spanned : 1);
        m_mostTicks = std::clamp(static_cast<int>(shortestBar / (30 * m_unit)) + 1, 3, 8);
        TB_TRY(fitPanes());

        const double needed = heightBesidePanes() + static_cast<double>(m_rows) * m_rowHeight;
        m_figure = {.width = m_style.width,
                    .height = m_style.height.value_or(nearestPixel(needed)),
                    .background = m_style.background,
                    .hasLabels = m_style.hasLabels};
        m_figure.ink = dot(texel::fromPixel(m_style.background), {0.3F, 0.6F, 0.1F}) > 0.5F ? 0xff000000 : 0xffe8eaed;
        double top = (m_figure.height - needed) / 2 + figure_units::kMargin * m_unit;
        std::vector<double> rowTops;
        for (size_t row = 0; row < m_rows; ++row) {
            rowTops.push_back(top + titleHeight(row));
            placeRow(row, rowTops.back());
            top = rowTops.back() + m_rowHeight + scaleBarHeight(row) + figure_units::kGap * m_unit;
        }
        double left = m_style.width - figure_units::kMargin * m_unit - sharedBarsWidth() - m_slack / 2;
        for (const SharedBar& bar : m_sharedBars)
            left += placeColorBar(bar.scale, left, rowTops[bar.firstRow], rowTops[bar.lastRow] + m_rowHeight);
        placeKey(top - figure_units::kGap * m_unit);
        return std::move(m_figure);
    }

private:
    struct Place {
        Framing framing;
        std::vector<ColorScale> bars; ///< At its right.
        bool hasScaleBar;
    };
    /// At the right of the grid.
    struct SharedBar {
        ColorScale scale;
        size_t firstRow;
        size_t lastRow;
    };

    void study(const FigurePane& pane)
    {
        const Framing framing(pane);
        const Composition trial = framing.compose(500 / std::max(framing.aspect(), 1.0), 1, m_style.background);
        m_places.push_back({framing, m_style.hasColorBars ? colorScalesOf(pane, trial) : std::vector<ColorScale>(),
                            m_style.hasScaleBars && lengthPerPixel(pane.contents, trial).has_value()});
        // The tone of errors always marks NaN, and the view only where there is one.
        m_marks |= m_style.hasColorBars ? trial.layer().tone.marks & pane.contents.view.marks : 0;
    }

    /// Neighbours in a row share the bar at their right. One that holds for all panes with a bar spans their rows.
    void shareColorBars()
    {
        const auto has = [](const Place& place, const ColorScale& scale) {
            return std::ranges::any_of(place.bars, [&](const ColorScale& own) { return own.looksLike(scale); });
        };
        const auto hasBars = [](const Place& place) { return !place.bars.empty(); };
        const auto first = static_cast<size_t>(std::ranges::find_if(m_places, hasBars) - m_places.begin());
        if (first == m_places.size())
            return;
        size_t last = m_places.size() - 1;
        while (!hasBars(m_places[last]))
            --last;
        for (const ColorScale& scale : m_places[first].bars) {
            if (first / m_columns != last / m_columns &&
                std::ranges::all_of(m_places, [&](const Place& place) { return !hasBars(place) || has(place, scale); }))
                m_sharedBars.push_back({scale, first / m_columns, last / m_columns});
        }
        for (size_t index = 0; index < m_places.size(); ++index) {
            const bool hasNeighbour = (index + 1) % m_columns != 0 && index + 1 < m_places.size();
            std::erase_if(m_places[index].bars, [&](const ColorScale& scale) {
                return (hasNeighbour && has(m_places[index + 1], scale)) ||
                       std::ranges::any_of(m_sharedBars,
                                           [&](const SharedBar& bar) { return bar.scale.looksLike(scale); });
            });
        }
    }

    double numbersWidth(const ColorScale& scale) const
    {
        double widest = 0;
        for (const ColorScale::Tick& tick : scale.ticks(m_mostTicks))
            widest = std::max(widest, roughTextWidth(tick.text, figure_units::kNumberSize * m_unit));
        return widest;
    }

    double colorBarWidth(const ColorScale& scale) const
    {
        using namespace figure_units;
        return (kBarGap + kBarWidth + 2 * kTick + (scale.caption().empty() ? 0 : kCaption)) * m_unit +
               numbersWidth(scale);
    }

    double sharedBarsWidth() const
    {
        double width = 0;
        for (const SharedBar& bar : m_sharedBars)
            width += colorBarWidth(bar.scale);
        return width;
    }

    /// Of the widest pane in a column, and of its widest run of color bars.
    std::pair<double, double> aspectAndBars(size_t column) const
    {
        std::pair<double, double> widest;
        for (size_t index = column; index < m_places.size(); index += m_columns) {
            double bars = 0;
            for (const ColorScale& scale : m_places[index].bars)
                bars += colorBarWidth(scale);
            widest = {std::max(widest.first, m_places[index].framing.aspect()), std::max(widest.second, bars)};
        }
        return widest;
    }

    template <class Test>
    double lineIfAnyOf(size_t row, const Test& test) const
    {
        for (size_t index = row * m_columns; index < std::min((row + 1) * m_columns, m_places.size()); ++index) {
            if (test(index))
                return figure_units::kLine * m_unit;
        }
        return 0;
    }

    double titleHeight(size_t row) const
    {
        return lineIfAnyOf(row, [this](size_t index) { return !m_panes[index].contents.title.empty(); });
    }

    double scaleBarHeight(size_t row) const
    {
        return lineIfAnyOf(row, [this](size_t index) { return m_places[index].hasScaleBar; });
    }

    double heightBesidePanes() const
    {
        using namespace figure_units;
        double height = (2 * kMargin - kGap + (m_marks != 0 ? kLine : 0)) * m_unit;
        for (size_t row = 0; row < m_rows; ++row)
            height += titleHeight(row) + scaleBarHeight(row) + kGap * m_unit;
        return height;
    }

    /// Gives all panes one height: the greatest that the figure's size allows.
    Result<void> fitPanes()
    {
        using namespace figure_units;
        double across = m_style.width - (2 * kMargin - kGap) * m_unit - sharedBarsWidth();
        double aspects = 0;
        bool hasBars = !m_sharedBars.empty();
        for (size_t column = 0; column < m_columns; ++column) {
            const auto [aspect, bars] = aspectAndBars(column);
            across -= bars + kGap * m_unit;
            aspects += aspect;
            hasBars = hasBars || bars > 0;
        }
        const int tallest =
            m_style.height.value_or(std::min(2 * m_style.width, static_cast<int>(kFrameSideLimits.most)));
        const double down = (tallest - heightBesidePanes()) / static_cast<double>(m_rows);
        constexpr double kLeastPixels = 16;
        if (down < kLeastPixels || across < kLeastPixels * static_cast<double>(m_columns))
            return fail(ErrorKind::BadArgument, "The figure is too {} for {} with titles and bars.",
                        down < kLeastPixels ? "low" : "narrow", counted(m_places.size(), "pane"));
        m_paneHeight = std::min(across / aspects, down);
        m_rowHeight = std::min(std::max({m_paneHeight, hasBars ? kShortestBar * m_unit : 0, 1.0}), down);
        m_slack = across - aspects * m_paneHeight;
        return {};
    }

    void placeRow(size_t row, double top)
    {
        double left = figure_units::kMargin * m_unit + m_slack / 2;
        for (size_t column = 0; column < m_columns && row * m_columns + column < m_places.size(); ++column) {
            const size_t index = row * m_columns + column;
            const Place& place = m_places[index];
            const auto [aspect, bars] = aspectAndBars(column);
            const double width = aspect * m_paneHeight;
            Composition composition = place.framing.compose(m_paneHeight, m_unit, m_style.background);
            const int x = nearestPixel(left + (width - composition.scene.width) / 2);
            const int y = nearestPixel(top + (m_rowHeight - composition.scene.height) / 2);
            const texel::PixelRect area{x, y, x + composition.scene.width, y + composition.scene.height};
            if (place.framing.isRectangle())
                addOutline(area);
            // A lone title may be wider than a narrow pane.
            const double reach = width / 2 + (m_columns == 1 ? m_slack / 2 : 0) + 4 * m_unit;
            placeTitle(m_panes[index].contents.title, left + width / 2, reach, area.top);
            if (place.hasScaleBar)
                placeScaleBar(m_panes[index].contents, composition, area);
            const bool isAsHighAsRow = m_rowHeight == m_paneHeight;
            double barLeft = area.right;
            for (const ColorScale& scale : place.bars)
                barLeft += placeColorBar(scale, barLeft, isAsHighAsRow ? area.top : top,
                                         isAsHighAsRow ? area.bottom : top + m_rowHeight);
            m_figure.cells.push_back({area, std::move(composition)});
            left += width + bars + figure_units::kGap * m_unit;
        }
    }

    void addSwatch(texel::PixelRect area, texel::Pixel color)
    {
        m_figure.swatches.push_back({{1.0 * area.left, 1.0 * area.top, 1.0 * area.right, 1.0 * area.bottom}, color});
    }

    /// What is painted later covers all but its rim.
    void addOutline(texel::PixelRect area)
    {
        addSwatch({area.left - m_stroke, area.top - m_stroke, area.right + m_stroke, area.bottom + m_stroke},
                  m_figure.ink == 0xff000000 ? m_figure.ink : 0xff8a8e94);
    }

    void addNumber(const std::string& text, double left, double middle)
    {
        const double size = figure_units::kNumberSize * m_unit;
        m_figure.texts.push_back(
            {text, {left, middle - size, 1.0 * m_style.width, middle + size}, Figure::Text::Left, size});
    }

    void placeTitle(const std::string& title, double middle, double reach, double bottom)
    {
        if (!title.empty())
            m_figure.texts.push_back(
                {title,
                 {middle - reach, bottom - (figure_units::kLine + 2) * m_unit, middle + reach, bottom},
                 Figure::Text::Center,
                 figure_units::kTitleSize * m_unit});
    }

    /// Under the pane, where it hides nothing.
    void placeScaleBar(const PaneContents& contents, const Composition& composition, texel::PixelRect pane)
    {
        const double perPixel = lengthPerPixel(contents, composition).value_or(0);
        const double width = pane.right - pane.left;
        const double length = roundLength(perPixel * std::max(0.3 * width, std::min(width, 30 * m_unit)));
        if (!std::isnormal(length))
            return;
        const double middle = pane.bottom + 0.6 * figure_units::kLine * m_unit;
        const texel::PixelRect area{pane.left, nearestPixel(middle - 2 * m_unit),
                                    pane.left + nearestPixel(length / perPixel), nearestPixel(middle + 2 * m_unit)};
        addSwatch(area, m_figure.ink);
        addNumber(scaleBarText(contents, length), area.right + 7 * m_unit, middle);
        m_figure.scaleBars.push_back({area, length, contents.tags.spacing->unit});
    }

    /// Returns the width that it takes.
    double placeColorBar(const ColorScale& scale, double left, double top, double bottom)
    {
        using namespace figure_units;
        const int x = nearestPixel(left + kBarGap * m_unit);
        Figure::ColorBar bar{{x, nearestPixel(top), x + nearestPixel(kBarWidth * m_unit), nearestPixel(bottom)}, {}};
        const texel::PixelRect area = bar.area;
        const double height = area.bottom - area.top;
        addOutline(area);
        for (int y = area.top; y < area.bottom; ++y)
            addSwatch({area.left, y, area.right, y + 1}, scale.colorAt((area.bottom - y - 0.5) / height));
        const double numbersLeft = area.right + 2 * kTick * m_unit;
        for (const ColorScale::Tick& tick : scale.ticks(m_mostTicks)) {
            const double y = area.bottom - std::clamp(tick.share, 0.0, 1.0) * height;
            const int from = nearestPixel(y - m_stroke / 2.0);
            const int reach = m_stroke + nearestPixel(kTick * m_unit * (tick.text.empty() ? 0.5 : 1));
            addSwatch({area.right, from, area.right + reach, from + m_stroke}, m_figure.ink);
            if (tick.text.empty())
                continue;
            addNumber(tick.text, numbersLeft, y);
            bar.ticks.emplace_back(tick.value, y);
        }
        if (const double captionLeft = numbersLeft + numbersWidth(scale) + 3 * m_unit; !scale.caption().empty())
            m_figure.texts.push_back(
                {scale.caption(),
                 {captionLeft, top - 6 * m_unit, captionLeft + kCaption * m_unit, bottom + 6 * m_unit},
                 Figure::Text::Upward,
                 kNumberSize * m_unit});
        m_figure.colorBars.push_back(std::move(bar));
        return colorBarWidth(scale);
    }

    /// The colors of the marks, in a line under the panes.
    void placeKey(double top)
    {
        double left = m_figure.cells.front().area.left;
        const double middle = top + 0.7 * figure_units::kLine * m_unit;
        const int side = nearestPixel(11 * m_unit);
        for (const MarkName& mark : kMarkNames) {
            if ((m_marks & mark.bit) == 0)
                continue;
            const int y = nearestPixel(middle - side / 2.0);
            const texel::PixelRect area{nearestPixel(left), y, nearestPixel(left) + side, y + side};
            addOutline(area);
            addSwatch(area, texel::mark::color(mark.bit));
            addNumber(std::string(mark.title), left + 17 * m_unit, middle);
            left += 34 * m_unit + roughTextWidth(mark.title, figure_units::kNumberSize * m_unit);
        }
    }

    const std::vector<FigurePane>& m_panes;
    const FigureStyle& m_style;
    size_t m_columns;
    size_t m_rows;
    double m_unit; ///< In pixels, as all lengths below are.
    int m_stroke;
    std::vector<Place> m_places;
    std::vector<SharedBar> m_sharedBars;
    unsigned m_marks = 0;
    int m_mostTicks = 6;
    double m_paneHeight = 0;
    double m_rowHeight = 0; ///< More than that where a color bar would be too short.
    double m_slack = 0;     ///< The width that is left over where the height is the limit.
    Figure m_figure;
};

} // namespace

Result<Figure> layOutFigure(const std::vector<FigurePane>& panes, const FigureStyle& style)
{
    return FigureLayout(panes, style).make();
}

} // namespace tb
