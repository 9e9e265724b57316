#pragma once

#include "measure/Statistics.h"
#include "ui/widgets/PlotData.h"

#include <QWidget>

namespace tb::ui {

/// The color channels' histograms, with black and white points that can be dragged.
class Histogram : public QWidget {
    Q_OBJECT

public:
    Histogram();

    /// `titles` name the channels. `codeStep` lies between neighbouring values of the format, and is 0 for floats.
    void setStatistics(const Statistics& statistics, const std::vector<std::string>& titles, double codeStep);
    void setPoints(ValueRange points);
    void setLogarithmic(bool isLogarithmic);
    /// Of every channel that has a histogram. It has no group where none has.
    const PlotData& plotted() const { return m_plot; }

Q_SIGNALS:
    void pointsDragged(tb::ValueRange points);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const { return QRectF(rect()).adjusted(6, 4, -6, -12); }
    ValueRange span() const;
    double positionOf(double value) const;
    double heightOf(long double count) const;
    void paintCounts(QPainter& painter) const;
    void paintCountAxis(QPainter& painter) const;
    /// The bin's values and counts.
    QString textAt(double position) const;

    PlotData m_plot;
    ValueRange m_range;
    long double m_tallest = 1;
    ValueRange m_points;
    bool m_draggingWhite = false;
};

} // namespace tb::ui
