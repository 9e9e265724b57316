#pragma once

#include "ui/canvas/Canvas.h"

namespace tb::ui {

class PaneTitle;

/// A canvas for each pane of the layout, all of one size, and with titles where there are several.
class CanvasGrid : public QWidget {
    Q_OBJECT

public:
    explicit CanvasGrid(Session& session);

    /// All that there can be. Those beyond the layout's panes are hidden, and have none.
    const std::vector<Canvas*>& all() const { return m_canvases; }
    Canvas& active() const { return *m_canvases[m_session.panes().activeIndex()]; }
    /// The one under the cursor, or else the active one.
    Canvas& pointed() const;
    int columns() const { return m_columns; }
    /// Of whichever pane is active.
    const Navigator& navigator() const { return m_navigator; }
    bool isSettled() const;
    /// Of all panes together.
    double frameSeconds() const;
    /// The panes as they are on the screen, with their titles, and without their markers.
    QImage picture() const;

Q_SIGNALS:
    /// A new frame is shown, or the cursor has moved.
    void hoverChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void followLayout();
    void arrange();
    void echoCursor();

    Session& m_session;
    std::vector<Canvas*> m_canvases;
    std::vector<PaneTitle*> m_titles;
    Navigator m_navigator;
    int m_columns = 1;
};

} // namespace tb::ui
