#pragma once

#include "bench/CopyRun.h"
#include "view/Annotations.h"

namespace tb {

enum class ChartMetric : std::uint8_t { Speed, Latency };
inline constexpr std::array kChartMetricNames{"speed", "latency"};
enum class ChartPaths : std::uint8_t { All, Uploads, ReadBacks, Others };

struct ChartSettings {
    ChartMetric metric = ChartMetric::Speed;
    ChartPaths paths = ChartPaths::All;
    bool byEvents = false;
    double width = 960;
    double height = 540;
    double lineHeight = 14; ///< Of the front end's font, as is the next.
    double letterWidth = 6;
    texel::Pixel ink = 0xffc8ccd2;
};

/// A metric against size on logarithmic axes, for either front end to paint.
struct Chart {
    struct Point {
        ScreenPoint at;
        std::string text; ///< For the cursor.
    };

    Annotations annotations;
    std::vector<Point> points; ///< Empty where there is nothing to plot.
};

/// Both runs may be empty. The `overlay` has the same colors in thin lines.
Chart composeChart(const CopyRun& run, const CopyRun& overlay, const ChartSettings& settings);

} // namespace tb
