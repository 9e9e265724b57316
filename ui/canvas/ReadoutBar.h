#pragma once

#include "measure/BlockReadout.h"
#include "ui/canvas/Canvas.h"

#include <QCoreApplication>

class QLabel;

namespace tb::ui {

/// Below the canvas: the exact texel under the cursor or else the pinned one, how its block encodes it, the zoom, and
/// what the frame cost.
class ReadoutBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ReadoutBar)

public:
    ReadoutBar(Session& session, Canvas& canvas);

    QSize sizeHint() const override { return m_lines->sizeHint(); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void showTexel(const OpenArray& array, const PickedTexel& at, const QString& prefix);
    void showBlock(const std::optional<BlockReadout>& block, const QString& prefix = {});
    void placeBlock();

    Session& m_session;
    Canvas& m_canvas;
    /// In no layout, or each new text would have the whole window laid out again.
    QWidget* m_lines = new QWidget(this);
    QLabel* m_place;
    QLabel* m_values;
    QLabel* m_frame;
    QLabel* m_bits;
    /// These two lie over the room that the others leave in the middle.
    QLabel* m_blockMode;
    QLabel* m_endpoints;
    std::optional<PickedTexel> m_lastPin;
    std::optional<QPointF> m_lastCursor;
    bool m_prefersPin = false;
    bool m_showsTexel = false;
};

} // namespace tb::ui
