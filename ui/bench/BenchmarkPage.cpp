#include "ui/bench/BenchmarkPage.h"

#include "bench/Conclusion.h"
#include "bench/CopyCode.h"
#include "ui/bench/RunTables.h"
#include "ui/common/CodeDialog.h"
#include "ui/common/FileChooser.h"
#include "ui/common/Saving.h"
#include "ui/widgets/QtText.h"

#include <QMenu>

namespace tb::ui {

BenchmarkPage::BenchmarkPage(Session& session) : m_session(session)
{
    setObjectName("benchmark");
    m_views->addWidget(m_plot);
    m_views->addWidget(m_table);
    m_views->addWidget(m_runs);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(buildCommands());
    layout->addWidget(m_origin);
    layout->addWidget(m_conclusion);
    layout->addWidget(buildViewBar());
    layout->addWidget(m_views, 1);
    layout->addWidget(m_codeChoice);

    m_showing.setSingleShot(true);
    connect(&m_showing, &QTimer::timeout, this, &BenchmarkPage::showResults);
    connect(&session, &Session::devicesChanged, this, &BenchmarkPage::showState);
    connect(&session, &Session::currentChanged, this, &BenchmarkPage::showState);
    connect(&session, &Session::currentChanged, this, &BenchmarkPage::showConclusion);
    connect(m_table, &Grid::itemSelectionChanged, this, &BenchmarkPage::showCodeChoice);
    connect(m_table, &Grid::currentCellChanged, this, &BenchmarkPage::showCodeChoice);
    connect(m_table, &Grid::activated, this, [this] {
        if (selectedCopy(*m_table, shownRun()) != nullptr)
            m_code->click();
    });
    connectRunList();
    showResults();
}

void BenchmarkPage::connectRunList()
{
    connect(m_runs, &RunList::kept, this, [this](const std::string& file) {
        if (!m_running && !m_isRecalled)
            m_shown.file = file;
        showState();
    });
    connect(m_runs, &RunList::showAsked, this, &BenchmarkPage::recall);
    connect(m_runs, &RunList::overlayAsked, this, [this](const KeptRun& run) {
        m_overlay = run;
        showResults();
    });
}

void BenchmarkPage::recall(const KeptRun& run)
{
    m_shown = run;
    m_isRecalled = true;
    // One array gives no curves.
    m_view->setCurrentIndex(std::ranges::all_of(m_shown.run.results, &CopyResult::isFocus) ? MatrixView : SpeedView);
    showResults();
}

void BenchmarkPage::showFile(const Path& path)
{
    if (m_running)
        return m_session.tell(fail(ErrorKind::BadArgument, "The benchmark is running. Stop it first.").value());
    if (const Result<CopyRun> run = readCopyRun(path))
        recall({{}, *run});
    else
        m_session.tell(run.error());
}

QWidget* BenchmarkPage::buildCommands()
{
    m_quick->setToolTip(tr("Stop at 64 MiB and repeat less"));
    m_thisArray->setToolTip(tr("Time the current array's shape, format, size and mip levels, on its device"));
    m_code->setToolTip(tr("A CUDA program that makes the selected copy, or else the winning upload"));
    auto* exports = named(new QMenu(this), "benchmarkExportMenu");
    exports->addAction(tr("Results as &CSV…"), [this] { exportAs("csv", tr("CSV files (*.csv)")); });
    exports->addAction(tr("Run as &JSON…"), [this] { exportAs("json", tr("Benchmark runs (*.json)")); });
    exports->addAction(tr("View as &PNG…"), [this] { exportAs("png", tr("PNG (*.png)")); });
    m_export->setMenu(exports);

    connect(&m_session.engine(), &Engine::reported, this, [this](const std::any& report) {
        if (const auto* run = std::any_cast<CopyRun>(&report)) {
            m_shown.run = *run;
            if (!m_showing.isActive())
                m_showing.start(250);
        }
    });
    connect(m_start, &QPushButton::clicked, this,
            [this] { m_running ? m_session.engine().cancel(*m_running) : start(); });
    connect(m_setUp, &QPushButton::clicked, this, &BenchmarkPage::askForSetup);
    connect(m_overlayButton, &QPushButton::clicked, this, &BenchmarkPage::chooseOverlay);
    connect(m_code, &QPushButton::clicked, this, &BenchmarkPage::showProgram);
    QWidget* bar = row({m_start, m_setUp, m_quick, m_thisArray, m_code, m_overlayButton, m_export});
    qobject_cast<QBoxLayout*>(bar->layout())->insertStretch(4);
    return bar;
}

QWidget* BenchmarkPage::buildViewBar()
{
    for (const QString& title :
         {tr("Speed"), tr("Latency"), tr("Matrix"), tr("Streams"), tr("Table"), tr("Mip Chain"), tr("Runs")})
        m_view->addTab(title);
    m_view->setDrawBase(false);
    m_paths->addItems({tr("All paths"), tr("Uploads"), tr("Readbacks"), tr("Other copies")});
    m_clock->addItems({tr("Wall clock"), tr("Device events")});
    connect(m_view, &QTabBar::currentChanged, this, [this](int view) {
        if (view == RunsView)
            m_runs->reload();
        showResults();
    });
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
    m_shown = {};
    m_isRecalled = false;
    m_timed.reset();
    if (array != nullptr) {
        setup.plan.array = array->descriptor();
        setup.plan.arrayName = array->name().toStdString();
        m_timed = TimedArray::of(*array);
    }
    if (const int view = m_view->currentIndex(); view == RunsView || (array != nullptr && view < MatrixView))
        m_view->setCurrentIndex(array != nullptr ? MatrixView : SpeedView);

    m_running = m_session.engine().run({.device = device()->info.id}, setup, tr("Copy benchmark").toStdString(), this,
                                       std::bind_front(&BenchmarkPage::finish, this));
    showResults();
}

void BenchmarkPage::finish(const Result<Notes>& notes)
{
    m_running.reset();
    if (notes)
        m_session.tell(*notes);
    else if (notes.error().kind == ErrorKind::Cancelled)
        m_session.tell({Severity::Note, tr("The benchmark was stopped, so its results are partial.")});
    else
        m_session.tell({Severity::Error, toQt(notes.error().message())});
    if (!m_shown.run.results.empty())
        m_runs->keep(m_shown.run);
    showResults();
}

void BenchmarkPage::exportAs(const QString& suffix, const QString& filter)
{
    const std::string text = suffix == "csv" ? copyRunToCsv(m_shown.run) : copyRunToJson(m_shown.run);
    const std::string contents =
        suffix == "png" ? asPng((m_views->currentWidget() == m_table ? m_table->picture() : m_plot->grab()).toImage())
                        : text;
    saveAs(this, tr("Export"), "copies." + suffix, filter, contents,
           std::bind_front(&Session::tellOfSaving, &m_session));
}

void BenchmarkPage::chooseOverlay()
{
    if (!std::exchange(m_overlay, {}).run.results.empty())
        return showResults();
    chooseFileToOpen(this, tr("Overlay a Saved Run"), tr("Benchmark runs (*.json)"), [this](const Path& path) {
        const Result<CopyRun> run = readCopyRun(path);
        if (!run)
            m_session.tell(run.error());
        m_overlay = {{}, run.value_or(CopyRun())};
        showResults();
    });
}

const CopyRun& BenchmarkPage::shownRun() const
{
    return m_shown.run.results.empty() ? m_overlay.run : m_shown.run;
}

const CopyResult* BenchmarkPage::copyForCode() const
{
    const CopyRun& run = shownRun();
    if (const CopyResult* selected = m_views->currentWidget() == m_table ? selectedCopy(*m_table, run) : nullptr)
        return selected;
    const CopyResult* usual = usualCopyForCode(run);
    const CopyResult* chain =
        usual != nullptr && m_view->currentIndex() == ChainView ? run.chainAtFocus(usual->route) : nullptr;
    return chain != nullptr ? chain : usual;
}

void BenchmarkPage::showProgram()
{
    // Python takes a file named "copy" for a module of its own.
    if (const CopyResult* chosen = copyForCode())
        showCode(this, "copy_texels",
                 [run = shownRun(), copy = *chosen](CodeApi api) { return programFor(api, run, copy); });
}

void BenchmarkPage::showResults()
{
    m_showing.stop();
    const bool hasChains = !shownRun().chains.empty();
    if (!hasChains && m_view->currentIndex() == ChainView)
        m_view->setCurrentIndex(MatrixView);
    // Qt 6.4 loses track of the bar's size otherwise.
    if (m_view->isTabVisible(ChainView) != hasChains) {
        m_view->setTabVisible(ChainView, hasChains);
        m_view->updateGeometry();
    }
    const int view = m_view->currentIndex();
    m_plot->plot(m_shown.run, m_overlay.run,
                 {view == LatencyView ? ChartMetric::Latency : ChartMetric::Speed,
                  static_cast<ChartPaths>(m_paths->currentIndex()), m_clock->currentIndex() == 1});
    if (view == RunsView)
        m_views->setCurrentWidget(m_runs);
    else if (view >= MatrixView && !shownRun().results.empty())
        showTable();
    else
        m_views->setCurrentWidget(m_plot);
    m_paths->setVisible(view < MatrixView);
    m_clock->setVisible(view <= MatrixView);
    showConclusion();
    showCodeChoice();
    showState();
}

void BenchmarkPage::showTable()
{
    const int view = m_view->currentIndex();
    const CopyRun none;
    const CopyRun& overlay = m_shown.run.results.empty() ? none : m_overlay.run;
    m_views->setCurrentWidget(m_table);
    m_table->setSelectionBehavior(view == MatrixView ? Grid::SelectItems : Grid::SelectRows);
    if (view == MatrixView)
        showCopyMatrix(*m_table, shownRun(), overlay, m_clock->currentIndex() == 1);
    else if (view == StreamsView)
        showStreamGains(*m_table, shownRun());
    else if (view == TableView)
        showAllCopies(*m_table, shownRun(), overlay);
    else
        showMipChains(*m_table, shownRun(), overlay);
}

void BenchmarkPage::showConclusion()
{
    const CopyRun& run = shownRun();
    const OpenArray* array = m_session.current();
    const bool isThisArray =
        &run == &m_shown.run && !m_isRecalled && array != nullptr && m_timed == TimedArray::of(*array);
    setProblemText(m_conclusion, m_running ? QString() : toQt(join(conclude(run, isThisArray).sentences, " ")),
                   !run.isVerified());
    m_conclusion->setToolTip(asPlainTooltip(toQt(run.method)));
    m_conclusion->setVisible(!m_conclusion->text().isEmpty());

    QStringList origins;
    if (m_isRecalled || (&run == &m_overlay.run && !run.results.empty()))
        origins << tr("Shown: the run of %1.").arg(runTitle(run));
    if (&run != &m_overlay.run && !m_overlay.run.results.empty())
        origins << tr("Thin lines and figures in brackets: the run of %1.").arg(runTitle(m_overlay.run));
    m_origin->setText(origins.join(' '));
    m_origin->setVisible(!origins.isEmpty());
}

void BenchmarkPage::showCodeChoice()
{
    const CopyResult* copy = copyForCode();
    const int view = m_view->currentIndex();
    m_codeChoice->setVisible(copy != nullptr && view != RunsView);
    const QString whyNot = copy != nullptr ? toQt(whyNoProgram(*copy)) : tr("Run the benchmark first.");
    enableUnless(m_code, whyNot);
    if (!whyNot.isEmpty())
        return m_codeChoice->setText(tr("There is no code for this copy. %1").arg(whyNot));
    const QString levels = copy->levels > 1 ? tr(", all %1 levels").arg(copy->levels) : QString();
    const QString hint = view == MatrixView                       ? tr("Select a cell for another.")
                         : view == TableView || view == ChainView ? tr("Select a row for another.")
                                                                  : tr("Select another under Matrix or Table.");
    m_codeChoice->setText(tr("Copy as Code gives a CUDA program for: %1, %2%3. %4")
                              .arg(toQt(copy->route.name()), toQt(formatBytes(copy->bytes)), levels, hint));
}

void BenchmarkPage::showState()
{
    const QString noDevice = m_session.device() != nullptr ? QString() : tr("No device is ready.");
    m_start->setText(m_running ? tr("Stop") : tr("Run"));
    m_start->setIcon(themedIcon(m_running ? "close" : "run"));
    m_overlayButton->setText(m_overlay.run.results.empty() ? tr("Overlay File…") : tr("Remove Overlay"));
    enableUnless(m_start, noDevice);
    enableUnless(m_setUp, m_running ? tr("The benchmark is running.") : noDevice);
    enableUnless(m_thisArray, m_session.current() != nullptr ? QString() : tr("Open an array first."));
    enableUnless(m_export, m_shown.run.results.empty() ? tr("Run the benchmark first.") : QString());
    m_runs->mark(m_shown.file, m_overlay.file);
    m_runs->setBenchmarkRunning(m_running.has_value());
}

} // namespace tb::ui
