#pragma once

#include "ui/import/FaceSlots.h"
#include "ui/state/LatestJob.h"
#include "ui/state/Session.h"

class QStackedWidget;

namespace tb::ui {

/// Shows what an import would give: the faces of its cubes, or one picture. Where that is one of several slices or
/// panoramas, the user chooses which.
class ImportPreviews : public QWidget {
    Q_OBJECT

public:
    ImportPreviews(Session& session, std::string device);

    FaceSlots& faces() { return *m_faces; }
    void showFaces(bool asFaces);

    void load(const ImportRequest& request, const ImportPlan& plan);
    /// Drops the preview that is under way. The one on show stays.
    void cancel();
    void clear();

Q_SIGNALS:
    void foundDamage(const QString& message);

private:
    void loadFaces();
    void loadPicture();
    void showFailure(const Error& error);

    Session& m_session;
    std::string m_device;
    ImportRequest m_request;
    std::optional<ImportPlan> m_plan; ///< Of that request, while it is the current one.
    LatestJob m_job{m_session.engine()};

    QStackedWidget* m_pages;
    FaceSlots* m_faces;
    QLabel* m_picture = plainLabel("picture");
    QSpinBox* m_shown;
};

} // namespace tb::ui
