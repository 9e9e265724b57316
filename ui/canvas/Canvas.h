#pragma once

#include "ui/canvas/FrameSlot.h"
#include "ui/common/Navigator.h"

#include <QWidget>

namespace tb::ui {

class DropTarget;
class Gesture;
class PaneDropTarget;
class TexelPrompt;

/// Shows the frames that the device draws of one pane, and hands the mouse to the tools.
class Canvas : public QWidget {
    Q_OBJECT

public:
    /// `index` is its place in the layout.
    Canvas(Session& session, size_t index, QWidget* parent);
    ~Canvas() override;

    size_t index() const { return m_index; }
    /// May be null.
    Pane* pane() const { return m_pane; }
    void setPane(Pane* pane);
    /// Marks the texel that is under the cursor in another pane.
    void setEcho(const std::optional<PickedTexel>& texel);
    const std::optional<PickedTexel>& echo() const { return m_echo; }

    const Navigator& navigator() const { return m_navigator; }
    const DropTarget& dropTarget() const { return *m_dropTarget; }
    /// What is on the screen, which trails the view by a frame.
    const Composition& shown() const { return m_frame.shown(); }
    const JobTarget& shownSources() const { return m_frame.shownSources(); }
    double frameSeconds() const { return m_frame.seconds(); }
    /// True once the frame on the screen is the latest one asked for.
    bool isSettled() const { return m_frame.isSettled(); }

    /// The texel at a position, or under the cursor. It is always one that the pane's array has.
    std::optional<PickedTexel> texelAt(QPointF position) const;
    std::optional<PickedTexel> hovered() const { return m_cursor ? texelAt(*m_cursor) : std::nullopt; }

    /// Where the second array of a wipe begins, if there is one.
    std::optional<int> wipeEdge() const;

    std::optional<QPointF> cursorPosition() const { return m_cursor; }

    /// Opens a field for the value of the pinned texel.
    void promptForValue();
    /// The view with its labels, but without the pin, the selection and the brush.
    QImage picture() const;

Q_SIGNALS:
    /// A new frame is shown, or the cursor has moved.
    void hoverChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void startAfresh();
    void requestFrames();
    void showCursor();
    bool isWiping() const;
    bool isOnWipe(QPointF position) const;

    /// Empty where the echo is not in sight.
    QRect echoArea() const;
    void paintBrush(QPainter& painter) const;

    Session& m_session;
    size_t m_index;
    QPointer<Pane> m_pane;
    std::unique_ptr<QObject> m_paneConnections;
    Navigator m_navigator;
    FrameSlot m_frame;

    double m_askedRatio = 1;
    TexelPrompt* m_prompt;
    DropTarget* m_dropTarget;
    PaneDropTarget* m_paneDropTarget;
    std::optional<QPointF> m_cursor;
    std::optional<PickedTexel> m_echo;
    std::unique_ptr<Gesture> m_gesture;
};

} // namespace tb::ui
