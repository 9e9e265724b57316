#include "bench/CopyChart.h"

#include "model/DescriptorText.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace tb {
namespace {

constexpr std::array<texel::Pixel, 10> kSeriesColors{0xffe8823a, 0xff4a90f0, 0xff35b077, 0xffc064d8, 0xffc9a820,
                                                     0xffe5506a, 0xff2fb4c4, 0xff8d8f98, 0xff8fb832, 0xffa9744f};

struct ChartSeries {
    std::string name;
    texel::Pixel color = 0;
    bool isDashed = false;
    bool isOverlay = false;
    std::vector<std::pair<size_t, Timing>> points;
};

ChartPaths groupOf(Route route)
{
    const bool fromHost = isOnHost(memoryOf(route.source)) && route.source != CopyEnd::Memset;
    if (fromHost == isOnHost(memoryOf(route.destination)))
        return ChartPaths::Others;
    return fromHost ? ChartPaths::Uploads : ChartPaths::ReadBacks;
}

/// A path and its reverse share a color, and the one that leads toward the host is dashed.
void addSeries(const CopyRun& run, bool isOverlay, const ChartSettings& settings, std::vector<std::string>& colorKeys,
               std::vector<ChartSeries>& all)
{
    std::vector<ChartSeries> own;
    for (const CopyResult& r : run.results) {
        if ((settings.paths != ChartPaths::All && groupOf(r.route) != settings.paths) ||
            (settings.byEvents && !r.events))
            continue;
        const CopyResult& first = run.results.front();
        const std::string name = r.route.name() +
                                 (r.shape != first.shape ? fmt::format(", {}", shapeName(r.shape)) : "") +
                                 (r.format != first.format ? ", " + r.format.name() : "");
        auto series = std::ranges::find(own, name, &ChartSeries::name);
        if (series == own.end())
            series =
                own.insert(own.end(), {name, 0, memoryOf(r.route.destination) < memoryOf(r.route.source), isOverlay});
        series->points.emplace_back(r.bytes, settings.byEvents ? *r.events : r.wall);
    }
    // What was timed at one size only belongs to the matrix.
    if (std::ranges::any_of(own, [](const ChartSeries& each) { return each.points.size() > 1; }))
        std::erase_if(own, [](const ChartSeries& each) { return each.points.size() == 1; });
    for (ChartSeries& series : own) {
        std::vector<std::string> words = split(series.name, " ,");
        std::ranges::sort(words);
        const std::string key = join(words, " ");
        if (std::ranges::count(colorKeys, key) == 0)
            colorKeys.push_back(key);
        series.color = kSeriesColors[(std::ranges::find(colorKeys, key) - colorKeys.begin()) % kSeriesColors.size()];
        all.push_back(std::move(series));
    }
}

class ChartPainter {
public:
    ChartPainter(const std::vector<ChartSeries>& series, const ChartSettings& settings, double link)
        : m_settings(settings)
    {
        size_t longestName = 18;
        ScreenRect range{64, std::log10(std::max(link, 1e-30)), 0, 30};
        for (const ChartSeries& each : series) {
            longestName = std::max(longestName, std::min<size_t>(each.name.size(), 40));
            for (const auto& [bytes, timing] : each.points) {
                const double x = std::log2(bytes);
                const double y = std::log10(valueOf(bytes, timing.median));
                range = {std::min(range.left, x), std::max(range.top, y), std::max(range.right, x),
                         std::min(range.bottom, y)};
            }
        }
        const double left = std::floor(range.left / 2) * 2;
        m_range = {left, std::floor(range.top) + 1, std::max(range.right, left + 2), std::floor(range.bottom)};
        const double line = settings.lineHeight;
        m_area = {8 * settings.letterWidth, 2 * line,
                  settings.width - static_cast<double>(longestName) * settings.letterWidth - 4.5 * line,
                  settings.height - 1.8 * line};
        m_legendY = m_area.top;
    }

    void paintAxes(const std::string& title)
    {
        const texel::Pixel grid = (m_settings.ink & 0xffffff) | 0x30000000;
        for (auto power = static_cast<int>(m_range.bottom); power <= m_range.top; ++power) {
            const double value = std::pow(10, power);
            const double y = toScreen(1, value).y;
            line({{m_area.left, y}, {m_area.right, y}}, grid, 1);
            constexpr std::array kTimeUnits{"s", "ms", "us", "ns"};
            const int thousands = std::clamp((2 - power) / 3, 0, 3);
            text(isSpeed() ? fmt::format("{:g}", value)
                           : fmt::format("{:g} {}", value * std::pow(1000, thousands), kTimeUnits[thousands]),
                 {m_area.left - 6, y}, Annotations::Label::Right);
            for (const double factor : {2, 5}) {
                if (const double minor = toScreen(1, value * factor).y; power < m_range.top)
                    line({{m_area.left, minor}, {m_area.right, minor}}, (grid & 0xffffff) | 0x14000000, 1);
            }
        }
        const int stride =
            (m_area.right - m_area.left) / (m_range.right - m_range.left) > 4.2 * m_settings.letterWidth ? 2 : 4;
        for (auto power = static_cast<int>(m_range.left); power <= m_range.right; power += stride) {
            const double x = toScreen(size_t{1} << power, 1).x;
            line({{x, m_area.top}, {x, m_area.bottom}}, grid, 1);
            text(formatBytes(size_t{1} << power), {x, m_area.bottom + 0.9 * m_settings.lineHeight},
                 Annotations::Label::Center);
        }
        text(fmt::format("{} by {}: {}", isSpeed() ? "GB/s" : "Time",
                         m_settings.byEvents ? "device events" : "the wall clock", title),
             {m_area.left, m_settings.lineHeight}, Annotations::Label::Left);
    }

