#pragma once

#include "ui/canvas/CanvasGrid.h"

#include <QCoreApplication>

class QLabel;

namespace tb::ui {

/// Below several panes: what each shows at one place.
class PaneValues : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PaneValues)

public:
    PaneValues(Session& session, CanvasGrid& canvases, QWidget* parent);

    /// `texel` is one of that canvas.
    void showAt(const Canvas& leader, const std::optional<PickedTexel>& texel);
    /// It goes by the number of panes alone, since their arrangement depends on the room that is left.
    int reservedHeight() const;
    void arrange();

private:
    Session& m_session;
    CanvasGrid& m_canvases;
    std::vector<QLabel*> m_labels;
    bool m_showsValues = false;
};

/// Reads what a canvas shows at a texel: the values of its array or of the reference, or the error. `done` gets a text
/// for each channel, unless a later read has the same receiver.
void readShownValues(Session& session, const Canvas& canvas, const PickedTexel& texel, QObject* receiver,
                     const std::function<void(const QStringList&)>& done);

} // namespace tb::ui
