#pragma once

#include "engine/jobs/CaptureJobs.h"
#include "ui/state/LatestJob.h"
#include "ui/state/Session.h"
#include "ui/widgets/FormDialog.h"

#include <QLineEdit>
#include <QTreeWidget>

namespace tb::ui {

/// Asks how a buffer is to be read: as one of its guesses, or as the user types it.
class LayoutDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(LayoutDialog)

public:
    /// Gets nothing for the first guess.
    using Chosen = std::function<void(const std::optional<BufferLayout>&)>;

    /// `bytes` are for the preview, and are empty where the buffer has no snapshot.
    LayoutDialog(QWidget* parent, Session& session, const CapturedResource& resource, std::optional<BufferBytes> bytes,
                 Chosen chosen);

    void accept() override;

private:
    void refresh() override;
    Result<BufferLayout> typedLayout() const;

    Session& m_session;
    CapturedBuffer m_buffer;
    std::optional<BufferBytes> m_bytes;
    Chosen m_chosen;
    LatestJob m_previewJob{m_session.engine()};

    QTreeWidget* m_guesses = named(new QTreeWidget, "layoutGuesses", tr("Guesses"));
    QLineEdit* m_text = named(new QLineEdit, "layout");
    QLabel* m_preview = named(plainLabel("layoutPreview"), "layoutPreview", tr("Preview"));
};

} // namespace tb::ui
