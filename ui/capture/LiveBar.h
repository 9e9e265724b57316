#pragma once

#include "engine/LiveRun.h"
#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>

namespace tb::ui {

/// Under the timeline of running programs: who they are, what it holds, and its settings.
class LiveBar : public QWidget {
    Q_OBJECT

public:
    explicit LiveBar(Session& session);

    void refresh();
    /// Asks for a folder first.
    void saveRun();

private:
    void saveRunInto(const Path& chosen);

    Session& m_session;
    LiveRun& m_live;
    ElidedLabel* m_status = new ElidedLabel("liveStatus");
    QCheckBox* m_pausesAtNan = named(new QCheckBox(tr("Pause at the first NaN")), "livePauseAtNan");
    QLabel* m_held = named(new QLabel, "liveHeld");
    QSpinBox* m_budget = named(new QSpinBox, "liveBudget", tr("Memory for the timeline"));
};

} // namespace tb::ui
