#pragma once

#include <QWidget>

#include <optional>

namespace tb::ui {

struct PlotSeries {
    QString name;
    QColor color;
    Qt::PenStyle style = Qt::SolidLine;
    QList<QPointF> points; ///< x in bytes, y in GB/s.
};

/// Throughput against size, on a logarithmic size axis, with a legend and the value under the cursor.
class Plot : public QWidget {
    Q_OBJECT

public:
    Plot();

    void setSeries(QList<PlotSeries> series);
    const QList<PlotSeries>& series() const { return m_series; }
    /// Shown while there are no points.
    void setPlaceholder(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF plotArea() const;
    QPointF toScreen(QPointF point) const;
    void paintAxes(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintHover(QPainter& painter) const;

    QList<PlotSeries> m_series;
    QString m_placeholder;
    double m_lowestPower = 0; ///< Of two, along x.
    double m_highestPower = 1;
    double m_step = 1; ///< Between the grid lines along y.
    double m_top = 1;
    std::optional<QPointF> m_cursor;
};

} // namespace tb::ui
