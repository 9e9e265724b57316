#include "workflows/view/Drawing.h"

#include "model/TexelText.h"
#include "workflows/Readout.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// The pixels that a texel needs for its numbers.
ScreenPoint roomForNumbers(Format plain, double pixelRatio)
{
    const size_t bytes = plain.plane(0).bytes / static_cast<size_t>(plain.channels());
    const double characters =
        texel::isFloat(plain.encoding()) ? 9 : (bytes == 4 ? 11 : 4.0 + 2.0 * static_cast<double>(bytes));
    return {(characters * Annotations::kNumberWidth + 2) * pixelRatio,
            (plain.channels() * Annotations::kNumberHeight + 4) * pixelRatio};
}

void addTexelGrid(const texel::Panel& panel, Annotations& annotations)
{
    constexpr texel::Pixel kGray = 0x60808080;
    const ScreenRect area{1.0 * panel.area.left, 1.0 * panel.area.top, 1.0 * panel.area.right, 1.0 * panel.area.bottom};
    const auto edge = [](double start, int index, float offset, float texelsPerPixel) {
        return std::floor(start + (index - static_cast<double>(offset)) / texelsPerPixel + 0.5);
    };
    for (int i = 1; edge(area.left, i, panel.offsetX, panel.texelsPerPixelX) < area.right; ++i) {
        const double x = edge(area.left, i, panel.offsetX, panel.texelsPerPixelX);
        annotations.swatches.push_back({{x, area.top, x + 1, area.bottom}, kGray});
    }
    for (int i = 1; edge(area.top, i, panel.offsetY, panel.texelsPerPixelY) < area.bottom; ++i) {
        const double y = edge(area.top, i, panel.offsetY, panel.texelsPerPixelY);
        annotations.swatches.push_back({{area.left, y, area.right, y + 1}, kGray});
    }
}

/// Dark ink on a light texel, and light ink on a dark one, tinted by the channel.
texel::Pixel inkOn(const Frame& frame, const texel::Panel& panel, ScreenPoint at, int tint)
{
    const int x = std::clamp(static_cast<int>(at.x), panel.area.left, panel.area.right - 1);
    const int y = std::clamp(static_cast<int>(at.y), panel.area.top, panel.area.bottom - 1);
    const bool isLight =
        dot(texel::fromPixel(frame.pixels()[static_cast<size_t>(y) * frame.width + x]), {0.3F, 0.6F, 0.1F}) > 0.48F;
    constexpr texel::Pixel kInks[2][4] = {{0xffffd0c8, 0xffc8ffc8, 0xffd0e0ff, 0xffffffff},
                                          {0xff600000, 0xff003800, 0xff000870, 0xff000000}};
    return kInks[isLight ? 1 : 0][tint];
}

Result<void> addTexelNumbers(const Texture& texture, const texel::Panel& panel, double pixelRatio, Device& device,
                             DrawnView& drawn)
{
    const TexelPatch patch = TB_TRY(readTexels(texture, visiblePart(panel), device));
    const Region& region = patch.region;
    const int channels = patch.format.channels();
    const int colors = texture.tags.colorChannels(patch.format);
    for (size_t index = 0; index < patch.texels.size(); ++index) {
        const size_t row = index / region.size.width;
        const size_t image = row / region.size.height;
        const auto middle = [](size_t place) { return static_cast<float>(place) + 0.5F; };
        const ScreenPoint center =
            pointAt(panel, {middle(region.x + index % region.size.width), middle(region.y + row % region.size.height),
                            middle(region.z + image)});
        const std::vector<std::string> texts = numberTexts(patch.format, patch.texels[index]);
        for (int c = 0; c < channels; ++c) {
            const bool isTooLong = texel::isFloat(patch.format.encoding()) && texts[c].size() > 9;
            const float value = texel::unpack<float>(patch.format.encoding(), patch.texels[index])[c];
            const bool isFixed = std::abs(value) >= 0.01F && std::abs(value) < 1e5F;
            const ScreenPoint at{center.x,
                                 center.y + (c - (channels - 1) / 2.0) * Annotations::kNumberHeight * pixelRatio};
            drawn.annotations.labels.push_back({isTooLong ? fmt::format("{:.{}g}", value, isFixed ? 5 : 3) : texts[c],
                                                at, Annotations::Label::Center, Annotations::Label::Number,
                                                inkOn(drawn.frame, panel, center, colors > 1 && c < colors ? c : 3)});
        }
    }
    return {};
}

