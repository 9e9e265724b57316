#pragma once

#include "engine/jobs/MeasureJobs.h"
#include "measure/Differences.h"
#include "ui/state/SavedReference.h"

#include <QTime>

namespace tb::ui {

/// A comparison of two open arrays, or of one with its saved file, kept up to date while either changes. It ends when
/// one is closed.
class Comparer : public QObject {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { First, Second, Wipe, HeatMap };

    explicit Comparer(Engine& engine) : m_engine(engine) {}

    void start(OpenArray& first, OpenArray& second);
    /// For an array that SavedReference::whyNoneFor() has nothing against.
    void startWithSaved(Session& session, OpenArray& first);
    void stop();

    OpenArray* first() const { return m_first; }
    /// Null unless `array` is the first of two whose extents agree.
    OpenArray* secondOf(const OpenArray* array) const;
    /// Null while a saved file is being read, and where it cannot be.
    OpenArray* second() const { return m_second; }
    bool isWithSaved() const { return m_saved != nullptr; }
    QString firstName() const;
    QString secondName() const;
    /// In rising order: the images of the first array that the second has nothing for.
    std::vector<size_t> absentImages() const;
    /// Sentences on how the structures differ, and on what was done to compare them all the same. May be empty.
    QString structureText() const;
    /// When the second was last loaded again because its files had changed.
    const std::optional<QTime>& reloadTime() const { return m_reloadTime; }
    /// The first array and the second on one device, where the second may be a copy. Empty until that is there.
    std::optional<JobTarget> both() const;

    Mode mode() const { return m_mode; }
    void setMode(Mode mode);
    /// The share of the canvas's width, from the left, that shows the first array.
    double wipe() const { return m_wipe; }
    void setWipe(double share);

    /// Empty while they are being worked out.
    const std::optional<Result<Comparison>>& findings() const { return m_findings; }
    /// The cubes, faces, layers or slices in which the findings lie.
    const std::vector<DifferingPart>& parts() const { return m_parts; }

Q_SIGNALS:
    void changed();

private:
    void begin(OpenArray& first);
    void follow(const OpenArray& array);
    /// Drops the findings, and the work on them.
    void forget();
    void refresh();
    void compare();
    void conclude(const Result<Comparison>& findings);
    void dropCopy();

    Engine& m_engine;
    QPointer<OpenArray> m_first;
    QPointer<OpenArray> m_second;
    std::unique_ptr<SavedReference> m_saved; ///< Owns the second array, where that is a saved file.
    std::optional<QTime> m_reloadTime;
    std::unique_ptr<QObject> m_connections;
    std::unique_ptr<QObject> m_latestJob; ///< The receiver of its result.
    JobId m_pending = JobId::None;
    std::optional<ArrayState> m_copy; ///< Of the second array, on the device of the first.
    size_t m_copiedWrites = 0;
    std::optional<Slicing> m_followed;         ///< The first array's, when the second was last given it.
    std::pair<size_t, size_t> m_comparedEdits; ///< Each array's count, for the job under way.
    std::pair<size_t, size_t> m_foundEdits;    ///< The same for the findings.
    Mode m_mode = Mode::Wipe;
    double m_wipe = 0.5;
    std::optional<Result<Comparison>> m_findings;
    std::vector<DifferingPart> m_parts;
};

} // namespace tb::ui
