#include "ui/capture/BreakpointBar.h"

#include "ui/widgets/QtText.h"

#include <QApplication>
#include <QHBoxLayout>

namespace tb::ui {

BreakpointBar::BreakpointBar(Session& session, CaptureStepper& stepper) : m_session(session), m_stepper(stepper)
{
    setObjectName("breakpointBar");
    setSeverity(Severity::Warning);
    m_text->setMinimumWidth(100);
    m_continue->setToolTip(tr("Write the edits into the program's array, and let it go on (F9)"));
    m_skip->setToolTip(tr("Leave the program's array as it was. Your edited array stays open"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 4, 4);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_skip);
    layout->addWidget(m_continue);
    connect(m_continue, &QPushButton::clicked, this, [this] { continueProgram(true); });
    connect(m_skip, &QPushButton::clicked, this, [this] { continueProgram(false); });
    connect(&session.engine().live(), &LiveRun::changed, this, &BreakpointBar::refresh);
    connect(&session.engine(), &Engine::arrayChanged, this, &BreakpointBar::refresh);
    connect(&stepper, &CaptureStepper::arrived, this, &BreakpointBar::refresh);
    hide();
}

ShownPtr BreakpointBar::breakpoint() const
{
    const std::vector<ShownPtr>& waiting = m_session.engine().live().breakpoints();
    return waiting.empty() ? nullptr : waiting.front();
}

void BreakpointBar::continueProgram(bool takesEdits)
{
    if (!breakpoint() || breakpoint() == m_answered)
        return;
    const OpenArray* array = m_stepper.arrayAt(breakpoint());
    if (array != nullptr && array->isBeingEdited())
        return m_session.tell({Severity::Note, tr("An edit is still under way. Continue when it has ended.")});
    m_answered = breakpoint();
    m_session.tell(Message());
    const bool hasEdits = array != nullptr && takesEdits && (array->isModified() || array->history().position > 0);
    m_session.engine().live().answer(m_answered->breakpoint, hasEdits ? array->id() : ArrayId::None,
                                     {this, [this](const Result<void>& outcome) {
                                          if (!outcome) {
                                              m_answered = nullptr;
                                              m_session.tell(outcome.error());
                                          }
                                          refresh();
                                      }});
}

void BreakpointBar::refresh()
{
    const ShownPtr waiting = breakpoint();
    if (!waiting && !m_told)
        return;
    if (std::exchange(m_told, waiting) != waiting && waiting)
        QApplication::alert(window());
    setVisible(waiting != nullptr);
    if (waiting) {
        const OpenArray* array = m_stepper.arrayAt(waiting);
        const size_t others = m_session.engine().live().breakpoints().size() - 1;
        m_text->setText(
            tr("The program is waiting. Continue writes your edits into its array “%1”.").arg(toQt(waiting->title)) +
            (others > 0 ? tr(" %1 more waiting.").arg(others) : QString()));
        m_skip->setVisible(array != nullptr && (array->isModified() || array->history().position > 0));
    }
    Q_EMIT changed();
}

} // namespace tb::ui
