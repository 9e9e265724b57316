#pragma once

#include "engine/jobs/MeasureJobs.h"
#include "ui/state/OpenArray.h"

namespace tb::ui {

/// A comparison of two open arrays, kept up to date while either is edited. It ends when one is closed.
class Comparer : public QObject {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { First, Second, Wipe, HeatMap };

    explicit Comparer(Engine& engine) : m_engine(engine) {}

    void start(OpenArray& first, OpenArray& second);
    void stop();

    OpenArray* first() const { return m_first; }
    /// Null unless `array` is the first of two whose extents agree.
    OpenArray* secondOf(const OpenArray* array) const;
    OpenArray* second() const { return m_second; }
    /// The first array and the second on one device, where the second may be a copy. Empty until that is there.
    std::optional<JobTarget> both() const;

    Mode mode() const { return m_mode; }
    void setMode(Mode mode);
    /// The share of the canvas's width, from the left, that shows the first array.
    double wipe() const { return m_wipe; }
    void setWipe(double share);

    /// Empty while they are being worked out.
    const std::optional<Result<Comparison>>& findings() const { return m_findings; }

Q_SIGNALS:
    void changed();

private:
    void refresh();
    void compare();
    void conclude(const Result<Comparison>& findings);
    void dropCopy();

    Engine& m_engine;
    QPointer<OpenArray> m_first;
    QPointer<OpenArray> m_second;
    std::unique_ptr<QObject> m_connections;
    std::unique_ptr<QObject> m_latestJob; ///< The receiver of its result.
    JobId m_pending = JobId::None;
    std::optional<ArrayState> m_copy; ///< Of the second array, on the device of the first.
    size_t m_copiedWrites = 0;
    Mode m_mode = Mode::Wipe;
    double m_wipe = 0.5;
    std::optional<Result<Comparison>> m_findings;
};

} // namespace tb::ui
