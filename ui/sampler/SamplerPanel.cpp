#include "ui/sampler/SamplerPanel.h"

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
    OpenArray* array = m_session.current();
    m_fields->setVisible(array != nullptr);
    m_empty->setVisible(array == nullptr);
    if (array == nullptr)
        return;
    // That change brings us back here.
    if (array->view().throughSampler != m_active)
        return array->changeView([this](ViewSettings& view) { view.throughSampler = m_active; });
    if (!m_active)
        return;

    const Sampling& sampling = array->view().sampling;
    const std::vector<Problem> problems = samplingProblems(array->descriptor(), sampling);
    std::vector<Problem> findings = problems;
    if (problems.empty()) {
        findings = samplingWarnings(array->descriptor(), sampling);
        std::ranges::move(pointWarnings(array->descriptor(), sampling, {&array->view().point, 1}),
                          std::back_inserter(findings));
    }
    QStringList lines;
    for (const Problem& finding : findings)
        lines << toQt(finding.message + " " + finding.fix);
    if (isVolumeRendering(array->view().mode))
        lines << tr("This view is not drawn through the sampler. One Image and Three Slices are.");
    showInColor(m_findings, lines.join('\n'), problems.empty() ? Severity::Warning : Severity::Error);
    enableUnless(m_settings, sampling.method.call == FetchCall::Surface ? tr("A surface has no sampler.") : QString());
    m_report->setVisible(problems.empty());
    if (problems.empty())
        requestFetch(*array);
    else
        array->setFetch(std::nullopt);
}

void SamplerPanel::requestFetch(OpenArray& array)
{
    m_session.jobs().request(
        array.worker(), this, &array,
        [texture = array.texture(), view = array.view()](Device& device) {
            return explainFetch(*texture.array, view.sampling, view.point, device);
        },
        [this, &array, sampling = array.view().sampling](const Result<FetchExplanation>& fetch) {
            if (&array != m_session.current() || sampling != array.view().sampling)
                return;
            array.setFetch(fetch ? std::optional(*fetch) : std::nullopt);
            m_report->setVisible(fetch.has_value());
            if (fetch)
                m_report->showFetch(*fetch, array.worker().info().computesOnHost());
            else
                showInColor(m_findings, toQt(fetch.error().message()), Severity::Error);
        });
}

} // namespace tb::ui
