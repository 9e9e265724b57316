#pragma once

#include "ui/state/ShownContents.h"

#include <QImage>
#include <QTimer>

class QPainter;

namespace tb::ui {

/// The latest frame, and the request for the next.
class FrameSlot : public QObject {
    Q_OBJECT

public:
    explicit FrameSlot(Engine& engine);

    /// `size` is in the widget's units, of which each has `pixelRatio` pixels.
    void request(const ShownContents& shown, QSize size, double pixelRatio);
    /// The old pixels stay for a moment, so that a step from array to array does not flash.
    void clear();

    /// What is on the screen, which trails the request by a frame.
    const Composition& shown() const { return m_shown; }
    const JobTarget& shownSources() const { return m_sources; }
    double seconds() const { return m_seconds; }
    bool isSettled() const { return m_shownSerial == m_askedSerial; }
    void paint(QPainter& painter, const QRect& area) const;

Q_SIGNALS:
    void arrived();

private:
    /// Draws the first composition, and then the others for as long as no later request has come.
    void draw(const JobTarget& sources, const std::vector<Composition>& compositions);
    void send(int serial, const JobTarget& sources, const std::vector<Composition>& compositions);

    Engine& m_engine;
    QImage m_image;
    Composition m_shown; ///< With every annotation.
    JobTarget m_sources;
    QTimer m_lingering;
    QString m_failure;
    double m_seconds = 0;
    int m_askedSerial = 0;
    int m_shownSerial = 0;
};

} // namespace tb::ui
