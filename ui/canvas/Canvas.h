#pragma once

#include "ui/models/Session.h"
#include "workflows/view/Composition.h"

#include <QWidget>

namespace tb::ui {

/// Shows the frames that the device draws of the current array, and turns the mouse into changes of its view.
class Canvas : public QWidget {
    Q_OBJECT

public:
    explicit Canvas(Session& session);

    /// Keeps the picture still under `anchor`, given in the widget's coordinates.
    void zoomBy(double factor, QPointF anchor);
    void zoomToActualSize();

    /// What is on the screen, which trails the view by a frame.
    const Composition& shown() const { return m_shown; }
    double frameSeconds() const { return m_frameSeconds; }
    /// True once the frame on the screen is the latest one asked for.
    bool isSettled() const { return m_shownSerial == m_askedSerial; }
    /// The texel under the cursor.
    std::optional<PickedTexel> hovered() const;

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
    Composition composeNow(const OpenArray& array) const;
    void requestFrame();
    void dragBy(QPointF distance);

    Session& m_session;
    QImage m_image;
    double m_imageRatio = 1; ///< Kept apart, because giving it to the image would copy the pixels.
    Composition m_shown;
    QString m_failure;
    double m_frameSeconds = 0;
    int m_askedSerial = 0;
    int m_shownSerial = 0;
    std::optional<QPointF> m_cursor;
    std::optional<QPointF> m_dragFrom;
};

} // namespace tb::ui
