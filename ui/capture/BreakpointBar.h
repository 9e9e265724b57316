#pragma once

#include "ui/capture/CaptureStepper.h"
#include "ui/widgets/Controls.h"

#include <QPushButton>

namespace tb::ui {

/// Says that a program waits at tb.edit, and lets it go on. It is hidden otherwise.
class BreakpointBar : public TintedBar {
    Q_OBJECT

public:
    /// `stepper` is that of the live run.
    BreakpointBar(Session& session, CaptureStepper& stepper);

    void continueProgram(bool takesEdits);

Q_SIGNALS:
    void changed();

private:
    ShownPtr breakpoint() const;
    void refresh();

    Session& m_session;
    CaptureStepper& m_stepper;
    QLabel* m_text = plainLabel("breakpointText");
    QPushButton* m_continue = named(new QPushButton(tr("Continue")), "breakpointContinue");
    QPushButton* m_skip = named(new QPushButton(tr("Continue Without Edits")), "breakpointSkip");
    ShownPtr m_told;
    ShownPtr m_answered;
};

} // namespace tb::ui
