#pragma once

#include "engine/jobs/CompressionJobs.h"
#include "ui/state/LatestJob.h"
#include "ui/state/Pane.h"

#include <map>

namespace tb::ui {

/// Tries block formats on one array in the background, a job at a time, and keeps the answers until the array changes.
class CompressionTrials : public QObject {
    Q_OBJECT

public:
    /// What is known of one format so far.
    struct Answers {
        std::optional<Result<CompressionQuality>> quality;
        std::optional<Result<CompressionErrors>> errors;
    };

    /// The errors are mapped for the image that the pane shows now, in at most `box` texels.
    CompressionTrials(const Pane& pane, Extent box);

    /// Asks for the errors of the first format, and the quality of each. Another question cancels the last.
    void ask(const std::vector<Format>& formats, bool normalize);
    /// Under the last `normalize`.
    const Answers& answersFor(Format format) { return m_answers[{format.name(), m_normalize}]; }
    /// Of the finest level.
    size_t image() const { return m_image; }

Q_SIGNALS:
    /// An answer has come, or all are out of date. It is never sent from within a call.
    void progressed();

private:
    void restart();
    template <class Request, class Reply>
    void start(Request request, std::optional<Result<Reply>>& answer);

    Engine& m_engine;
    QPointer<OpenArray> m_array;
    size_t m_image;
    Extent m_box;
    std::vector<Format> m_formats;
    bool m_normalize = false;
    std::map<std::pair<std::string, bool>, Answers> m_answers;
    LatestJob m_job{m_engine};
    QTimer m_retry;
};

} // namespace tb::ui
