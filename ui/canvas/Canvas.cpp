#include "ui/canvas/Canvas.h"

#include "ui/canvas/DropTarget.h"
#include "ui/canvas/Gestures.h"
#include "ui/canvas/Overlay.h"
#include "ui/canvas/TexelPrompt.h"
#include "ui/widgets/Controls.h"

#include "sampler/FetchText.h"
#include "ui/widgets/QtText.h"
#include <QMouseEvent>
#include <QPainter>
#include <QtMath>

namespace tb::ui {

Canvas::Canvas(Session& session)
    : m_session(session), m_navigator(session, *this), m_frame(session.engine()),
      m_prompt(new TexelPrompt(session, this)), m_dropTarget(new DropTarget(session, *this))
{
    setObjectName("canvas");
    setAccessibleName(tr("Canvas"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setMinimumSize(200, 120);

    connect(&session, &Session::currentChanged, this, [this] {
        m_gesture.reset();
        m_frame.clear();
        update();
    });
    connect(&session, &Session::shownChanged, this, &Canvas::requestFrames);
    connect(&session, &Session::stateChanged, this, &Canvas::showCursor);
    // Painting copies the whole frame, so other changes of the state do not cause it.
    connect(&session, &Session::overlayChanged, this, qOverload<>(&QWidget::update));
    connect(&m_frame, &FrameSlot::arrived, this, [this] {
        update();
        Q_EMIT hoverChanged();
    });
}

Canvas::~Canvas() = default;

void Canvas::requestFrames()
{
    const Pane* pane = m_session.pane();
    m_askedRatio = devicePixelRatioF();
    if (pane == nullptr || pane->awaitsRange())
        return;
    FrameContents contents{&pane->array(), pane->view(), pane->array().target()};
    const Comparer& comparer = m_session.comparer();
    if (const OpenArray* second = comparer.secondOf(contents.array)) {
        const std::optional<JobTarget> both = comparer.both();
        const auto together = [&](const std::variant<Wipe, HeatMap>& shownAs) {
            contents.sources = *both;
            contents.second = {second->descriptor(), second->tags(), shownAs, comparer.absentImages()};
        };
        const auto& findings = comparer.findings();
        if (comparer.mode() == Comparer::Mode::Second)
            contents = {second, viewOfCompared(pane->view(), pane->descriptor(), second->descriptor()),
                        second->target(), std::nullopt, comparer.absentImages()};
        else if (comparer.mode() == Comparer::Mode::Wipe && both)
            together(Wipe{comparer.wipe()});
        else if (comparer.mode() == Comparer::Mode::HeatMap && both && findings && *findings)
            together(heatMapFor(**findings));
    }
    m_frame.request(contents, size(), m_askedRatio);
}

void Canvas::showCursor()
{
    const Pane* pane = m_session.pane();
    const bool canPoint = pane != nullptr && !isVolumeRendering(pane->view().mode);
    if (m_cursor && isOnWipe(*m_cursor))
        setCursor(Qt::SplitHCursor);
    else
        setCursor(canPoint && m_session.tool() != Tool::Pan ? Qt::CrossCursor : Qt::ArrowCursor);
}

bool Canvas::isWiping() const
{
    return m_session.comparer().secondOf(m_session.current()) != nullptr &&
           m_session.comparer().mode() == Comparer::Mode::Wipe;
}

std::optional<int> Canvas::wipeEdge() const
{
    return isWiping() ? std::optional(qRound(m_session.comparer().wipe() * width())) : std::nullopt;
}

bool Canvas::isOnWipe(QPointF position) const
{
    return isWiping() && std::abs(position.x() - m_session.comparer().wipe() * width()) < 6;
}

std::optional<PickedTexel> Canvas::texelAt(QPointF position) const
{
    const QPointF pixel = position * shown().pixelRatio;
    const std::optional<PickedTexel> texel = shown().pick(qFloor(pixel.x()), qFloor(pixel.y()));
    const OpenArray* array = m_session.current();
    return texel && array != nullptr && texel->level < array->descriptor().levelCount() ? texel : std::nullopt;
}

void Canvas::promptForValue()
{
    const Pane* pane = m_session.pane();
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
    if (const Pane* pane = m_session.pane())
        paintMarkers(painter, shown(), *pane);
    paintBrush(painter);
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
    if (m_session.current() == nullptr || m_gesture || event->button() == Qt::RightButton)
        return;
    Tool tool = event->button() == Qt::LeftButton && !isVolumeRendering(shown().view.mode) && shown().showsStoredTexels
                    ? m_session.tool()
                    : Tool::Pan;
    if (tool == Tool::Brush && event->modifiers().testFlag(Qt::ControlModifier))
        tool = Tool::Eyedropper;
    m_gesture = isOnWipe(event->position()) ? beginWipe(m_session, *this)
                                            : beginGesture(tool, m_session, *this, event->position());
}

void Canvas::mouseMoveEvent(QMouseEvent* event)
{
    m_cursor = event->position();
    if (m_gesture)
        m_gesture->moveTo(event->position());
    if (Pane* pane = m_session.pane(); pane != nullptr && viewModeRow(pane->view().mode).hasLamp) {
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
    Pane& pane = *m_session.pane();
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
    Pane* pane = m_session.pane();
    const int key = event->key();
    const QPoint step((key == Qt::Key_Right ? 1 : 0) - (key == Qt::Key_Left ? 1 : 0),
                      (key == Qt::Key_Down ? 1 : 0) - (key == Qt::Key_Up ? 1 : 0));
    if (pane == nullptr || (step.isNull() && key != Qt::Key_Escape)) {
        QWidget::keyPressEvent(event);
    } else if (key == Qt::Key_Escape) {
        pane->setSelection(std::nullopt);
        pane->setPin(std::nullopt);
        pane->setSeams(std::nullopt);
    } else if (pane->pin() && !isVolumeRendering(pane->view().mode) &&
               !event->modifiers().testFlag(Qt::ShiftModifier)) {
        m_navigator.nudgePin(step.x(), step.y());
    } else {
        m_navigator.dragBy(step * -40);
    }
}

void Canvas::leaveEvent(QEvent* /*event*/)
{
    m_cursor.reset();
    update();
    Q_EMIT hoverChanged();
}

} // namespace tb::ui
