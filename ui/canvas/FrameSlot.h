#pragma once

#include "ui/state/OpenArray.h"
#include "view/Pairing.h"

#include <QImage>

class QPainter;

namespace tb::ui {

/// What a frame shows: a view of an array, and perhaps of a second one with it.
struct FrameContents {
    const OpenArray* array = nullptr;
    ViewSettings view;
    JobTarget sources; ///< The array, and the second on the same device.
    std::optional<SecondArray> second;
    /// Where `array` is itself the second of a comparison: as in SecondArray.
    std::vector<size_t> absentImages;
};

/// The latest frame, and the request for the next.
class FrameSlot : public QObject {
    Q_OBJECT

public:
    explicit FrameSlot(Engine& engine) : m_engine(engine) {}

    /// `size` is in the widget's units, of which each has `pixelRatio` pixels.
    void request(const FrameContents& contents, QSize size, double pixelRatio);
    void clear();

    /// What is on the screen, which trails the request by a frame.
    const Composition& shown() const { return m_shown; }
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
    QString m_failure;
    double m_seconds = 0;
    int m_askedSerial = 0;
    int m_shownSerial = 0;
};

} // namespace tb::ui
