#pragma once

#include "ui/canvas/FrameSlot.h"
#include "ui/common/Navigator.h"

#include <QWidget>

namespace tb::ui {

class DropTarget;
class Gesture;
class TexelPrompt;

/// Shows the frames that the device draws of the current array, and hands the mouse to the tools.
class Canvas : public QWidget {
    Q_OBJECT

public:
    explicit Canvas(Session& session);
    ~Canvas() override;

    const Navigator& navigator() const { return m_navigator; }
    const DropTarget& dropTarget() const { return *m_dropTarget; }
    /// What is on the screen, which trails the view by a frame.
    const Composition& shown() const { return m_frame.shown(); }
    double frameSeconds() const { return m_frame.seconds(); }
    /// True once the frame on the screen is the latest one asked for.
    bool isSettled() const { return m_frame.isSettled(); }

    /// The texel at a position, or under the cursor. It is always one that the current array has.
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
    void leaveEvent(QEvent* event) override;

private:
    void requestFrames();
    void showCursor();
    bool isWiping() const;
    bool isOnWipe(QPointF position) const;

    void paintBrush(QPainter& painter) const;

    Session& m_session;
    Navigator m_navigator;
    FrameSlot m_frame;

    double m_askedRatio = 1;
    TexelPrompt* m_prompt;
    DropTarget* m_dropTarget;
    std::optional<QPointF> m_cursor;
    std::unique_ptr<Gesture> m_gesture;
};

} // namespace tb::ui
