#include "ui/panels/BenchmarkPage.h"

#include "io/OutputFile.h"
#include "ui/widgets/FileChooser.h"
#include "ui/widgets/Plot.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

QColor pathColor(CopyPath path)
{
    switch (path) {
    case CopyPath::Pageable: return {0xe8823aU};
    case CopyPath::Pinned: return {0x35b077U};
    default: return {0x4a90f0U};
    }
}

} // namespace

BenchmarkPage::BenchmarkPage(Session& session)
    : m_session(session), m_run(named(new QPushButton, "benchmarkRun")),
      m_quick(named(new QCheckBox(tr("Quick")), "benchmarkQuick")),
      m_export(named(new QPushButton(tr("Export CSV…")), "benchmarkExport")),
      m_plot(named(new Plot, "benchmarkPlot", tr("Copy speed by size"))),
      m_table(named(new QTreeWidget, "benchmarkTable", tr("Copy speeds in GB/s")))
{
    m_quick->setToolTip(tr("Stop at 64 MiB and repeat less"));
    m_plot->setPlaceholder(
        tr("Run the benchmark to see what copies between host memory and arrays cost on this machine."));
    m_table->setRootIsDecorated(false);
    m_table->setAlternatingRowColors(true);
    m_table->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    addCopyAction(m_table);

    auto* top = new QHBoxLayout;
    top->addWidget(m_run);
    top->addWidget(m_quick);
    top->addWidget(m_caption, 1);
    top->addWidget(m_export);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addLayout(top);
    layout->addWidget(m_plot, 3);
    layout->addWidget(m_table, 2);

    connect(m_run, &QPushButton::clicked, this, [this] { m_running ? m_running->cancel() : start(); });
    connect(m_export, &QPushButton::clicked, this, [this] {
        chooseFileToSave(this, tr("Export CSV"), "copies.csv", tr("CSV files (*.csv)"), [this](const Path& path) {
            if (const auto written = writeTextFile(path, copyMeasurementsToCsv(m_results)); !written)
                m_session.tell({Severity::Error, toQt(written.error().message())});
        });
    });
    connect(&session.devices(), &Devices::changed, this, &BenchmarkPage::showState);
    showResults();
}

void BenchmarkPage::start()
{
    DeviceWorker* worker = m_session.devices().current();
    if (worker == nullptr || m_running)
        return;
    m_results.clear();
    m_caption->setText(worker->info().emulated
                           ? tr("Host copies on the CPU device, not a GPU's. Median GB/s.")
                           : tr("%1. Median GB/s by the wall clock.").arg(toQt(worker->info().name)));
    Jobs& jobs = m_session.jobs();
    const auto report = [&jobs, page = QPointer(this)](const CopyMeasurement& measurement) {
        jobs.deliver([page, measurement] {
            if (page)
                page->add(measurement);
        });
    };
    m_running = jobs.attempt(
        *worker, tr("Copy benchmark"), this,
        [report, quick = m_quick->isChecked()](Device& device, Progress& progress) {
            return runCopyBenchmark(device, quick, report, progress);
        },
        [this](const Result<Notes>& notes) {
            m_running.reset();
            if (notes)
                m_session.tell(*notes);
            else if (notes.error().kind != ErrorKind::Cancelled)
                m_session.tell({Severity::Error, toQt(notes.error().message())});
            showState();
        });
    showResults();
}

void BenchmarkPage::add(const CopyMeasurement& measurement)
{
    m_results.push_back(measurement);
    if (!measurement.verified)
        m_session.tell(
            {Severity::Error, tr("A %1 copy delivered wrong data.").arg(toQt(copyPathName(measurement.path)))});
    showResults();
}

void BenchmarkPage::showResults()
{
    QList<PlotSeries> series;
    QStringList columns{tr("Size")};
    std::map<size_t, QStringList> rows;
    for (const CopyMeasurement& m : m_results) {
        const bool up = m.direction == Direction::Upload;
        const QString name = (up ? tr("%1 up") : tr("%1 down")).arg(toQt(capitalized(copyPathName(m.path))));
        if (!columns.contains(name)) {
            columns << name;
            series.append({name, pathColor(m.path), up ? Qt::SolidLine : Qt::DashLine, {}});
        }
        const double rate = gigabytesPerSecond(m.bytes, m.seconds);
        series[columns.indexOf(name) - 1].points.append({static_cast<double>(m.bytes), rate});
        rows[m.bytes] << QString::number(rate, 'f', 2);
    }
    m_plot->setSeries(series);
    m_table->clear();
    m_table->setColumnCount(static_cast<int>(columns.size()));
    m_table->setHeaderLabels(columns);
    for (const auto& [bytes, cells] : rows) {
        auto* item = new QTreeWidgetItem(QStringList{toQt(formatBytes(bytes))} + cells);
        for (int column = 0; column < columns.size(); ++column)
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        m_table->insertTopLevelItem(0, item);
    }
    m_table->setVisible(!m_results.empty());
    showState();
}

void BenchmarkPage::showState()
{
    m_run->setText(m_running ? tr("Stop") : tr("Run"));
    m_run->setIcon(themedIcon(m_running ? "close" : "run"));
    enableUnless(m_run, m_session.devices().current() != nullptr ? QString() : tr("No device is ready."));
    enableUnless(m_export, m_results.empty() ? tr("Run the benchmark first.") : QString());
}

} // namespace tb::ui
