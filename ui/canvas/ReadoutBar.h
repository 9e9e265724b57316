#pragma once

#include "measure/BlockReadout.h"
#include "ui/canvas/CanvasGrid.h"

#include <QCoreApplication>

class QLabel;

namespace tb::ui {

class PaneValues;

/// Below the canvas: the exact texel under the cursor or else the pinned one, how its block encodes it, the zoom, and
/// what the frame cost. With several panes, the value of each comes first.
class ReadoutBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ReadoutBar)

public:
    ReadoutBar(Session& session, CanvasGrid& canvases);

    QSize sizeHint() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();
    void refresh();
    void showTexel(const Canvas& canvas, const PickedTexel& at, const QString& prefix);
    void showErrorAndOverlay(const Canvas& canvas, const PickedTexel& at);
    void setPlacePart(size_t part, const QString& text);
    void showBlock(const std::optional<BlockReadout>& block, const QString& prefix = {});
    void placeBlock();

    Session& m_session;
    CanvasGrid& m_canvases;
    PaneValues* m_paneValues;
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
    /// The place, the error and the overlay's value are read apart, and share a label.
    std::array<QString, 3> m_placeParts;
    std::array<bool, 3> m_hasPlacePart{};
    bool m_prefersPin = false;
    bool m_showsTexel = false;
};

} // namespace tb::ui
