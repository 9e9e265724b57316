#include "ui/canvas/Canvas.h"

#include "ui/canvas/Overlay.h"
#include "ui/widgets/QtText.h"

#include <QMouseEvent>
#include <QPainter>

namespace tb::ui {

Canvas::Canvas(Session& session) : m_session(session)
{
    setObjectName("canvas");
    setAccessibleName(tr("Canvas"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(200, 120);
    connect(&session, &Session::currentChanged, this, [this] { m_shown = {}; });
    connect(&session, &Session::shownChanged, this, &Canvas::requestFrame);
}

Composition Canvas::composeNow(const OpenArray& array) const
{
    const double ratio = devicePixelRatioF();
    const Viewport viewport{qCeil(width() * ratio), qCeil(height() * ratio), ratio, qRound(10 * ratio),
                            canvasColor().rgb()};
    return compose(array.descriptor(), array.texture().tags, array.view(), viewport);
}

void Canvas::requestFrame()
{
    const int serial = ++m_askedSerial;
    OpenArray* array = m_session.current();
    if (array == nullptr) {
        m_image = {};
        m_shownSerial = serial;
        return;
    }
    const Composition composition = composeNow(*array);
    m_session.jobs().request(
        array->worker(), this, this,
        [texture = array->texture(), scene = composition.scene](Device& device) {
            return device.draw(*texture.array, scene);
        },
        [this, serial, composition, drawn = QPointer(array), ratio = devicePixelRatioF()](const Result<Frame>& frame) {
            if (!drawn || drawn != m_session.current() || serial < m_shownSerial)
                return;
            m_shownSerial = serial;
            m_shown = composition;
            m_image = frame ? toImage(*frame) : QImage();
            m_imageRatio = ratio;
            m_failure = frame ? QString() : toQt(frame.error().message());
            m_frameSeconds = frame ? frame->seconds : 0;
            update();
            Q_EMIT hoverChanged();
        });
}

std::optional<PickedTexel> Canvas::hovered() const
{
    if (!m_cursor)
        return std::nullopt;
    const QPointF pixel = *m_cursor * m_imageRatio;
    return m_shown.pick(qFloor(pixel.x()), qFloor(pixel.y()));
}

void Canvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF target(QPointF(), QSizeF(m_image.size()) / m_imageRatio);
    if (!target.contains(rect()))
        painter.fillRect(rect(), canvasColor());
    painter.drawImage(target, m_image);
    painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, m_failure);
    paintLabels(painter, m_shown, m_imageRatio);
    // The window has moved to a screen of another density.
    if (!m_image.isNull() && isSettled() && m_imageRatio != devicePixelRatioF())
        requestFrame();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/)
{
    requestFrame();
}

void Canvas::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        requestFrame();
}

void Canvas::zoomBy(double factor, QPointF anchor)
{
    OpenArray* array = m_session.current();
    if (array == nullptr)
        return;
    ViewSettings view = composeNow(*array).view;
    if (view.mode == ViewMode::LookAround) {
        view.fieldOfViewDegrees = std::clamp(view.fieldOfViewDegrees / factor, 0.5, 130.0);
    } else {
        const auto longest = static_cast<double>(std::max(array->descriptor().width, array->descriptor().height));
        const double zoom = std::clamp(view.zoom * factor, std::min(16 / longest, 1.0), std::max(1024.0, view.zoom));
        const QPointF fromCenter = (anchor - QRectF(rect()).center()) * devicePixelRatioF();
        view.centerX += fromCenter.x() * (1 / view.zoom - 1 / zoom);
        view.centerY += fromCenter.y() * (1 / view.zoom - 1 / zoom);
        view.zoom = zoom;
        view.fit = false;
    }
    array->setView(view);
}

void Canvas::zoomToActualSize()
{
    const OpenArray* array = m_session.current();
    if (array != nullptr && array->view().mode != ViewMode::LookAround)
        zoomBy(std::exp2(-static_cast<double>(array->view().level)) / composeNow(*array).view.zoom,
               QRectF(rect()).center());
}

void Canvas::dragBy(QPointF distance)
{
    OpenArray* array = m_session.current();
    if (array == nullptr)
        return;
    ViewSettings view = composeNow(*array).view;
    if (view.mode == ViewMode::LookAround) {
        const double degreesPerPixel = view.fieldOfViewDegrees / std::min(width(), height());
        view.yawDegrees = std::remainder(view.yawDegrees - distance.x() * degreesPerPixel, 360);
        view.pitchDegrees = std::clamp(view.pitchDegrees + distance.y() * degreesPerPixel, -90.0, 90.0);
    } else {
        view.centerX -= distance.x() * devicePixelRatioF() / view.zoom;
        view.centerY -= distance.y() * devicePixelRatioF() / view.zoom;
        view.fit = false;
    }
    array->setView(view);
}

void Canvas::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
    setCursor(Qt::ClosedHandCursor);
}

void Canvas::mouseMoveEvent(QMouseEvent* event)
{
    m_cursor = event->position();
    if (m_dragFrom)
        dragBy(event->position() - *std::exchange(m_dragFrom, event->position()));
    Q_EMIT hoverChanged();
}

void Canvas::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    m_dragFrom.reset();
    unsetCursor();
}

/// Goes from the whole cube to the face under the cursor.
void Canvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    m_cursor = event->position();
    const auto texel = hovered();
    OpenArray* array = m_session.current();
    if (!texel || array == nullptr || array->view().mode == ViewMode::Image)
        return;
    array->changeView([&](ViewSettings& view) {
        view.mode = ViewMode::Image;
        view.face = texel->place.z % kFaces;
        view.fit = true;
    });
}

void Canvas::wheelEvent(QWheelEvent* event)
{
    constexpr double kWheelUnitsPerDoubling = 360;
    zoomBy(std::exp2(event->angleDelta().y() / kWheelUnitsPerDoubling), event->position());
}

void Canvas::keyPressEvent(QKeyEvent* event)
{
    constexpr double kStep = 40;
    switch (event->key()) {
    case Qt::Key_Left: dragBy({kStep, 0}); break;
    case Qt::Key_Right: dragBy({-kStep, 0}); break;
    case Qt::Key_Up: dragBy({0, kStep}); break;
    case Qt::Key_Down: dragBy({0, -kStep}); break;
    default: QWidget::keyPressEvent(event);
    }
}

void Canvas::leaveEvent(QEvent* /*event*/)
{
    m_cursor.reset();
    Q_EMIT hoverChanged();
}

} // namespace tb::ui
