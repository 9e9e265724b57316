#pragma once

#include "bench/KeptRuns.h"
#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Grid.h"

#include <QPushButton>

namespace tb::ui {

/// The benchmark's earlier runs, which outlast the window in a folder beside its settings.
class RunList : public QWidget {
    Q_OBJECT

public:
    explicit RunList(Session& session);

    /// Reads the folder again, in the background.
    void reload();
    /// kept() follows.
    void keep(const CopyRun& run);
    /// The files of the runs that are shown and overlaid. Either may be empty.
    void mark(const std::string& shown, const std::string& overlaid);
    void setBenchmarkRunning(bool isRunning);

Q_SIGNALS:
    void kept(const std::string& file);
    void showAsked(const tb::KeptRun& run);
    /// An empty one to end the overlay.
    void overlayAsked(const tb::KeptRun& run);

private:
    const KeptRun* selected() const;
    void adopt(const Result<KeptRuns>& runs);
    void removeSelected();
    void showRuns();
    void showState();

    Session& m_session;
    Path m_folder;
    KeptRuns m_kept;
    std::string m_shown;
    std::string m_overlaid;
    bool m_isRunning = false;

    Grid* m_table = new Grid("benchmarkRuns", tr("Earlier runs"));
    QPushButton* m_show = named(new QPushButton(tr("Show")), "benchmarkShowRun");
    QPushButton* m_overlay = named(new QPushButton, "benchmarkOverlayRun");
    QPushButton* m_remove = named(new QPushButton(tr("Remove")), "benchmarkRemoveRun");
    QLabel* m_remark = plainLabel("benchmarkRunsRemark");
};

/// "2026-01-31 13:00:05, NVIDIA H100", in local time.
QString runTitle(const CopyRun& run);

} // namespace tb::ui
