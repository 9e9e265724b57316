#include "base/Ticks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tb {
namespace {

/// Of a step. It keeps 0.3 / 0.1 from counting as less than 3.
constexpr double kTickSlack = 1e-9;

int decadeOf(double value)
{
    return static_cast<int>(std::floor(std::log10(std::abs(value)) + kTickSlack));
}

} // namespace

double roundStep(double rough)
{
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {1, 2, 5}) {
        if (rough <= factor * decade * (1 + kTickSlack))
            return factor * decade;
    }
    return 10 * decade;
}

std::vector<double> ticksEvery(double step, double low, double high)
{
    std::vector<double> ticks;
    const double first = std::ceil(low / step - kTickSlack);
    for (int index = 0; index < 100 && first + index <= high / step + kTickSlack; ++index)
        ticks.push_back((first + index) * step + 0.0);
    return ticks;
}

double tickStep(double low, double high, int most)
{
    if (!std::isfinite(low) || !std::isfinite(high) || low == high)
        return 0;
    if (low > high)
        std::swap(low, high);
    most = std::clamp(most, 1, 99);
    // In halves, since the span may overflow. A finer step than `finest` is lost in rounding.
    const double finest = std::max(std::max(-low, high) * 1e-15, std::numeric_limits<double>::min());
    double step = roundStep(std::max((high / 2 - low / 2) / (most + 1) * 2, finest));
    while (ticksEvery(step, low, high).size() > static_cast<size_t>(most) && step < 1e308)
        step = roundStep(1.5 * step);
    return std::min(step, 1e308);
}

std::vector<double> roundTicks(double low, double high, int most)
{
    const double step = tickStep(low, high, most);
    if (step > 0)
        return ticksEvery(step, std::min(low, high), std::max(low, high));
    return low == high && std::isfinite(low) ? std::vector{low} : std::vector<double>();
}

std::string tickText(double value, double step)
{
    step = std::abs(step);
    if (!(step > 0) || !std::isfinite(step) || !std::isfinite(value))
        return fmt::format("{:.6g}", value);
    if (std::abs(value) < step * kTickSlack)
        return "0";
    const int last = decadeOf(step);
    const int first = decadeOf(value);
    if ((last >= -5 && last < 6) || (last < 0 && first >= -3))
        return fmt::format("{:.{}f}", value, std::max(-last, 0));
    const std::string text = fmt::format("{:.{}e}", value, std::clamp(first - last, 0, 16));
    const size_t mark = text.find('e');
    return fmt::format("{}e{}", text.substr(0, mark), std::stoi(text.substr(mark + 1)));
}

} // namespace tb
