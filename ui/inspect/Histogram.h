#pragma once

#include "measure/Statistics.h"

#include <QWidget>

namespace tb::ui {

/// The color channels' histograms on a logarithmic count axis, with black and white points that can be dragged.
class Histogram : public QWidget {
    Q_OBJECT

public:
    Histogram();

    void setStatistics(Statistics statistics);
    void setPoints(ValueRange points);

Q_SIGNALS:
    void pointsDragged(tb::ValueRange points);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const { return QRectF(rect()).adjusted(6, 4, -6, -12); }
    ValueRange span() const;
    double positionOf(double value) const;

    Statistics m_statistics;
    ValueRange m_points;
    bool m_draggingWhite = false;
};

} // namespace tb::ui
