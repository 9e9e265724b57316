#pragma once

#include "edits/FileEdits.h"
#include "engine/jobs/LayerJobs.h"
#include "ui/state/LatestJob.h"
#include "ui/state/Session.h"

namespace tb::ui {

/// Files and folders, an open array, or the clipboard's texels. The error says why there is none.
using ChosenInput = std::variant<Error, std::vector<Path>, ArrayId, Snapshot>;

/// Plans and previews an input for one array, in the background. Each new question drops the answers to the last.
class InputPreparer : public QObject {
    Q_OBJECT

public:
    InputPreparer(Session& session, const Pane& pane);

    const ChosenInput& input() const { return m_input; }
    void choose(ChosenInput input);
    /// Does nothing if it was last asked the same. Whether scaling is allowed makes no difference.
    void prepare(const InputSlot& slot, InputReading reading, const Viewport& viewport);

    /// Both are empty until they are known. There is no preview without a plan.
    const std::optional<Result<InputPlan>>& plan() const { return m_plan; }
    const std::optional<Result<InputPreview>>& preview() const { return m_preview; }
    /// Loads what the preview shows. Call it only once that has succeeded.
    Edit edit(const LayerPlace& place) const;

Q_SIGNALS:
    /// The plan or the preview has arrived. It is never sent from within a call.
    void progressed();

private:
    template <class Request, class Done>
    void ask(const JobTarget& target, Request request, Done done);
    void forget();
    void planFiles(const std::vector<Path>& paths);
    void copyFrom(ArrayId id);
    void startPreview(LayerSource source, const InputPlan& plan, const InputReading& reading);

    Session& m_session;
    std::string m_device;
    Tags m_tags;
    ViewSettings m_view;
    ChosenInput m_input;
    std::optional<InputSlot> m_slot;
    InputReading m_reading;
    Viewport m_viewport;

    LatestJob m_job{m_session.engine()};
    std::optional<Result<InputPlan>> m_plan;
    std::optional<Result<InputPreview>> m_preview;
    LayerSource m_source;
    InputReading m_sourceReading;
    std::optional<std::uint64_t> m_fingerprint;
};

} // namespace tb::ui
