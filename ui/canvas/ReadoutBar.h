#pragma once

#include "ui/canvas/Canvas.h"

class QLabel;

namespace tb::ui {

/// Below the canvas: the exact texel under the cursor, the zoom, and what the frame cost.
class ReadoutBar : public QWidget {
    Q_OBJECT

public:
    ReadoutBar(Session& session, Canvas& canvas);

private:
    void refresh();

    Session& m_session;
    Canvas& m_canvas;
    QLabel* m_place;
    QLabel* m_values;
    QLabel* m_frame;
    QLabel* m_bits;
};

} // namespace tb::ui
