#pragma once

#include "engine/jobs/MeasureJobs.h"
#include "measure/Differences.h"
#include "ui/state/LatestJob.h"
#include "ui/state/SavedReference.h"
#include "ui/state/UnlistedArray.h"

#include <QTime>

namespace tb::ui {

/// A comparison of an open array with a second one or with its saved file, kept up to date while either changes. The
/// second is the reference. Both must outlive it.
class Comparer : public QObject {
    Q_OBJECT

public:
    /// Without a second, it compares with the saved file. `region` is as for setRegion().
    Comparer(Session& session, OpenArray& first, OpenArray* second, const std::optional<Region>& region);
    ~Comparer() override;

    /// Compares the arrays as they are now. Call it once; their changes call it from then on.
    void refresh();

    OpenArray* first() const { return &m_first; }
    /// Null while a saved file is being read, and where it cannot be.
    OpenArray* second() const { return m_second; }
    /// True where there is a second, and the extents agree.
    bool isComparable() const;
    /// True while two tensors are on their way to one slice.
    bool isAligning() const;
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
    std::optional<JobTarget> jobTarget() const;

    /// About the whole arrays, and without the similarity. Empty while they are first being worked out.
    const std::optional<Result<Comparison>>& findings() const { return m_findings; }
    /// The cubes, faces, layers or slices in which the findings lie.
    const std::vector<DifferingPart>& parts() const { return m_parts; }
    /// About the region, and with the similarity. They follow the findings, and are empty until then.
    const std::optional<Result<Comparison>>& figures() const { return m_figures; }
    /// Empty for the whole arrays.
    void setRegion(const std::optional<Region>& region);

    /// A map is made, and kept up to date, while a user holds it.
    void holdMap(const ErrorMap& map);
    void releaseMap(const ErrorMap& map);
    /// Null until it has been made.
    const ArrayState* arrayOf(const ErrorMap& map) const;
    /// Why a map that is held cannot be made, or null.
    const Error* whyNoMap() const;

Q_SIGNALS:
    /// Anything, the second array's texels included.
    void changed();
    /// Only figures().
    void figuresChanged();
    /// The findings are those of the arrays as they are now.
    void compared();

private:
    struct HeldMap {
        explicit HeldMap(Engine& engine) : array(engine) {}

        UnlistedArray array;
        std::optional<Error> error;
        int users = 0;
    };

    void follow(const OpenArray& array);
    void followSaved();
    /// Drops the findings, and the work on them.
    void forget();
    void cancel();
    /// True where one of the arrays has been sent to the other's slice. It then settles, which refreshes again.
    bool alignSlices();
    void compare();
    void conclude(const Result<Comparison>& findings);
    void measure();
    void makeMap(const ErrorMap& map);
    bool wasCancelled(const Error& error);

    Session& m_session;
    Engine& m_engine;
    OpenArray& m_first;
    QPointer<OpenArray> m_second;
    std::unique_ptr<SavedReference> m_saved; ///< Owns the second array, where that is a saved file.
    std::optional<QTime> m_reloadTime;
    LatestJob m_compareJob{m_engine};
    LatestJob m_measureJob{m_engine};
    bool m_isCurrent = false;      ///< The findings are of the arrays as they are now.
    bool m_wasInterrupted = false; ///< A command has cancelled a job.
    bool m_wasAligning = false;
    UnlistedArray m_copy; ///< Of the second array, on the device of the first.
    size_t m_copiedWrites = 0;
    std::map<ErrorMap, HeldMap> m_maps;
    std::optional<Slicing> m_firstSlicing;     ///< As last seen or given.
    std::optional<Slicing> m_aligned;          ///< The slicing that one was last sent to.
    std::pair<size_t, size_t> m_comparedEdits; ///< Each array's count, for the job under way.
    std::pair<size_t, size_t> m_foundEdits;    ///< The same for the findings.
    std::optional<Region> m_region;
    std::optional<Result<Comparison>> m_findings;
    std::vector<DifferingPart> m_parts;
    std::optional<Result<Comparison>> m_figures;
};

} // namespace tb::ui
