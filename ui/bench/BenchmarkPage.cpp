#include "ui/bench/BenchmarkPage.h"

#include "bench/Conclusion.h"
#include "bench/CopyBenchmark.h"
#include "ui/bench/RunTables.h"
#include "ui/common/CodeDialog.h"
#include "ui/common/FileChooser.h"
#include "ui/common/Saving.h"
#include "ui/widgets/QtText.h"

#include <QMenu>

namespace tb::ui {
namespace {

Result<std::vector<Route>> routesOf(Device& device)
{
    std::vector<Route> routes;
    for (auto source = 0; source <= static_cast<int>(CopyEnd::Memset); ++source) {
        for (auto destination = 0; destination < static_cast<int>(CopyEnd::Memset); ++destination) {
            if (const Route route{static_cast<CopyEnd>(source), static_cast<CopyEnd>(destination)};
                whyNoRoute(device, route, {}).empty())
                routes.push_back(route);
        }
    }
    std::ranges::stable_partition(
        routes, [](Route route) { return route.source == CopyEnd::Array || route.destination == CopyEnd::Array; });
    return routes;
}

} // namespace

BenchmarkPage::BenchmarkPage(Session& session) : m_session(session)
{
    m_views->addWidget(m_plot);
    m_views->addWidget(m_table);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(buildCommands());
    layout->addWidget(m_conclusion);
    layout->addWidget(buildViewBar());
    layout->addWidget(m_views, 1);

    m_showing.setSingleShot(true);
    connect(&m_showing, &QTimer::timeout, this, &BenchmarkPage::showResults);
    connect(&session.devices(), &Devices::changed, this, &BenchmarkPage::showState);
    connect(&session, &Session::currentChanged, this, &BenchmarkPage::showState);
    showResults();
}

QWidget* BenchmarkPage::buildCommands()
{
    m_quick->setToolTip(tr("Stop at 64 MiB and repeat less"));
    m_thisArray->setToolTip(tr("Time the current array's shape, format and size, on its device"));
    m_code->setToolTip(tr("A program that uploads this array from the winning kind of memory"));
    auto* exports = named(new QMenu(this), "benchmarkExportMenu");
    exports->addAction(tr("Results as &CSV…"), [this] { exportAs("csv", tr("CSV files (*.csv)")); });
    exports->addAction(tr("Run as &JSON…"), [this] { exportAs("json", tr("Benchmark runs (*.json)")); });
    exports->addAction(tr("View as &PNG…"), [this] { exportAs("png", tr("PNG (*.png)")); });
    m_export->setMenu(exports);

    connect(m_start, &QPushButton::clicked, this, [this] { m_running ? m_running->cancel() : start(); });
    connect(m_setUp, &QPushButton::clicked, this, &BenchmarkPage::askForSetup);
    connect(m_overlayButton, &QPushButton::clicked, this, &BenchmarkPage::chooseOverlay);
    connect(m_code, &QPushButton::clicked, this, [this] {
        showCode(this, "upload",
                 [focus = m_focus, winner = conclude(m_run).winner.value_or(MemoryKind::Pageable)](CodeApi api) {
                     return generateUploadProgram(api, focus, winner);
                 });
    });
    QWidget* bar = row({m_start, m_setUp, m_quick, m_thisArray, m_code, m_overlayButton, m_export});
    qobject_cast<QBoxLayout*>(bar->layout())->insertStretch(4);
    return bar;
}

QWidget* BenchmarkPage::buildViewBar()
{
    for (const QString& title : {tr("Speed"), tr("Latency"), tr("Matrix"), tr("Streams"), tr("Table")})
        m_view->addTab(title);
    m_view->setDrawBase(false);
    m_paths->addItems({tr("All paths"), tr("Uploads"), tr("Readbacks"), tr("Other copies")});
    m_clock->addItems({tr("Wall clock"), tr("Device events")});
    connect(m_view, &QTabBar::currentChanged, this, &BenchmarkPage::showResults);
    for (QComboBox* box : {m_paths, m_clock})
        connect(box, &QComboBox::currentIndexChanged, this, &BenchmarkPage::showResults);
    QWidget* bar = row({m_view, m_paths, m_clock});
    qobject_cast<QBoxLayout*>(bar->layout())->insertStretch(1);
    return bar;
}

void BenchmarkPage::askForSetup()
{
    const OpenArray* array = m_thisArray->isChecked() ? m_session.current() : nullptr;
    DeviceWorker& worker = array != nullptr ? array->worker() : *m_session.devices().current();
    m_session.jobs().request(worker, this, this, routesOf,
                             [this, &worker, isForOne = array != nullptr](const Result<std::vector<Route>>& routes) {
                                 const auto adopt = [this](const BenchmarkSetup& setup) {
                                     m_setup = setup;
                                     start();
                                 };
                                 auto* dialog =
                                     new PlanDialog(this, m_setup, routes.value_or(std::vector<Route>()), worker.info(),
                                                    m_session.devices().available(), worker.limits(), adopt);
                                 if (isForOne)
                                     dialog->disableArrayChoice();
                                 dialog->open();
                             });
}

void BenchmarkPage::start()
{
    const OpenArray* array = m_thisArray->isChecked() ? m_session.current() : nullptr;
    DeviceWorker* worker = array != nullptr ? &array->worker() : m_session.devices().current();
    if (worker == nullptr || m_running)
        return;
    BenchmarkSetup setup = m_setup;
    setup.plan.quick = m_quick->isChecked();
    if (array != nullptr)
        setup.plan.array = array->descriptor();
    m_run = {};
    m_focus = planArrays(setup.plan, worker->limits()).value_or(PlannedArrays()).focus;
    if (array != nullptr && m_view->currentIndex() < MatrixView)
        m_view->setCurrentIndex(MatrixView);

    const auto report = [&jobs = m_session.jobs(), page = QPointer(this)](const CopyRun& run) {
        jobs.deliver([page, run] {
            if (!page)
                return;
            page->m_run = run;
            if (!page->m_showing.isActive())
                page->m_showing.start(250);
        });
    };
    const auto measure = [setup, report, backends = m_session.devices().backends()](
                             Device& device, Progress& progress) -> Result<Notes> {
        std::unique_ptr<Device> peer;
        if (Notes ignored; !setup.peer.empty() && setup.peer != device.info().id)
            peer = TB_TRY(openDevice(backends, setup.peer, ignored));
        return runCopyBenchmark(device, peer.get(), setup.plan, report, progress);
    };
    m_running =
        m_session.jobs().attempt(*worker, tr("Copy benchmark"), this, measure, [this](const Result<Notes>& notes) {
            m_running.reset();
            if (notes)
                m_session.tell(*notes);
            else if (notes.error().kind == ErrorKind::Cancelled)
                m_session.tell({Severity::Note, tr("The benchmark was stopped, so its results are partial.")});
            else
                m_session.tell({Severity::Error, toQt(notes.error().message())});
            showResults();
        });
    showResults();
}

void BenchmarkPage::exportAs(const QString& suffix, const QString& filter)
{
    const std::string text = suffix == "csv" ? copyRunToCsv(m_run) : copyRunToJson(m_run);
    const std::string contents =
        suffix == "png" ? asPng((m_views->currentWidget() == m_table ? m_table->picture() : m_plot->grab()).toImage())
                        : text;
    saveAs(this, tr("Export"), "copies." + suffix, filter, contents, [this](const Result<Path>& saved) {
        m_session.tell(saved ? Message{Severity::Success, tr("Saved %1.").arg(fromPath(*saved))}
                             : Message{Severity::Error, toQt(saved.error().message())});
    });
}

void BenchmarkPage::chooseOverlay()
{
    if (!std::exchange(m_overlay, {}).results.empty())
        return showResults();
    chooseFileToOpen(this, tr("Overlay a Saved Run"), tr("Benchmark runs (*.json)"), [this](const Path& path) {
        const Result<CopyRun> run = readCopyRun(path);
        m_session.tell(
            run ? Message{Severity::Note,
                          tr("The thin lines, and the figures in brackets, are from %1.").arg(toQt(run->deviceName))}
                : Message{Severity::Error, toQt(run.error().message())});
        m_overlay = run.value_or(CopyRun());
        showResults();
    });
}

void BenchmarkPage::showResults()
{
    const int view = m_view->currentIndex();
    const bool byEvents = m_clock->currentIndex() == 1;
    const CopyRun& run = m_run.results.empty() ? m_overlay : m_run;
    const CopyRun overlay = m_run.results.empty() ? CopyRun() : m_overlay;
    m_plot->plot(m_run, m_overlay,
                 {view == LatencyView ? ChartMetric::Latency : ChartMetric::Speed,
                  static_cast<ChartPaths>(m_paths->currentIndex()), byEvents});
    m_views->setCurrentIndex(view >= MatrixView && !run.results.empty() ? 1 : 0);
    if (view == MatrixView)
        showCopyMatrix(*m_table, run, overlay, byEvents);
    else if (view == StreamsView)
        showStreamGains(*m_table, run);
    else if (view == TableView)
        showAllCopies(*m_table, run, overlay);
    m_paths->setVisible(view < MatrixView);
    m_clock->setVisible(view <= MatrixView);
    setProblemText(m_conclusion, m_running ? QString() : toQt(join(conclude(run).sentences, " ")), !run.isVerified());
    m_conclusion->setToolTip(asPlainTooltip(toQt(run.method)));
    m_conclusion->setVisible(!m_conclusion->text().isEmpty());
    showState();
}

void BenchmarkPage::showState()
{
    const QString noDevice = m_session.devices().current() != nullptr ? QString() : tr("No device is ready.");
    m_start->setText(m_running ? tr("Stop") : tr("Run"));
    m_start->setIcon(themedIcon(m_running ? "close" : "run"));
    m_overlayButton->setText(m_overlay.results.empty() ? tr("Overlay…") : tr("Remove Overlay"));
    enableUnless(m_start, noDevice);
    enableUnless(m_setUp, m_running ? tr("The benchmark is running.") : noDevice);
    enableUnless(m_thisArray, m_session.current() != nullptr ? QString() : tr("Open an array first."));
    enableUnless(m_export, m_run.results.empty() ? tr("Run the benchmark first.") : QString());
    enableUnless(m_code, conclude(m_run).winner ? QString() : tr("Time an upload from host memory first."));
}

} // namespace tb::ui
