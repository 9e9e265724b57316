#include "app/cli/StatisticsReport.h"

#include "app/cli/ArrayReport.h"
#include "tensor/TensorViews.h"

namespace tb::cli {
namespace {

/// The minimum for `which` 0, and the maximum for 1. A whole number keeps all its digits.
std::string endText(const ChannelStatistics& s, size_t which)
{
    const double value = which == 0 ? s.lowest : s.highest;
    const bool isWhole = value == std::round(value);
    if (isWhole && std::abs(value) >= 1e10 && !s.exactEnds[which].empty())
        return s.exactEnds[which];
    return fmt::format("{:.{}g}", value, isWhole && std::abs(value) < 1e10 ? 10 : 8);
}

void reportHistogram(Report& report, const Statistics& statistics)
{
    const double low = statistics.range->black;
    const double high = statistics.range->white > low ? statistics.range->white : low + 1;
    Json& histogram = report.json()["histogram"] = {{"low", low}, {"high", high}, {"counts", Json::array()}};
    for (const ChannelStatistics& channel : statistics.channels) {
        if (!channel.histogram.empty())
            histogram["counts"].push_back(channel.histogram);
    }
    for (size_t bin = 0; bin < texel::kHistogramBins; ++bin) {
        std::string counts;
        for (const ChannelStatistics& channel : statistics.channels)
            counts += channel.histogram.empty() ? "" : fmt::format(" {:>12}", channel.histogram[bin]);
        report.line("from {:<14.8g}{}", std::lerp(low, high, static_cast<double>(bin) / texel::kHistogramBins), counts);
    }
}

} // namespace

Json channelsJson(const Statistics& statistics)
{
    Json channels = Json::array();
    for (const ChannelStatistics& s : statistics.channels) {
        const auto end = [&](size_t index, double rounded) {
            return std::abs(rounded) < 0x1p53 || s.exactEnds[index].find_first_of(".e") != std::string::npos
                       ? jsonNumber(rounded)
                       : jsonExact(parseNumber(s.exactEnds[index]).value_or(rounded));
        };
        channels.push_back({{"min", end(0, s.lowest)},
                            {"max", end(1, s.highest)},
                            {"mean", jsonNumber(s.mean)},
                            {"stddev", jsonNumber(s.deviation)},
                            {"nan", s.nans},
                            {"inf", s.infinities}});
    }
    return channels;
}

void printStatistics(Report& report, const Statistics& statistics, const std::vector<std::string>& names)
{
    constexpr size_t kWidestName = 60;
    const size_t width = std::min(std::ranges::max(names, {}, &std::string::size).size(), kWidestName);
    size_t endWidth = 14;
    for (const ChannelStatistics& s : statistics.channels)
        endWidth = std::max({endWidth, endText(s, 0).size(), endText(s, 1).size()});
    report.line("{:<{}} {:>{}} {:>{}} {:>14} {:>14} {:>10} {:>10}", "", width, "min", endWidth, "max", endWidth, "mean",
                "deviation", "NaN", "infinite");
    for (size_t c = 0; c < statistics.channels.size(); ++c) {
        const ChannelStatistics& s = statistics.channels[c];
        report.line("{:<{}} {:>{}} {:>{}} {:>14.8g} {:>14.8g} {:>10} {:>10}", printable(names[c]), width, endText(s, 0),
                    endWidth, endText(s, 1), endWidth, s.mean, s.deviation, s.nans, s.infinities);
    }
}

void reportStatistics(Report& report, const Statistics& statistics, const std::vector<std::string>& names)
{
    report.json()["channels"] = channelsJson(statistics);
    printStatistics(report, statistics, names);
    if (statistics.range && !statistics.channels.front().histogram.empty())
        reportHistogram(report, statistics);
    for (const auto& [label, count] : statistics.labels) {
        report.json()["labels"].push_back({{"label", jsonExact(parseNumber(label).value_or(NAN))}, {"count", count}});
        report.line("label {:<12} {:>12}", label, count);
    }
}

void reportEntryStatistics(Report& report, const EntryInfo& entry, const Statistics& statistics,
                           const std::optional<Index>& firstNan)
{
    Json& json = report.json()["entries"].push_back(entryJson(entry));
    json["channels"] = channelsJson(statistics);
    if (firstNan)
        json["first_nan"] = *firstNan;
}

} // namespace tb::cli
