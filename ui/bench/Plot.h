#pragma once

#include "bench/CopyChart.h"

#include <QWidget>

namespace tb::ui {

/// The benchmark's chart, with the values of the point under the cursor.
class Plot : public QWidget {
    Q_OBJECT

public:
    Plot();

    /// The size, the font and the ink of the settings are the widget's own. Borrows the runs.
    void plot(const CopyRun& run, const CopyRun& overlay, const ChartSettings& settings);
    Chart chart() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    const CopyRun* m_run = nullptr;
    const CopyRun* m_overlay = nullptr;
    ChartSettings m_settings;
    std::optional<QPointF> m_cursor;
};

} // namespace tb::ui
