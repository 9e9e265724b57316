#include "ui/bench/BenchmarkPage.h"

#include "bench/Conclusion.h"
#include "ui/bench/RunTables.h"
#include "ui/common/CodeDialog.h"
#include "ui/common/FileChooser.h"
#include "ui/common/Saving.h"
#include "ui/widgets/QtText.h"

#include <QMenu>

namespace tb::ui {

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
    connect(&session, &Session::devicesChanged, this, &BenchmarkPage::showState);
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

    connect(&m_session.engine(), &Engine::reported, this, [this](const std::any& report) {
        if (const auto* run = std::any_cast<CopyRun>(&report)) {
            m_run = *run;
            if (!m_showing.isActive())
                m_showing.start(250);
        }
    });
    connect(m_start, &QPushButton::clicked, this,
            [this] { m_running ? m_session.engine().cancel(*m_running) : start(); });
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

const DeviceState* BenchmarkPage::device() const
{
    return m_thisArray->isChecked() && m_session.current() != nullptr ? &m_session.current()->device()
                                                                      : m_session.device();
}

void BenchmarkPage::askForSetup()
{
    const OpenArray* array = m_thisArray->isChecked() ? m_session.current() : nullptr;
    m_session.engine().peek(
        {.device = device()->info.id}, ListRoutes(), this,
        [this, &timed = *device(), isForOne = array != nullptr](const Result<std::vector<Route>>& routes) {
            const auto adopt = [this](const RunCopyBenchmark& setup) {
                m_setup = setup;
                start();
            };
            auto* dialog = new PlanDialog(this, m_setup, routes.value_or(std::vector<Route>()), timed.info,
                                          m_session.devices().available, timed.limits, adopt);
            if (isForOne)
                dialog->disableArrayChoice();
            dialog->open();
        });
}

void BenchmarkPage::start()
{
    const OpenArray* array = m_thisArray->isChecked() ? m_session.current() : nullptr;
    if (device() == nullptr || m_running)
        return;
    RunCopyBenchmark setup = m_setup;
    setup.plan.quick = m_quick->isChecked();
    if (array != nullptr)
        setup.plan.array = array->descriptor();
    m_run = {};
    m_focus = planArrays(setup.plan, device()->limits).value_or(PlannedArrays()).focus;
    if (array != nullptr && m_view->currentIndex() < MatrixView)
        m_view->setCurrentIndex(MatrixView);

    m_running = m_session.engine().run(
        {.device = device()->info.id}, setup, tr("Copy benchmark").toStdString(), this,
        [this](const Result<Notes>& notes) {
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
    const QString noDevice = m_session.device() != nullptr ? QString() : tr("No device is ready.");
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