/// Round numbers from `low` to `high`, about `count` of them.
std::vector<double> roundTicks(double low, double high, double count, double leastStep)
{
    const double rough = std::max((high - low) / std::max(count, 1.0), leastStep);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough <= decade ? 1 : (rough <= 2 * decade ? 2 : (rough <= 5 * decade ? 5 : 10)));
    std::vector<double> ticks;
    for (double index = std::ceil(low / step); index * step <= high && ticks.size() < 100; ++index)
        ticks.push_back(index * step + 0.0);
    return ticks;
}

/// Plots the row of a 1D array. The value axis spans the whole row, so that it stays still while the view moves.
class CurvePlotter {
public:
    CurvePlotter(const Composition& composition, TexelPatch row, Annotations& annotations)
        : m_panel(composition.scene.panels.front()), m_plot(*composition.plot), m_unit(composition.pixelRatio),
          m_row(std::move(row)), m_annotations(annotations),
          m_shown(composition.view.channels & ((1U << m_row.format.channels()) - 1))
    {
        texel::ChannelSums range;
        for (size_t x = 0; x < m_row.texels.size(); ++x) {
            for (int c = 0; c < 4; ++c)
                range.add((m_shown >> c & 1U) != 0 ? valueAt(x, c) : NAN);
        }
        const ValueRange span = range.lowest <= range.highest ? ValueRange{range.lowest, range.highest} : ValueRange{};
        const double margin =
            span.black < span.white ? 0.05 * (span.white - span.black) : std::max(std::abs(span.black), 1.0);
        m_low = span.black - margin;
        m_high = span.white + margin;
    }

    void addAxes(int frameHeight) const
    {
        constexpr texel::Pixel kGrid = 0x38808080;
        constexpr texel::Pixel kText = 0xffb0b4b8;
        m_annotations.swatches.insert(m_annotations.swatches.begin(), {m_plot, 0xff16181b});
        for (const double value : roundTicks(m_low, m_high, (m_plot.bottom - m_plot.top) / (44 * m_unit), 0)) {
            m_annotations.lines.push_back({{{m_plot.left, heightOf(value)}, {m_plot.right, heightOf(value)}}, kGrid});
            m_annotations.labels.push_back({fmt::format("{:.6g}", value),
                                            {m_plot.left - 6 * m_unit, heightOf(value)},
                                            Annotations::Label::Right,
                                            Annotations::Label::Number,
                                            kText});
        }
        const Region visible = visiblePart(m_panel);
        for (const double x :
             roundTicks(static_cast<double>(visible.x), static_cast<double>(visible.x + visible.size.width - 1),
                        (m_panel.area.right - m_panel.area.left) / (70 * m_unit), 1)) {
            const double across = acrossOf(static_cast<size_t>(x));
            m_annotations.lines.push_back({{{across, m_plot.top}, {across, m_plot.bottom}}, kGrid});
            m_annotations.labels.push_back({fmt::format("{:.0f}", x),
                                            {across, (m_panel.area.bottom + frameHeight) / 2.0},
                                            Annotations::Label::Center,
                                            Annotations::Label::Number,
                                            kText});
        }
    }

    void addCurves(int colorChannels, const std::string& letters) const
    {
        for (int c = m_row.format.channels() - 1; c >= 0; --c) {
            if ((m_shown >> c & 1U) == 0)
                continue;
            const texel::Pixel color =
                colorChannels == 1 && c == 0 ? 0xffffd060 : Annotations::kChannelColors[c < colorChannels ? c : 3];
            addCurve(c, color);
            if (letters.size() > 1)
                m_annotations.labels.push_back({letters.substr(c, 1),
                                                {m_plot.left + 22 * m_unit * c, m_plot.top},
                                                Annotations::Label::TopLeft,
                                                Annotations::Label::Tag,
                                                color});
        }
    }

private:
    double valueAt(size_t x, int c) const
    {
        return texel::codesToValues(m_row.format.encoding(),
                                    texel::unpack<double>(m_row.format.encoding(), m_row.texels[x]))[c];
    }

    double heightOf(double value) const
    {
        return std::lerp(m_plot.bottom, m_plot.top, (value - m_low) / (m_high - m_low));
    }
    double acrossOf(size_t x) const
    {
        return std::clamp(pointAt(m_panel, {static_cast<float>(x) + 0.5F, 0, 0}).x, m_plot.left, m_plot.right);
    }

