#include "ui/bench/RunList.h"

#include "engine/jobs/KeptRunJobs.h"
#include "ui/widgets/QtText.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QHeaderView>
#include <QSettings>

namespace tb::ui {
namespace {

QString runDate(const CopyRun& run)
{
    return QDateTime::fromString(toQt(run.started), Qt::ISODate).toLocalTime().toString("yyyy-MM-dd HH:mm:ss");
}

QString runDevice(const CopyRun& run)
{
    return run.emulated ? RunList::tr("CPU (emulation)") : toQt(run.deviceName);
}

/// The usual settings go without saying.
QString runSettings(const CopyRun& run)
{
    const CopyManner& manner = run.manner;
    QStringList words;
    for (const auto& [holds, word] :
         {std::pair(!run.isComplete, RunList::tr("stopped")),
          {run.quick, RunList::tr("quick")},
          {true, manner.asynchronous ? RunList::tr("asynchronous") : RunList::tr("blocking")},
          {manner.byRegion, RunList::tr("region")},
          {manner.infersDirection, RunList::tr("inferred direction")},
          {manner.scheduling != Scheduling::Automatic,
           RunList::tr("%1 scheduling").arg(kSchedulingNames[static_cast<size_t>(manner.scheduling)])},
          {!run.chains.empty(), RunList::tr("mip chain")}}) {
        if (holds)
            words << word;
    }
    return words.join(", ");
}

} // namespace

QString runTitle(const CopyRun& run)
{
    const QString date = runDate(run);
    return date.isEmpty() ? runDevice(run) : date + ", " + runDevice(run);
}

RunList::RunList(Session& session)
    : m_session(session), m_folder(toPath(QSettings().fileName()).parent_path() / "benchmark-runs")
{
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_show->setToolTip(tr("Show this run in the other views"));
    m_overlay->setToolTip(tr("Put this run beside the one that is shown: in thin lines, and in brackets"));
    QWidget* bar = row({m_show, m_overlay, m_remove, m_remark});
    qobject_cast<QBoxLayout*>(bar->layout())->setStretch(3, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_table, 1);
    layout->addWidget(bar);

    connect(m_table, &Grid::itemSelectionChanged, this, &RunList::showState);
    connect(m_table, &Grid::activated, m_show, &QPushButton::click);
    connect(m_show, &QPushButton::clicked, this, [this] { Q_EMIT showAsked(*selected()); });
    connect(m_overlay, &QPushButton::clicked, this,
            [this] { Q_EMIT overlayAsked(selected()->file == m_overlaid ? KeptRun() : *selected()); });
    connect(m_remove, &QPushButton::clicked, this, &RunList::removeSelected);
    showRuns();
}

void RunList::reload()
{
    m_session.engine().run({}, ListKeptRuns{m_folder}, {}, this, std::bind_front(&RunList::adopt, this));
}

void RunList::keep(const CopyRun& run)
{
    m_session.engine().run({}, KeepRun{m_folder, run}, {}, this,
                           [this](const Result<std::pair<std::string, KeptRuns>>& reply) {
                               if (!reply)
                                   return m_session.tell(reply.error());
                               adopt(reply->second);
                               Q_EMIT kept(reply->first);
                           });
}

void RunList::removeSelected()
{
    const std::string file = selected()->file;
    if (file == m_overlaid)
        Q_EMIT overlayAsked({});
    m_session.engine().run({}, RemoveKeptRun{m_folder, file}, {}, this, std::bind_front(&RunList::adopt, this));
}

void RunList::mark(const std::string& shown, const std::string& overlaid)
{
    if (shown == m_shown && overlaid == m_overlaid)
        return;
    m_shown = shown;
    m_overlaid = overlaid;
    showRuns();
}

void RunList::setBenchmarkRunning(bool isRunning)
{
    m_isRunning = isRunning;
    showState();
}

const KeptRun* RunList::selected() const
{
    const QModelIndexList cells = m_table->selectionModel()->selectedIndexes();
    return !cells.isEmpty() && cells.front().row() < std::ssize(m_kept.runs) ? &m_kept.runs[cells.front().row()]
                                                                             : nullptr;
}

void RunList::adopt(const Result<KeptRuns>& runs)
{
    if (!runs)
        return m_session.tell(runs.error());
    m_kept = *runs;
    showRuns();
}

void RunList::showRuns()
{
    constexpr int kArrayColumn = 3;
    const int current = std::max(m_table->currentRow(), 0);
    m_table->start({tr("In use"), tr("Date"), tr("Device"), tr("Array"), tr("Settings")});
    for (const auto& [file, run] : m_kept.runs) {
        QStringList uses;
        if (file == m_shown)
            uses << tr("shown");
        if (file == m_overlaid)
            uses << tr("overlay");
        const QString array = toQt(run.arrayName.empty() ? run.focus : run.arrayName + ": " + run.focus);
        m_table->addRow({uses.join(", "), runDate(run), runDevice(run), array, runSettings(run)});
        m_table->item(m_table->rowCount() - 1, kArrayColumn)->setToolTip(asPlainTooltip(array));
    }
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setSectionResizeMode(kArrayColumn, QHeaderView::Stretch);
    m_table->selectRow(std::min(current, m_table->rowCount() - 1));
    const QString usual = m_kept.runs.empty() ? tr("Each run will be listed here, also after a restart.")
                                              : tr("The latest %1 runs are kept.").arg(kMostKeptRuns);
    setProblemText(m_remark, m_kept.notes.empty() ? usual : toQt(m_kept.notes.front().text), !m_kept.notes.empty());
    showState();
}

void RunList::showState()
{
    const KeptRun* chosen = selected();
    const QString whyNot = chosen != nullptr ? QString() : tr("Select a run first.");
    m_overlay->setText(chosen != nullptr && chosen->file == m_overlaid ? tr("End Overlay") : tr("Use as Overlay"));
    enableUnless(m_show, m_isRunning ? tr("The benchmark is running.") : whyNot);
    enableUnless(m_overlay, whyNot);
    enableUnless(m_remove, whyNot);
}

} // namespace tb::ui
