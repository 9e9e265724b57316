#include "ui/canvas/Canvas.h"

#include "ui/canvas/DropTarget.h"
#include "ui/canvas/Gestures.h"
#include "ui/canvas/Markers.h"
#include "ui/canvas/PaneDropTarget.h"
#include "ui/canvas/TexelPrompt.h"
#include "ui/widgets/Controls.h"

#include "sampler/FetchText.h"
#include "ui/widgets/QtText.h"
#include <QMouseEvent>
#include <QPainter>
#include <QtMath>

namespace tb::ui {

Canvas::Canvas(Session& session, size_t index, QWidget* parent)
    : QWidget(parent), m_session(session), m_index(index), m_navigator(session, *this, [this] { return pane(); }),
      m_frame(session.engine()), m_prompt(new TexelPrompt(session, this)), m_dropTarget(new DropTarget(session, *this)),
      m_paneDropTarget(new PaneDropTarget(session, *this))
{
    setObjectName(index == 0 ? QStringLiteral("canvas") : QStringLiteral("canvas%1").arg(index + 1));
    setAccessibleName(index == 0 ? tr("Canvas") : tr("Canvas of pane %1").arg(index + 1));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);

    connect(&session, &Session::stateChanged, this, &Canvas::showCursor);
    // Painting copies the whole frame, so other changes of the state do not cause it.
    connect(&session, &Session::markersChanged, this, qOverload<>(&QWidget::update));
    connect(&m_frame, &FrameSlot::arrived, this, [this] {
        update();
        Q_EMIT hoverChanged();
    });
}

Canvas::~Canvas() = default;

void Canvas::setPane(Pane* pane)
{
    if (pane == m_pane && pane != nullptr)
        return;
    m_pane = pane;
    m_paneConnections = std::make_unique<QObject>();
    startAfresh();
    if (pane == nullptr)
        return;
    connect(pane, &Pane::shownChanged, m_paneConnections.get(), [this] { requestFrames(); });
    connect(&pane->array(), &OpenArray::redefined, m_paneConnections.get(), [this] { startAfresh(); });
}

void Canvas::startAfresh()
{
    m_gesture.reset();
    m_echo.reset();
    m_frame.clear();
    requestFrames();
    update();
}

void Canvas::requestFrames()
{
    m_askedRatio = devicePixelRatioF();
    if (m_pane && !m_pane->holdsFrameBack())
        m_frame.request(contentsOf(m_session, *m_pane), size(), m_askedRatio);
}

void Canvas::setEcho(const std::optional<PickedTexel>& texel)
{
    if (texel == m_echo)
        return;
    update(echoArea());
    m_echo = texel;
    update(echoArea());
}

QRect Canvas::echoArea() const
{
    const std::optional<ScreenPoint> point = m_echo ? shown().locate(*m_echo) : std::nullopt;
    if (!point)
        return {};
    constexpr int kReach = kCursorReach + 2;
    return QRect((QPointF(point->x, point->y) / shown().pixelRatio).toPoint(), QSize(1, 1))
        .adjusted(-kReach, -kReach, kReach, kReach);
}

void Canvas::showCursor()
{
    const Pane* pane = m_pane;
    const bool canPoint = pane != nullptr && !isVolumeRendering(pane->view().mode);
    if (m_cursor && isOnWipe(*m_cursor))
        setCursor(Qt::SplitHCursor);
    else
        setCursor(canPoint && m_session.tool() != Tool::Pan ? Qt::CrossCursor : Qt::ArrowCursor);
}

bool Canvas::isWiping() const
{
    return m_pane && m_pane->shows() == PaneShows::Wipe;
}

std::optional<int> Canvas::wipeEdge() const
{
    return isWiping() ? std::optional(qRound(m_pane->wipe() * width())) : std::nullopt;
}

bool Canvas::isOnWipe(QPointF position) const
{
    return isWiping() && std::abs(position.x() - m_pane->wipe() * width()) < 6;
}

std::optional<PickedTexel> Canvas::texelAt(QPointF position) const
{
    const QPointF pixel = position * shown().pixelRatio;
    const std::optional<PickedTexel> texel = shown().pick(qFloor(pixel.x()), qFloor(pixel.y()));
    return texel && m_pane && texel->level < m_pane->descriptor().levelCount() ? texel : std::nullopt;
}

void Canvas::promptForValue()
{
    const Pane* pane = m_pane;
    if (pane == nullptr || !pane->pin())
        return;
    const std::optional<ScreenPoint> point = shown().locate(*pane->pin());
    m_prompt->openAt(point ? (QPointF(point->x, point->y) / shown().pixelRatio).toPoint() : rect().center());
}

void Canvas::paintBrush(QPainter& painter) const
{
    if (m_session.tool() != Tool::Brush || !m_cursor)
        return;
    const QPointF pixel = *m_cursor * shown().pixelRatio;
    const texel::Panel* panel = shown().panelAt(qFloor(pixel.x()), qFloor(pixel.y()));
    if (panel == nullptr || panel->projection != texel::Projection::Flat)
        return;
    const double radius = std::min(m_session.brushSize() / 2.0 / panel->texelsPerPixelX / shown().pixelRatio, 10000.0);
    painter.setRenderHint(QPainter::Antialiasing);
    paintContrasting(painter, Qt::SolidLine, [&] { painter.drawEllipse(*m_cursor, radius, radius); });
}

QImage Canvas::picture() const
{
    QImage image(size() * devicePixelRatioF(), QImage::Format_RGB32);
    image.setDevicePixelRatio(devicePixelRatioF());
    QPainter painter(&image);
    m_frame.paint(painter, rect());
    return image;
}

void Canvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    m_frame.paint(painter, rect());
    if (const Pane* pane = m_pane)
        paintMarkers(painter, shown(), *pane);
    paintBrush(painter);
    if (const QRect area = echoArea(); !area.isNull())
        paintCursor(painter, area.center());
    if (const std::optional<Layer::Sampled>& sampled = shown().layer().sampled) {
        const FetchCall call = sampled->drawing.method.call;
        const QString text = tr("Each pixel calls %1").arg(toQt(fetchFunction(sampled->drawing.shape, call))) +
                             (call == FetchCall::Gather ? tr(", and shows its .w") : QString());
        paintAnnotations(painter,
                         {.labels = {{text.toStdString(),
                                      {width() / 2.0, shown().plot ? 14.0 : height() - 14.0},
                                      Annotations::Label::Center}}},
                         1);
    }
    m_dropTarget->paint(painter);
    m_paneDropTarget->paint(painter);
    // The window has moved to a screen of another density.
    if (m_askedRatio != devicePixelRatioF())
        requestFrames();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/)
{
    requestFrames();
}

void Canvas::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        requestFrames();
}

void Canvas::mousePressEvent(QMouseEvent* event)
{
    m_session.panes().activate(m_index);
    if (!m_pane || m_gesture || event->button() == Qt::RightButton)
        return;
    Tool tool = event->button() == Qt::LeftButton && !isVolumeRendering(shown().view.mode) && shown().showsStoredTexels
                    ? m_session.tool()
                    : Tool::Pan;
    if (tool == Tool::Brush && event->modifiers().testFlag(Qt::ControlModifier))
        tool = Tool::Eyedropper;
    m_gesture =
        isOnWipe(event->position()) ? beginWipe(*this) : beginGesture(tool, m_session, *this, event->position());
}

void Canvas::mouseMoveEvent(QMouseEvent* event)
{
    m_cursor = event->position();
    if (m_gesture)
        m_gesture->moveTo(event->position());
    if (Pane* pane = m_pane; pane != nullptr && viewModeRow(pane->view().mode).hasLamp) {
        const QPointF at = event->position();
        pane->changeView([&](ViewSettings& view) {
            view.lamp = {std::clamp(at.x() / width(), 0.0, 1.0), std::clamp(at.y() / height(), 0.0, 1.0)};
        });
    }
    if (isWiping())
        showCursor();
    if (m_session.tool() == Tool::Brush)
        update();
    Q_EMIT hoverChanged();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event)
{
    if (const std::unique_ptr<Gesture> gesture = event->button() != Qt::RightButton ? std::move(m_gesture) : nullptr)
        gesture->finish();
}

/// Goes from an overview to the image under the cursor, and from there to typing the texel's value.
void Canvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::optional<PickedTexel> texel = texelAt(event->position());
    if (!texel || m_session.tool() != Tool::Pan || event->button() != Qt::LeftButton)
        return mousePressEvent(event);
    Pane& pane = *m_pane;
    pane.setPin(texel);
    const ViewMode mode = pane.view().mode;
    const bool showsTexels =
        !hasCamera(mode) && shown().view.zoom * std::exp2(texel->level) >= 24 * shown().pixelRatio && !pane.view().fit;
    const ViewSubject subject = viewModeRow(mode).subject;
    if (subject == ViewSubject::OneImage || subject == ViewSubject::ThreeSlices || showsTexels)
        return promptForValue();
    pane.changeView([&](ViewSettings& view) {
        view.mode = ViewMode::Image;
        view.fit = true;
    });
}

void Canvas::wheelEvent(QWheelEvent* event)
{
    constexpr double kWheelUnitsPerDoubling = 360;
    // A pixel shows the texel under its middle.
    const QPointF anchor = event->position() + QPointF(0.5, 0.5) / devicePixelRatioF();
    m_navigator.zoomBy(std::exp2(event->angleDelta().y() / kWheelUnitsPerDoubling), anchor);
}

void Canvas::keyPressEvent(QKeyEvent* event)
{
    Pane* pane = m_pane;
    const int key = event->key();
    const QPoint step((key == Qt::Key_Right ? 1 : 0) - (key == Qt::Key_Left ? 1 : 0),
                      (key == Qt::Key_Down ? 1 : 0) - (key == Qt::Key_Up ? 1 : 0));
    if (pane == nullptr || (step.isNull() && key != Qt::Key_Escape)) {
        QWidget::keyPressEvent(event);
    } else if (key == Qt::Key_Escape) {
        pane->setSelection(std::nullopt);
        pane->setLine(std::nullopt);
        pane->setPin(std::nullopt);
        pane->setSeams(std::nullopt);
    } else if (pane->pin() && !isVolumeRendering(pane->view().mode) &&
               !event->modifiers().testFlag(Qt::ShiftModifier)) {
        m_navigator.nudgePin(step.x(), step.y());
    } else if (step.y() != 0 && event->modifiers() == Qt::NoModifier && m_session.panes().all().size() == 1 &&
               m_session.arrays().rowCount() > 1) {
        m_session.panes().step(step.y());
    } else {
        m_navigator.dragBy(step * -40);
    }
}

void Canvas::focusInEvent(QFocusEvent* event)
{
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason)
        m_session.panes().activate(m_index);
}

void Canvas::leaveEvent(QEvent* /*event*/)
{
    m_cursor.reset();
    update();
    Q_EMIT hoverChanged();
}

} // namespace tb::ui
