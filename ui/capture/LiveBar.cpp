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

QString programsText(const std::vector<LiveProgram>& programs)
{
    if (programs.empty())
        return {};
    const auto running = std::ranges::count_if(programs, &LiveProgram::isConnected);
    size_t dropped = 0;
    for (const LiveProgram& program : programs)
        dropped += program.droppedFrames;
    const auto named = running > 0 ? std::ranges::find_if(programs, &LiveProgram::isConnected) : programs.end() - 1;
    const QString who =
        running > 1
            ? LiveBar::tr("%1 processes are running.").arg(running)
            : (running > 0 ? LiveBar::tr("%1 is running.") : LiveBar::tr("%1 has ended.")).arg(toQt(named->text()));
    return dropped > 0 ? LiveBar::tr("%1 dropped. ").arg(toQt(counted(dropped, "frame"))) + who : who;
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
    m_status->setText(programsText(m_live.programs()));
    m_status->setToolTip(asPlainTooltip(m_status->text()));
    m_held->setText(tr("%1 of").arg(toQt(formatBytes(m_live.timeline().bytes()))));
}

void LiveBar::saveRun()
{
    chooseFileToSave(this, tr("Save Run as a Folder"), fromPath(lastFolder() / "run"), {},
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
