#include "view/Curve.h"

#include "base/Ticks.h"
#include "document/Texture.h"
#include "measure/Readout.h"
#include "tensor/Slice.h"
#include "texel/Packing.h"
#include "view/ShownTexels.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Round numbers from `low` to `high`, about `count` of them.
std::vector<double> curveTicks(double low, double high, double count, double leastStep)
{
    return ticksEvery(roundStep(std::max((high - low) / std::max(count, 1.0), leastStep)), low, high);
}

/// Plots the row of a 1D array. The value axis spans the whole row, so that it stays still while the view moves.
class CurvePlotter {
public:
    CurvePlotter(const Composition& composition, TexelPatch row, Annotations& annotations)
        : m_panel(composition.layer().panels.front()), m_plot(composition.plot.value_or(ScreenRect{})),
          m_sampled(composition.layer().sampled), m_unit(composition.pixelRatio), m_row(std::move(row)),
          m_annotations(annotations),
          m_shown(composition.layer().difference ? 1U
                                                 : composition.view.channels & ((1U << m_row.format.channels()) - 1))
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

    /// `firstIndex` is what the first texel is called.
    void addAxes(int frameHeight, size_t firstIndex) const
    {
        constexpr texel::Pixel kGrid = 0x38808080;
        constexpr texel::Pixel kText = 0xffb0b4b8;
        m_annotations.swatches.insert(m_annotations.swatches.begin(), {m_plot, 0xff16181b});
        for (const double value : curveTicks(m_low, m_high, (m_plot.bottom - m_plot.top) / (44 * m_unit), 0)) {
            m_annotations.lines.push_back({{{m_plot.left, heightOf(value)}, {m_plot.right, heightOf(value)}}, kGrid});
            // Large values that lie close together differ only in their last digits.
            const bool needsAllDigits =
                std::abs(value) >= 1e6 && std::abs(value) < 1e10 && std::abs(value) > 1e4 * (m_high - m_low);
            if (needsAllDigits && value != std::round(value))
                continue;
            m_annotations.labels.push_back(
                {needsAllDigits ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value),
                 {m_plot.left - 6 * m_unit, heightOf(value)},
                 Annotations::Label::Right,
                 Annotations::Label::Number,
                 kText});
        }
        for (const auto& [across, text] : m_sampled ? coordinateTicks(*m_sampled) : texelTicks(firstIndex)) {
            m_annotations.lines.push_back({{{across, m_plot.top}, {across, m_plot.bottom}}, kGrid});
            m_annotations.labels.push_back({text,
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
    using Ticks = std::vector<std::pair<double, std::string>>;

    Ticks texelTicks(size_t firstIndex) const
    {
        const Region visible = visiblePart(m_panel);
        const auto low = static_cast<double>(firstIndex + visible.x);
        const double high = low + static_cast<double>(visible.size.width - 1);
        const double spacing = std::max(70.0, 9 * std::log10(high + 1) + 20) * m_unit;
        Ticks ticks;
        for (const double x : curveTicks(low, high, (m_panel.area.right - m_panel.area.left) / spacing, 1))
            ticks.emplace_back(acrossOf(static_cast<size_t>(x) - firstIndex), fmt::format("{:.0f}", x));
        return ticks;
    }

    Ticks coordinateTicks(const Layer::Sampled& sampled) const
    {
        const double perTexel =
            sampled.drawing.method.call == FetchCall::Surface ? 1 : 1.0 * sampled.drawing.extent.x / m_panel.size.x;
        const double low = positionAt(m_panel, {m_plot.left, 0}).x * perTexel;
        const double high = positionAt(m_panel, {m_plot.right, 0}).x * perTexel;
        Ticks ticks;
        for (const double x : curveTicks(low, high, (m_plot.right - m_plot.left) / (90 * m_unit), 1e-9))
            ticks.emplace_back(std::lerp(m_plot.left, m_plot.right, (x - low) / (high - low)),
                               fmt::format("{:.8g}", x));
        return ticks;
    }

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
        const Region visible = m_sampled ? Region{.size = {m_row.texels.size(), 1, 1}} : visiblePart(m_panel);
        const auto together = static_cast<size_t>(m_sampled ? 1 : std::max(m_panel.texelsPerPixelX, 1.F));
        const size_t end = std::min(visible.x + visible.size.width + together / 2, m_row.texels.size());
        m_annotations.lines.push_back({{}, color, together > 1 ? 1 : 1.5});
        for (size_t x = visible.x - std::min(visible.x, together / 2); x < end; x += together) {
            texel::ChannelSums sums;
            for (size_t i = x; i < std::min(x + together, end); ++i)
                sums.add(valueAt(i, c));
            const double across = m_sampled ? m_panel.area.left + static_cast<double>(x) + 0.5 : acrossOf(x);
            if (sums.lowest <= sums.highest) {
                m_annotations.lines.back().points.push_back({across, heightOf(sums.lowest)});
                m_annotations.lines.back().points.push_back({across, heightOf(sums.highest)});
                if (const double r = 2.5 * m_unit; !m_sampled && m_panel.texelsPerPixelX * m_unit < 0.1)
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
    /// Where set, the row has a value for each pixel of the panel, rather than for each texel.
    const std::optional<Layer::Sampled>& m_sampled;
    double m_unit;
    TexelPatch m_row;
    Annotations& m_annotations;
    unsigned m_shown;
    double m_low = 0;
    double m_high = 1;
};

/// What the calls return across the plot, one for each pixel.
Result<TexelPatch> fetchAcross(Array& array, const Composition& composition, const Layer::Sampled& sampled,
                               Device& device)
{
    const texel::Panel& panel = composition.layer().panels.front();
    const Sampling sampling{sampled.sampler, sampled.drawing.method};
    std::vector<FetchPoint> points;
    for (int x = panel.area.left; x < panel.area.right; ++x)
        points.push_back(sampled.drawing.pointAt(panel, static_cast<float>(x) + 0.5F, 0));
    TexelPatch row{{}, {sampled.drawing.words, returnedFormat(array.descriptor(), sampling).channels()}, {}};
    row.texels = TB_TRY(device.sample(array, sampling, points));
    return row;
}

/// Not 0 where the array shows a part of a tensor's long axis.
size_t firstIndexOf(const Texture& texture)
{
    const std::optional<size_t> axis = texture.tensor ? texture.tensor->slicing.axisOf(role::kX) : std::nullopt;
    return axis ? texture.tensor->slicing.first[*axis] : 0;
}

} // namespace

Result<void> plotCurve(std::span<const Texture> sources, const Composition& composition, Device& device,
                       Annotations& annotations)
{
    const Layer& layer = composition.layer();
    const Tags tags = shownTags(sources, layer);
    TexelPatch row =
        TB_TRY(layer.sampled ? fetchAcross(*sources[layer.source].array, composition, *layer.sampled, device)
                             : readShownTexels(sources, layer, planeOf(layer.panels.front()), device));
    const Format plain = row.format;
    const CurvePlotter plotter(composition, std::move(row), annotations);
    plotter.addAxes(composition.scene.height, firstIndexOf(sources[layer.source]));
    plotter.addCurves(tags.colorChannels(plain), channelLetters(plain, tags));
    return {};
}

} // namespace tb
