#include "ui/sampler/SamplerPanel.h"

#include "engine/jobs/ViewJobs.h"
#include "sampler/SamplerRules.h"
#include "ui/sampler/FetchReport.h"
#include "ui/sampler/SamplerForm.h"
#include "ui/widgets/QtText.h"

#include <QVBoxLayout>

namespace tb::ui {

SamplerPanel::SamplerPanel(Session& session, QAction* zoomToFetch, QAction* copyAsCode, QAction* runKernel)
    : m_session(session), m_settings(new SamplerSettingsForm(session)), m_report(new FetchReport)
{
    const auto button = [](QAction* action) {
        auto* made = new QToolButton;
        made->setDefaultAction(action);
        made->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        made->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        return made;
    };
    auto* rule = new QFrame;
    rule->setFrameStyle(QFrame::HLine | static_cast<int>(QFrame::Sunken));
    auto* fields = new QVBoxLayout(m_fields);
    fields->setContentsMargins({});
    fields->setSpacing(4);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_settings, rule, named(new FetchForm(session, zoomToFetch), "fetchForm"),
                                         m_findings, m_report, row({button(copyAsCode), button(runKernel)})})
        fields->addWidget(widget);

    m_empty->setText(tr("Open an array to see what a texture fetch returns from it, and why."));
    m_empty->setForegroundRole(QPalette::PlaceholderText);
    auto* contents = new QWidget;
    auto* layout = new QVBoxLayout(contents);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(m_empty);
    layout->addWidget(m_fields);
    layout->addStretch();
    setWidget(contents);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setFrameShape(QFrame::NoFrame);
    connect(&session, &Session::shownChanged, this, &SamplerPanel::refresh);
    connect(&session, &Session::currentChanged, this, &SamplerPanel::refresh);
    refresh();
}

void SamplerPanel::setActive(bool active)
{
    m_active = active;
    refresh();
}

void SamplerPanel::refresh()
{
    Pane* pane = m_session.pane();
    m_fields->setVisible(pane != nullptr);
    m_empty->setVisible(pane == nullptr);
    if (pane == nullptr)
        return;
    // That change brings us back here.
    if (pane->view().throughSampler != m_active)
        return pane->changeView([this](ViewSettings& view) { view.throughSampler = m_active; });
    if (!m_active)
        return;

    const Sampling& sampling = pane->view().sampling;
    const std::vector<Problem> problems = samplingProblems(pane->descriptor(), sampling);
    std::vector<Problem> findings = problems;
    if (problems.empty()) {
        findings = samplingWarnings(pane->descriptor(), sampling);
        std::ranges::move(pointWarnings(pane->descriptor(), sampling, {&pane->view().point, 1}),
                          std::back_inserter(findings));
    }
    QStringList lines;
    for (const Problem& finding : findings)
        lines << toQt(finding.message + " " + finding.fix);
    if (isVolumeRendering(pane->view().mode))
        lines << tr("This view is not drawn through the sampler. One Image and Three Slices are.");
    showInColor(m_findings, lines.join('\n'), problems.empty() ? Severity::Warning : Severity::Error);
    enableUnless(m_settings, sampling.method.call == FetchCall::Surface ? tr("A surface has no sampler.") : QString());
    m_report->setVisible(problems.empty());
    if (problems.empty())
        requestFetch(*pane);
    else
        pane->setFetch(std::nullopt);
}

void SamplerPanel::requestFetch(Pane& pane)
{
    const ExplainFetch request{pane.view().sampling, pane.view().point};
    m_session.engine().peek(pane.array().target(), request, this,
                            [this, &pane, guard = QPointer(&pane), request](const Result<FetchExplanation>& fetch) {
                                if (!guard || &pane != m_session.pane() || request.sampling != pane.view().sampling)
                                    return;
                                pane.setFetch(fetch ? std::optional(*fetch) : std::nullopt);
                                m_report->setVisible(fetch.has_value());
                                if (fetch)
                                    m_report->showFetch(*fetch, pane.array().device().info.computesOnHost());
                                else
                                    showInColor(m_findings, toQt(fetch.error().message()), Severity::Error);
                            });
}

} // namespace tb::ui
