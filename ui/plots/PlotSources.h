#pragma once

// What to read for a plot of the panes' lines or pins, and how to show it.

#include "engine/State.h"
#include "engine/jobs/ProfileJobs.h"
#include "ui/widgets/PlotData.h"
#include "view/ViewSettings.h"

#include <QString>

namespace tb::ui {

class Pane;
class PaneLayout;

/// One along which a pinned texel can be plotted.
struct PlotAxis {
    char role = 0;     ///< Of tb::role. Layers, slices and cubes all have kZ.
    size_t number = 0; ///< Among a tensor's axes.
    size_t length = 1;
    QString name;  ///< "slice", for the plot.
    QString title; ///< "Through the slices".

    /// Whether a plot along this axis of one array goes along `other` of another.
    bool matches(const PlotAxis& other) const;
    bool operator==(const PlotAxis&) const = default;
};

/// Those with more than one texel or element. The first is the one that the picture shows least of.
std::vector<PlotAxis> plotAxesOf(const Pane& pane);

/// The curves of one pane.
struct PlotSource {
    ArrayId array{};
    size_t writes = 0; ///< As in the array's state.
    ReadProfile request;
    QString name;
    unsigned channels = 15;       ///< Bit c shows channel c.
    std::optional<double> opaque; ///< The value of a fourth channel that is alpha, where that hides nothing.
    // The places of the first and the last sample.
    double first = 0;
    double last = 0;

    bool readsSameAs(const PlotSource& other) const
    {
        return array == other.array && writes == other.writes && request == other.request;
    }
    bool operator==(const PlotSource&) const = default;
};

struct PlotPlan {
    std::vector<PlotSource> sources;
    QString xTitle;
    QString summary; ///< The line's length and its ends.
    bool hasWholePlaces = false;

    bool operator==(const PlotPlan&) const = default;
};

PlotPlan planLinePlot(const PaneLayout& panes);
/// `axis` is one of the active pane's.
PlotPlan planPinPlot(const PaneLayout& panes, const PlotAxis& axis);

/// Of the pane's pin along one of its axes.
size_t pinnedPlace(const Pane& pane, const PlotAxis& axis);
/// The pinned element of the pane's tensor, moved along an axis.
Index pinnedElementAt(const Pane& pane, const PlotAxis& axis, size_t place);
/// The pinned texel of an array without a tensor, likewise.
PickedTexel pinnedTexelAt(const Pane& pane, const PlotAxis& axis, size_t place);

/// `values` has what each source's request gave, or nothing where that failed.
PlotData composePlot(const PlotPlan& plan, const std::vector<ProfileChannels>& values);

} // namespace tb::ui
