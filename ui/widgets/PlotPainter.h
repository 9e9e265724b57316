#pragma once

#include "ui/widgets/PlotData.h"

#include <QFontMetricsF>
#include <QImage>

class QPainter;

namespace tb::ui {

/// Lays out a plot that has a group, and paints it. Borrows the data.
class PlotPainter {
public:
    struct Look {
        QFont font;
        QColor paper;
        QColor ink;
        bool showsTitle = false;
    };

    PlotPainter(const PlotData& data, QSizeF size, Look look);

    /// Within the axes.
    QRectF area() const { return m_area; }
    double acrossOf(double place) const;
    double placeAt(double across) const;
    double heightOf(long double value) const;
    QColor colorOf(const PlotPen& pen) const;

    void paint(QPainter& painter) const;

private:
    using Ticks = std::vector<std::pair<double, QString>>;

    void findRanges();
    /// Gives the boxes of the legend's entries that have room, and returns its lower edge.
    double layOutLegend(double top);
    /// With their heights.
    Ticks valueTicks() const;
    Ticks placeTicks() const;
    QPen penOf(const PlotPen& pen) const;
    void paintAxes(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintCurve(QPainter& painter, const std::vector<double>& places, const PlotCurve& curve) const;
    void paintBins(QPainter& painter, const std::vector<double>& edges, const PlotCurve& curve) const;

    const PlotData& m_data;
    QSizeF m_size;
    Look m_look;
    QFontMetricsF m_metrics;
    QRectF m_area;
    std::vector<QRectF> m_legend;
    double m_first = 0;
    double m_last = 1;
    long double m_low = 0;
    long double m_high = 1;
    long double m_offset = 0; ///< Taken off large values that lie close together, and written above the axis.
    bool m_hasWholeValues = true;
};

/// On white and with its title, at twice the resolution of a screen.
QImage plotAsPicture(const PlotData& data);

} // namespace tb::ui
