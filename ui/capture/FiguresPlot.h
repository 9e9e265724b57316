#pragma once

#include "capture/Shown.h"

#include <QWidget>

namespace tb::ui {

/// The minimum, maximum, mean and NaN count of one name, by step.
class FiguresPlot : public QWidget {
    Q_OBJECT

public:
    FiguresPlot();

    /// `chosen` is the version on show, whose figures stand above the plot.
    void setFigures(const std::vector<StepStatistics>& figures, const std::optional<StepStatistics>& chosen);
    QSize minimumSizeHint() const override { return {200, 80}; }

Q_SIGNALS:
    /// By a click or a drag. It need not be one that the program has shown.
    void stepPicked(double step);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const;
    double xOf(std::int64_t step) const;
    double yOf(double value) const;
    void paintLegend(QPainter& painter) const;
    void paintAxes(QPainter& painter) const;
    void paintCurves(QPainter& painter) const;

    /// Neighbouring steps are merged, so that a long run paints as quickly as a short one and loses no peak.
    std::vector<StepStatistics> m_points;
    std::optional<StepStatistics> m_chosen;
    std::int64_t m_firstStep = 0;
    std::int64_t m_lastStep = 0;
    double m_lowest = 0;
    double m_highest = 0;
    size_t m_mostNans = 0;
};

} // namespace tb::ui