    /// Where texels share a pixel, their smallest and largest values stand for them, so that no spike is lost.
    void addCurve(int c, texel::Pixel color) const
    {
        const Region visible = visiblePart(m_panel);
        const auto together = static_cast<size_t>(std::max(m_panel.texelsPerPixelX, 1.F));
        const size_t end = std::min(visible.x + visible.size.width + together / 2, m_row.texels.size());
        m_annotations.lines.push_back({{}, color, together > 1 ? 1 : 1.5});
        for (size_t x = visible.x - std::min(visible.x, together / 2); x < end; x += together) {
            texel::ChannelSums sums;
            for (size_t i = x; i < std::min(x + together, end); ++i)
                sums.add(valueAt(i, c));
            const double across = acrossOf(x);
            if (sums.lowest <= sums.highest) {
                m_annotations.lines.back().points.push_back({across, heightOf(sums.lowest)});
                m_annotations.lines.back().points.push_back({across, heightOf(sums.highest)});
                if (const double r = 2.5 * m_unit; m_panel.texelsPerPixelX * m_unit < 0.1)
                    m_annotations.swatches.push_back(
                        {{across - r, heightOf(sums.lowest) - r, across + r, heightOf(sums.lowest) + r}, color});
            }
            if (sums.nans + sums.infinities > 0) {
                const texel::Pixel marked =
                    texel::mark::color(sums.nans > 0 ? texel::mark::kNan : texel::mark::kInfinite);
                m_annotations.swatches.push_back(
                    {{across - m_unit, m_plot.top, across + m_unit, m_plot.bottom}, marked & 0x90ffffff});
                m_annotations.lines.push_back({{}, color, m_annotations.lines.back().width});
            }
        }
    }

    const texel::Panel& m_panel;
    ScreenRect m_plot;
    double m_unit;
    TexelPatch m_row;
    Annotations& m_annotations;
    unsigned m_shown;
    double m_low = 0;
    double m_high = 1;
};

} // namespace

double zoomForNumbers(Format format, size_t level, double pixelRatio)
{
    const ScreenPoint room = roomForNumbers(format.decoded(), pixelRatio);
    return 1.1 * std::max(room.x, room.y) / std::exp2(level);
}

Result<DrawnView> drawView(const Texture& texture, const Composition& composition, Device& device)
{
    Frame frame = TB_TRY(device.draw(*texture.array, composition.scene));
    DrawnView drawn{std::move(frame), {}};
    const Format plain = texture.array->format().decoded();
    const ScreenPoint room = roomForNumbers(plain, composition.pixelRatio);
    for (const texel::Panel& panel : composition.scene.panels) {
        if (composition.plot) {
            const CurvePlotter plotter(composition, TB_TRY(readTexels(texture, planeOf(panel), device)),
                                       drawn.annotations);
            plotter.addAxes(composition.scene.height);
            plotter.addCurves(texture.tags.colorChannels(plain), channelLetters(plain, texture.tags));
        } else if (panel.projection == texel::Projection::Flat) {
            if (panel.texelsPerPixelX * 24 * composition.pixelRatio <= 1)
                addTexelGrid(panel, drawn.annotations);
            if (panel.texelsPerPixelX * room.x <= 1 && panel.texelsPerPixelY * room.y <= 1)
                TB_TRY(addTexelNumbers(texture, panel, composition.pixelRatio, device, drawn));
        }
    }
    const Annotations& own = composition.annotations;
    // The legend's plate is painted before any label, so the numbers under it are left out.
    std::erase_if(drawn.annotations.labels, [&](const Annotations::Label& label) {
        return std::ranges::any_of(own.swatches, [&, reach = room.x / 3](const Annotations::Swatch& plate) {
            return label.at.x > plate.area.left - reach && label.at.x < plate.area.right + reach &&
                   label.at.y > plate.area.top && label.at.y < plate.area.bottom;
        });
    });
    std::ranges::copy(own.swatches, std::back_inserter(drawn.annotations.swatches));
    std::ranges::copy(own.lines, std::back_inserter(drawn.annotations.lines));
    std::ranges::copy(own.labels, std::back_inserter(drawn.annotations.labels));
    return drawn;
}

} // namespace tb