    void paintLink(const PcieLink& link)
    {
        const double y = toScreen(1, link.gigabytesPerSecond()).y;
        line({{m_area.left, y}, {m_area.right, y}}, m_settings.ink, 1, true);
        text(fmt::format("{}: {:.1f} GB/s", link.name(), link.gigabytesPerSecond()),
             {m_area.left + 6, y - 0.6 * m_settings.lineHeight}, Annotations::Label::Left);
    }

    void paintSeries(const ChartSeries& series)
    {
        std::vector<ScreenPoint> points;
        for (const auto& [bytes, timing] : series.points) {
            const ScreenPoint at = points.emplace_back(toScreen(bytes, valueOf(bytes, timing.median)));
            const double half = series.isOverlay ? 1.5 : 2.5;
            chart.annotations.swatches.push_back({{at.x - half, at.y - half, at.x + half, at.y + half}, series.color});
            chart.points.push_back(
                {at, fmt::format("{}{}, {}: {:.2f} GB/s, {}, spread {:.1f}%", series.isOverlay ? "Saved run: " : "",
                                 series.name, formatBytes(bytes), gigabytesPerSecond(bytes, timing.median),
                                 formatSeconds(timing.median), timing.spread * 100)});
        }
        line(points, series.color, series.isOverlay ? 1 : 2, series.isDashed);
    }

    void addToLegend(const std::string& name, texel::Pixel color, double width, bool isDashed)
    {
        const double height = m_settings.lineHeight;
        if (m_legendY > m_settings.height - height / 2)
            return;
        line({{m_area.right + 1.6 * height, m_legendY}, {m_area.right + 3.4 * height, m_legendY}}, color, width,
             isDashed);
        text(m_legendY + height > m_settings.height - height / 2 ? name + " ..." : name,
             {m_area.right + 3.8 * height, m_legendY}, Annotations::Label::Left);
        m_legendY += height;
    }

    Chart chart;

private:
    bool isSpeed() const { return m_settings.metric == ChartMetric::Speed; }
    double valueOf(size_t bytes, double seconds) const
    {
        return isSpeed() ? gigabytesPerSecond(bytes, seconds) : seconds;
    }

    ScreenPoint toScreen(size_t bytes, double value) const
    {
        return {
            std::lerp(m_area.left, m_area.right, (std::log2(bytes) - m_range.left) / (m_range.right - m_range.left)),
            std::lerp(m_area.bottom, m_area.top,
                      (std::log10(value) - m_range.bottom) / (m_range.top - m_range.bottom))};
    }

    void line(std::vector<ScreenPoint> points, texel::Pixel color, double width, bool isDashed = false)
    {
        chart.annotations.lines.push_back({std::move(points), color, width, isDashed});
    }
    void text(std::string words, ScreenPoint at, Annotations::Label::Anchor anchor)
    {
        chart.annotations.labels.push_back({std::move(words), at, anchor, Annotations::Label::Text, m_settings.ink});
    }

    const ChartSettings& m_settings;
    ScreenRect m_range; ///< In powers of two across, and of ten up.
    ScreenRect m_area;
    double m_legendY = 0;
};

} // namespace

Chart composeChart(const CopyRun& run, const CopyRun& overlay, const ChartSettings& settings)
{
    std::vector<std::string> colorKeys;
    std::vector<ChartSeries> series;
    addSeries(run, false, settings, colorKeys, series);
    addSeries(overlay, true, settings, colorKeys, series);
    if (series.empty())
        return {};
    const CopyRun& main = run.results.empty() ? overlay : run;
    const bool showsLink = main.link && settings.metric == ChartMetric::Speed && settings.paths != ChartPaths::Others;
    ChartPainter painter(series, settings, showsLink ? main.link->gigabytesPerSecond() : 0);
    painter.paintAxes(fmt::format("{}, {} {}", main.emulated ? "host copies" : main.deviceName,
                                  shapeName(main.results.front().shape), main.results.front().format.name()));
    if (showsLink)
        painter.paintLink(*main.link);
    if (!overlay.results.empty())
        painter.addToLegend("thin: the saved run", settings.ink, 1, false);
    std::set<std::string> listed;
    for (const ChartSeries& each : series) {
        painter.paintSeries(each);
        if (listed.insert(each.name).second)
            painter.addToLegend(each.name, each.color, each.isOverlay ? 1 : 2, each.isDashed);
    }
    return std::move(painter.chart);
}

} // namespace tb
