#pragma once

#include "export/ExportPlan.h"
#include "import/Recipe.h"
#include "measure/FetchExplanation.h"
#include "measure/Seams.h"
#include "ui/state/EditQueue.h"
#include "view/ViewSettings.h"

#include <QImage>

namespace tb::ui {

/// A version that no array ever has.
constexpr size_t kNoVersion = SIZE_MAX;

/// An array that is open in the window, with how it is looked at. It lives on the UI thread; jobs get a copy of its
/// Texture, so closing it while one runs is safe.
class OpenArray : public QObject {
    Q_OBJECT

public:
    OpenArray(QString name, std::unique_ptr<EditQueue> edits, Recipe source, const ViewSettings& view, Jobs& jobs);
    ~OpenArray() override;

    const QString& name() const { return m_name; }
    const Texture& texture() const { return m_edits->state().texture; }
    const Descriptor& descriptor() const { return texture().descriptor(); }
    const Tags& tags() const { return texture().tags; }
    const Limits& limits() const { return worker().limits(); }
    void apply(const Edit& edit) const { m_edits->apply(edit); }
    const Recipe& source() const { return m_source; }
    DeviceWorker& worker() const { return m_edits->worker(); }
    EditQueue& edits() const { return *m_edits; }
    const QImage& thumbnail() const { return m_thumbnail; }

    const ViewSettings& view() const { return m_view; }
    void setView(ViewSettings view);
    void changeView(const std::function<void(ViewSettings&)>& change);
    /// The image that the view has chosen.
    Region shownRegion() const;

    /// The pin and the selection are in the chosen image: setting one chooses it, and they follow when it changes.
    const std::optional<PickedTexel>& pin() const { return m_pin; }
    void setPin(const std::optional<PickedTexel>& pin);
    const std::optional<Region>& selection() const { return m_selection; }
    void setSelection(const std::optional<Region>& selection);
    /// The latest seam check, until the array changes.
    const std::optional<SeamReport>& seams() const { return m_seams; }
    void setSeams(std::optional<SeamReport> seams);

    /// What the view's fetch last returned. It trails the view.
    const std::optional<FetchExplanation>& fetch() const { return m_fetch; }
    void setFetch(std::optional<FetchExplanation> fetch);
    /// What the brush paints, as parseTexel() takes it.
    const QString& brushValue() const { return m_brushValue; }
    void setBrushValue(const QString& value);
    /// While a stroke lasts, the work that waits for settled() is put off.
    void setStroking(bool stroking);
    bool isStroking() const { return m_stroking; }

    /// For bytes that were written through another array, as a buffer's are through its sub-buffer.
    void noteOutsideWrite();
    /// Goes up before each settled().
    int revision() const { return m_revision; }
    bool isModified() const { return m_edits->state().version != m_savedVersion; }
    void markSaved(size_t version, std::vector<Path> files);
    /// How the whole array was last saved.
    const std::optional<ExportRequest>& lastSave() const { return m_lastSave; }
    void setLastSave(const ExportRequest& request) { m_lastSave = request; }
    /// For files that now hold less than the array. If it was saved in one of them, it no longer is.
    void noteOverwritten(const std::vector<Path>& files);
    size_t sourceVersion() const { return m_sourceVersion; }
    bool equalsSource() const { return m_edits->state().version == m_sourceVersion; }
    /// `source` makes this version of the array, which so counts as saved.
    void setSource(QString name, Recipe source, size_t version);

    /// Runs a job that only reads the array. An edit cancels it; start it again on settled().
    template <class Work, class Done>
    std::shared_ptr<Progress> measure(QObject* receiver, Work work, Done done)
    {
        std::erase_if(m_measuring, [](const std::weak_ptr<Progress>& job) { return job.expired(); });
        auto progress = m_jobs.attempt(worker(), {}, receiver, std::move(work), std::move(done));
        m_measuring.push_back(progress);
        return progress;
    }

Q_SIGNALS:
    void viewChanged();
    /// The pin, the selection, the seams, the fetch or the brush's value.
    void markersChanged();
    void contentsChanged();
    /// The contents have changed, and no more edits are under way.
    void settled();
    /// It has another descriptor, other tags or another device.
    void redefined();
    /// Its name, its thumbnail, or whether it is modified or being edited.
    void summaryChanged();
    void sourceChanged();
    /// Its bytes, or whether it is saved, have changed without an edit of its own.
    void changedFromOutside();

private:
    void adoptEdit(const DocumentState& before);
    void settle();
    void cancelMeasuring();
    void keepMarkersInView(const ViewSettings& before);
    void refreshThumbnail();
    void refreshAutoRange();

    QString m_name;
    std::unique_ptr<EditQueue> m_edits;
    Recipe m_source;
    Jobs& m_jobs;
    ViewSettings m_view;
    ViewSettings m_thumbnailView;
    QImage m_thumbnail;
    std::optional<PickedTexel> m_pin;
    std::optional<Region> m_selection;
    std::optional<SeamReport> m_seams;
    std::optional<FetchExplanation> m_fetch;
    QString m_brushValue;
    std::vector<std::weak_ptr<Progress>> m_measuring;
    std::vector<Path> m_savedFiles;
    std::optional<ExportRequest> m_lastSave;
    size_t m_savedVersion = 0;
    size_t m_sourceVersion = 0;
    int m_revision = 0;
    bool m_stroking = false;
};

} // namespace tb::ui
