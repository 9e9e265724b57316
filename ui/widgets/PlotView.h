#pragma once

#include "ui/widgets/PlotPainter.h"

#include <QWidget>

namespace tb::ui {

/// Curves, with a readout of the values under the pointer. Left and Right move that, and Enter picks its place.
class PlotView : public QWidget {
    Q_OBJECT

public:
    PlotView();

    const PlotData& plotted() const { return m_data; }
    /// `hint` stands in the place of data without a group.
    void plot(PlotData shown, const QString& hint = {});
    const QString& hint() const { return m_hint; }
    /// Marks a place with a line.
    void setMarker(std::optional<double> place);
    std::optional<double> marker() const { return m_marker; }

    /// The place, and a line for each group. Empty while the pointer is elsewhere.
    QStringList readout() const;
    /// In the middle of the plot's height.
    QPointF positionOf(double place) const;

    QSize minimumSizeHint() const override { return {240, 110}; }

Q_SIGNALS:
    /// The one nearest to a click or a drag.
    void picked(double place);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const PlotPainter& layOut() const;
    void moveCursor(std::optional<double> place);
    void paintReadout(QPainter& painter) const;

    PlotData m_data;
    QString m_hint;
    std::optional<double> m_marker;
    std::optional<double> m_cursor;
    // Kept, so that a moving pointer repaints no curve.
    mutable std::optional<PlotPainter> m_layout;
    QImage m_painted;
};

} // namespace tb::ui
