#pragma once

#include "ui/state/LatestJob.h"
#include "ui/state/Session.h"

class QPainter;

namespace tb::ui {

class Canvas;

/// Takes the files that are dragged over the canvas of an array with faces, layers or slices, and marks the one that
/// they would replace. Over any other array it leaves them to the window.
class DropTarget : public QObject {
    Q_OBJECT

public:
    DropTarget(Session& session, Canvas& canvas);

    /// The image or the whole cube that is marked.
    std::optional<Region> marked() const;
    void paint(QPainter& painter) const;

Q_SIGNALS:
    /// `image` is the one under the pointer, if there is one.
    void dropped(const std::vector<tb::Path>& paths, const std::optional<tb::Region>& image);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool begin(const std::vector<Path>& paths);
    void pointAt(std::optional<QPointF> position);
    std::optional<Region> imageUnderPointer() const;

    Session& m_session;
    Canvas& m_canvas;
    std::optional<QPointF> m_pointer;
    bool m_holdsCubes = false;
    LatestJob m_classification{m_session.engine()};
};

} // namespace tb::ui
