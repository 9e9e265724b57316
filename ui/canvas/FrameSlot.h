#pragma once

#include "ui/state/Jobs.h"
#include "view/Drawing.h"

#include <QImage>

class QPainter;

namespace tb::ui {

/// An array as it is to be drawn.
struct Showing {
    Texture texture;
    DeviceWorker* worker = nullptr;
    ViewSettings view;
};

/// The latest frame of one array, and the request for the next.
class FrameSlot : public QObject {
    Q_OBJECT

public:
    explicit FrameSlot(Jobs& jobs) : m_jobs(jobs) {}

    /// `size` is in the widget's units, of which each has `pixelRatio` pixels.
    void request(const Showing& showing, QSize size, double pixelRatio);
    void clear();

    /// What is on the screen, which trails the request by a frame.
    const Composition& shown() const { return m_shown; }
    double seconds() const { return m_seconds; }
    bool isSettled() const { return m_shownSerial == m_askedSerial; }
    void paint(QPainter& painter, const QRect& area) const;

Q_SIGNALS:
    void arrived();

private:
    void draw(const Showing& showing, QSize size, double pixelRatio, double finerRatio);

    Jobs& m_jobs;
    QImage m_image;
    Composition m_shown; ///< With every annotation.
    QString m_failure;
    double m_seconds = 0;
    int m_askedSerial = 0;
    int m_shownSerial = 0;
};

Viewport canvasViewport(QSize size, double pixelRatio);

} // namespace tb::ui
