#include "ui/capture/LiveBar.h"

#include "engine/jobs/ProgramJobs.h"
#include "ui/common/FileChooser.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/QtText.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QSettings>

namespace tb::ui {
namespace {

constexpr const char* kBudgetKey = "live/budgetMiB";
constexpr const char* kPauseAtNanKey = "live/pauseAtNan";

/// Where the timeline stands at its first NaN, and steps just before that are missing.
QString gapBeforeNanText(const LiveRun& live)
{
    const Capture& capture = live.timeline().capture();
    if (!live.pausedAt() || live.pausedAt() != live.firstNan())
        return {};
    const size_t index = capture.indexOf(*live.pausedAt());
    const CapturedSnapshot* before = capture.snapshotBefore(index, *capture.events[index].resource);
    if (before == nullptr || before->shown->figures.step >= *capture.events[index].step() - 1)
        return {};
    return LiveBar::tr("The NaN came at some step after %1. ").arg(before->shown->figures.step);
}

QString programsText(const LiveRun& live)
{
    const std::vector<LiveProgram>& programs = live.programs();
    if (programs.empty())
        return {};
    const auto running = std::ranges::count_if(programs, &LiveProgram::isConnected);
    const auto named = running > 0 ? std::ranges::find_if(programs, &LiveProgram::isConnected) : programs.end() - 1;
    const QString state = live.breakpoints().empty() ? LiveBar::tr("%1 is running.") : LiveBar::tr("%1 is waiting.");
    const QString who = running > 1 ? LiveBar::tr("%1 processes are running.").arg(running)
                                    : (running > 0 ? state : LiveBar::tr("%1 has ended.")).arg(toQt(named->text()));
    size_t dropped = 0;
    for (const LiveProgram& program : programs)
        dropped += program.droppedFrames;
    return gapBeforeNanText(live) +
           (dropped > 0 ? LiveBar::tr("%1 dropped. ").arg(toQt(counted(dropped, "frame"))) : QString()) + who;
}

} // namespace

LiveBar::LiveBar(Session& session) : m_session(session), m_live(session.engine().live())
{
    auto* save = named(new QPushButton(tr("Save Run…")), "liveSave");
    m_budget->setRange(1, 1 << 20);
    m_budget->setSingleStep(256);
    m_budget->setSuffix(tr(" MiB"));
    m_budget->setKeyboardTracking(false);
    m_budget->setToolTip(tr("The memory for earlier versions. Beyond it, the oldest are dropped"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 4);
    layout->addWidget(m_status, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_pausesAtNan, m_held, m_budget, save})
        layout->addWidget(widget);
    layout->insertSpacing(2, 12);

    const QSettings settings;
    m_budget->setValue(settings.value(kBudgetKey, static_cast<int>(Timeline::kDefaultBudget / kMiB)).toInt());
    m_pausesAtNan->setChecked(settings.value(kPauseAtNanKey).toBool());
    m_live.setBudget(m_budget->value() * kMiB);
    m_live.setPausesAtNan(m_pausesAtNan->isChecked());
    connect(m_budget, &QSpinBox::valueChanged, this, [this](int mebibytes) {
        QSettings().setValue(kBudgetKey, mebibytes);
        m_live.setBudget(mebibytes * kMiB);
    });
    connect(m_pausesAtNan, &QCheckBox::toggled, this, [this](bool pauses) {
        QSettings().setValue(kPauseAtNanKey, pauses);
        m_live.setPausesAtNan(pauses);
    });
    connect(save, &QPushButton::clicked, this, &LiveBar::saveRun);
}

void LiveBar::refresh()
{
    m_status->setText(programsText(m_live));
    m_status->setToolTip(asPlainTooltip(m_status->text()));
    m_held->setText(tr("%1 of").arg(toQt(formatBytes(m_live.timeline().bytes()))));
}

void LiveBar::saveRun()
{
    Path folder = lastFolder() / "run1";
    std::error_code ignored;
    for (int number = 2; exists(folder, ignored); ++number)
        folder.replace_filename(fmt::format("run{}", number));
    chooseFileToSave(this, tr("Save Run as a New Folder"), fromPath(folder), {},
                     std::bind_front(&LiveBar::saveRunInto, this));
}

void LiveBar::saveRunInto(const Path& chosen)
{
    // Such a dialog enters a folder that exists, and there its index is what can be chosen.
    const Path folder = chosen.filename() == "capture.json" ? chosen.parent_path() : chosen;
    CaptureRequest request{.folder = folder};
    request.replace = !filesReplacedBy(request).empty();
    const auto save = [this, request] {
        const Capture& capture = m_live.timeline().capture();
        const QString saved =
            tr("Saved %1 in ").arg(toQt(counted(capture.events.size(), "version"))) + fromPath(request.folder) + '.';
        m_session.engine().run({}, SaveRun{capture, request}, tr("Saving the run").toStdString(), this,
                               [this, saved](const Result<void>& outcome) {
                                   outcome ? m_session.tell({Severity::Success, saved})
                                           : m_session.tell(outcome.error());
                               });
    };
    if (!request.replace)
        return save();
    confirm(this, tr("%1 holds a capture. Replace it?").arg(fromPath(folder)), tr("Replace"), save);
}

} // namespace tb::ui
