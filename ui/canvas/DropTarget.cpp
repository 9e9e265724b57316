#include "ui/canvas/DropTarget.h"

#include "engine/jobs/LayerJobs.h"
#include "import/FileOrder.h"
#include "model/DescriptorText.h"
#include "ui/canvas/Canvas.h"
#include "ui/widgets/LocalPaths.h"
#include "ui/widgets/QtText.h"
#include "view/AnnotationPainter.h"

#include <QDropEvent>
#include <QPainter>

namespace tb::ui {

DropTarget::DropTarget(Session& session, Canvas& canvas) : QObject(&canvas), m_session(session), m_canvas(canvas)
{
    canvas.setAcceptDrops(true);
    canvas.installEventFilter(this);
}

bool DropTarget::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::DragLeave)
        pointAt(std::nullopt);
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove && event->type() != QEvent::Drop)
        return false;
    auto* drag = static_cast<QDropEvent*>(event);
    const std::vector<Path> paths = localPathsIn(*drag->mimeData());
    if (event->type() == QEvent::DragEnter ? !begin(inShellOrder(paths)) : !m_pointer) {
        drag->ignore();
        return false;
    }
    // The files are only read, whatever the source proposes.
    drag->setDropAction(Qt::CopyAction);
    drag->accept();
    pointAt(drag->position());
    if (event->type() == QEvent::Drop) {
        const std::optional<Region> image = imageUnderPointer();
        pointAt(std::nullopt);
        m_session.panes().activate(m_canvas.index());
        Q_EMIT dropped(inShellOrder(paths), image);
    }
    return true;
}

bool DropTarget::begin(const std::vector<Path>& paths)
{
    const OpenArray* array = m_canvas.pane() != nullptr ? &m_canvas.pane()->array() : nullptr;
    if (paths.empty() || array == nullptr || array->descriptor().depth == 0)
        return false;
    m_holdsCubes = false;
    m_classification.cancel();
    if (isCube(array->descriptor().shape())) {
        m_classification.run({.device = array->state().device}, InputLooksLikeCubes{paths},
                             [this](const Result<bool>& areCubes) {
                                 m_holdsCubes = areCubes.value_or(false);
                                 m_canvas.update();
                             });
    }
    return true;
}

void DropTarget::pointAt(std::optional<QPointF> position)
{
    m_pointer = position;
    m_canvas.update();
}

std::optional<Region> DropTarget::imageUnderPointer() const
{
    const std::optional<PickedTexel> texel = m_pointer ? m_canvas.texelAt(*m_pointer) : std::nullopt;
    if (!texel)
        return std::nullopt;
    return wholeImages(m_canvas.pane()->descriptor(), texel->level, static_cast<size_t>(texel->place.z));
}

std::optional<Region> DropTarget::marked() const
{
    std::optional<Region> images = imageUnderPointer();
    if (images && m_holdsCubes) {
        images->z -= images->z % kFaces;
        images->size.depth = kFaces;
    }
    return images;
}

void DropTarget::paint(QPainter& painter) const
{
    if (!m_pointer || m_canvas.pane() == nullptr)
        return;
    QString text = tr("Open as a new array");
    if (const std::optional<Region> images = marked()) {
        const Descriptor& descriptor = m_canvas.pane()->descriptor();
        const QString cube = isLayered(descriptor.shape()) ? tr("cube %1").arg(images->z / kFaces) : tr("the cube");
        text = tr("Load into %1").arg(m_holdsCubes ? cube : toQt(imageName(descriptor, images->z)));
        QColor color = m_canvas.palette().color(QPalette::Highlight);
        painter.setPen(QPen(color, 3));
        color.setAlpha(90);
        painter.setBrush(color);
        const std::vector<ScreenRect> areas = m_canvas.shown().outline(*images);
        for (const ScreenRect& area : areas)
            painter.drawRect(toPainterUnits(area, m_canvas.shown().pixelRatio));
        // A view with a camera has no outlines.
        if (areas.empty())
            painter.drawRect(m_canvas.rect());
    }
    const ScreenPoint above{m_pointer->x(), std::max(m_pointer->y() - 24, 14.0)};
    paintAnnotations(painter, {.labels = {{text.toStdString(), above, Annotations::Label::Center}}}, 1);
}

} // namespace tb::ui
