#pragma once

#include <QColor>
#include <QString>

#include <optional>
#include <string>
#include <vector>

namespace tb::ui {

struct PlotPen {
    QColor color;    ///< As on a dark ground. It is darkened for a light one.
    size_t dash = 0; ///< 0 is solid, and 1 to 5 are patterns.
};

/// Colors that are easily told apart. They repeat after the eighth.
QColor plotColor(size_t index);

/// Red, green, blue and gray for the channels of those letters, and else the one of plotColor().
QColor channelPlotColor(const QString& name, size_t index);

struct PlotCurve {
    QString name; ///< May be empty for the only one of a group.
    PlotPen pen;
    std::vector<long double> values; ///< One that is not finite leaves a gap.
};

/// Curves that have their values at the same places.
struct PlotGroup {
    QString name;
    std::vector<double> places; ///< Rising, and not empty. Of a histogram, the edges of its bins.
    std::vector<PlotCurve> curves;
};

/// All that a plot shows.
struct PlotData {
    QString title; ///< Only a picture shows it.
    QString xTitle;
    QString yTitle;
    std::vector<PlotGroup> groups;
    std::vector<std::pair<QString, PlotPen>> legend; ///< A pen without a color stands for its dash alone.
    bool hasWholePlaces = false;
    bool isHistogram = false;
    bool isLogarithmic = false; ///< For counts.
};

/// Each group has its column of places, unless the group before it has the same, and a column for each curve.
std::string plotAsCsv(const PlotData& data);

} // namespace tb::ui
