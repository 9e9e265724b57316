#include "app/cli/FigureOptions.h"

#include "app/cli/ViewOptions.h"
#include "base/NumberText.h"
#include "model/DescriptorText.h"
#include "view/Tones.h"

#include <algorithm>

namespace tb::cli {
namespace {

std::string seriesWord(const Series& series)
{
    constexpr std::array kWords{"layers", "mips", "index", "turns"};
    return kWords.at(series.kind) + (series.kind == Series::Slider ? fmt::format(":{}", series.axis) : "");
}

Result<Series> parseSeries(const FigurePane& pane, std::string_view text)
{
    const std::vector<std::string> words = split(toLower(text), ":");
    const auto kind = TB_TRY(parseEnum<Series::Kind>(words[0] == "slices" ? "layers" : words[0],
                                                     std::array{"layers", "mips", "index", "turns"}));
    const std::optional<size_t> number = words.size() == 2 ? parseUnsigned(words[1]) : std::nullopt;
    if (words.size() > 1 && (!number || (kind != Series::Slider && kind != Series::Turns)))
        return fail(ErrorKind::BadArgument, "Only index:AXIS and turns:COUNT take a number.");
    if (kind == Series::Turns && number && (*number < 2 || *number > kMostTurns))
        return fail(ErrorKind::BadArgument, "A full turn takes from 2 to {} pictures.", kMostTurns);
    std::vector<std::string> offered;
    for (Series series : seriesFor(pane)) {
        series.count = series.kind == Series::Turns ? number.value_or(series.count) : series.count;
        if (series.kind == kind && (kind != Series::Slider || number.value_or(series.axis) == series.axis))
            return series;
        offered.push_back(seriesWord(series));
    }
    return fail(ErrorKind::BadArgument, "The {} view of this {} has {}.", viewModeName(pane.contents.view.mode),
                shapeNoun(pane.contents.descriptor.shape()),
                offered.empty() ? "nothing to run through" : "only " + joinAsSentence(offered) + " to run through");
}

Json rectJson(texel::PixelRect area)
{
    return std::array{area.left, area.top, area.right - area.left, area.bottom - area.top};
}

} // namespace

Options figureOptions()
{
    return {
        {"--figure", "", "Add titles, color bars and scale bars. --frame then also takes a width alone"},
        {"--title", "TEXT", "Of each pane in turn; an empty one leaves it out", true},
        {"--columns", "N", "The panes in each row of a figure"},
        {"--no-color-bar", "", "Leave the color bars and the key out of a figure"},
        {"--no-scale-bar", "", "Likewise the scale bars"},
        {"--series-of", "WHAT", "Numbered pictures of layers, mips, index[:AXIS] or turns[:COUNT], with one range"}};
}

Result<std::optional<FigureStyle>> readFigureStyle(const Arguments& arguments)
{
    const std::array implying{"--figure", "--beside", "--title", "--columns", "--no-color-bar", "--no-scale-bar"};
    if (std::ranges::none_of(implying, [&](const char* option) { return arguments.has(option); }))
        return std::nullopt;
    FigureStyle style{.hasColorBars = !arguments.has("--no-color-bar"),
                      .hasScaleBars = !arguments.has("--no-scale-bar")};
    for (const char* option : {"--margin", "--pixel-ratio"}) {
        if (arguments.has(option))
            return fail(ErrorKind::BadArgument, "A figure takes no {}, since that follows from its size.", option);
    }
    std::vector<size_t> size{static_cast<size_t>(style.width)};
    TB_TRY(arguments.read("--frame", size, parseDimensions));
    if (size.empty() || size.size() > 2 || !kFigureWidthLimits.allow(static_cast<double>(size.front())) ||
        !kFrameSideLimits.allow(static_cast<double>(size.back())))
        return fail(ErrorKind::BadArgument, "For a figure, --frame takes W or WxH, each up to {}, and W from {} on.",
                    kFigureWidthLimits.most, kFigureWidthLimits.least);
    style.width = static_cast<int>(size[0]);
    style.height = size.size() > 1 ? std::optional(static_cast<int>(size[1])) : std::nullopt;
    TB_TRY(arguments.read("--background", style.background, parsePaper));
    TB_TRY(arguments.read("--columns", style.columns, parseCount));
    if (arguments.has("--columns") && style.columns == 0)
        return fail(ErrorKind::BadArgument, "--columns takes a number from 1 on.");
    return style;
}

Arguments argumentsForView(Arguments arguments, const std::optional<FigureStyle>& style)
{
    if (style && !style->height)
        arguments.add("--frame", {"1280x800"});
    return arguments;
}

Result<void> readTitles(const Arguments& arguments, std::vector<FigurePane>& panes)
{
    const std::vector<std::string> titles = arguments.all("--title");
    if (titles.size() > panes.size())
        return fail(ErrorKind::BadArgument, "There are {} for {}.", counted(titles.size(), "title"),
                    counted(panes.size(), "pane"));
    for (size_t index = 0; index < titles.size(); ++index)
        panes[index].contents.title = titles[index];
    return {};
}

Result<std::optional<Series>> readSeries(const Arguments& arguments, const FigurePane& first)
{
    std::optional<Series> series;
    TB_TRY(arguments.read("--series-of", series, std::bind_front(parseSeries, first)));
    if (series && first.contents.view.rangesEachImage)
        return fail(ErrorKind::BadArgument, "A series has one range for all its pictures. Leave out --range-of image.");
    return series;
}

Json rangeJson(const FigurePane& pane)
{
    const ValueRange range =
        scaledRange(pane.error ? differenceFormat() : pane.contents.descriptor.format, pane.contents.view);
    return {{"black", range.black}, {"white", range.white}};
}

Json figureJson(const std::vector<FigurePane>& panes, const Figure& figure)
{
    Json json{{"panes", Json::array()}, {"color_bars", Json::array()}, {"scale_bars", Json::array()}};
    for (size_t index = 0; index < panes.size(); ++index)
        json["panes"]
            .push_back({{"title", panes[index].contents.title}, {"rect", rectJson(figure.cells[index].area)}})
            .update(rangeJson(panes[index]));
    for (const Figure::ColorBar& bar : figure.colorBars) {
        Json ticks = Json::array();
        for (const auto& [value, y] : bar.ticks)
            ticks.push_back({{"value", value}, {"y", y}});
        json["color_bars"].push_back({{"rect", rectJson(bar.area)}, {"ticks", ticks}});
    }
    for (const Figure::ScaleBar& bar : figure.scaleBars)
        json["scale_bars"].push_back({{"rect", rectJson(bar.area)}, {"length", bar.length}, {"unit", bar.unit}});
    return json;
}

} // namespace tb::cli
