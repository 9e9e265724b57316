#include "ui/capture/CapturePanel.h"

#include "engine/jobs/ProgramJobs.h"
#include "model/DescriptorText.h"
#include "ui/common/FileChooser.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>
#include <QSplitter>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

bool isFailure(const CaptureEvent& event)
{
    return event.kind == CaptureEvent::Failure;
}

QString eventDetails(const Capture& capture, const CaptureEvent& event)
{
    QStringList lines{toQt(event.title), toQt(event.details)};
    if (event.seconds)
        lines << CapturePanel::tr("%1 in %2, %3 GB/s")
                     .arg(toQt(formatBytes(event.bytes)), toQt(formatSeconds(*event.seconds)))
                     .arg(gigabytesPerSecond(event.bytes, *event.seconds), 0, 'f', 2);
    for (const Problem& problem : event.problems)
        lines << toQt(problem.message + " " + problem.fix);
    lines << toQt(capture.changesText(event));
    if (event.kind == CaptureEvent::Launch && event.snapshots.empty())
        lines << CapturePanel::tr("It changed no array.");
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace

CapturePanel::CapturePanel(Session& session)
    : m_session(session), m_live(session.engine().live()), m_folderStepper(session, nullptr),
      m_liveStepper(session, &m_live), m_liveBar(new LiveBar(session))
{
    layOutControls();
    connectControls();
    connectLiveRun();
    for (CaptureStepper* stepper : {&m_folderStepper, &m_liveStepper}) {
        connect(stepper, &CaptureStepper::moved, this,
                [this, stepper] { stepper == m_stepper ? showPlace() : turnTo(*stepper); });
        connect(stepper, &CaptureStepper::reachedNan, this, &CapturePanel::reachedNan);
    }
    turnTo(m_folderStepper);
}

void CapturePanel::layOutControls()
{
    m_events->setModel(&m_model);
    m_events->setRootIsDecorated(false);
    m_events->setUniformRowHeights(true);
    addCopyAction(m_events);
    m_source->addItems({QString(), tr("Running programs")});
    for (QComboBox* box : {m_source, m_resource}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(8);
        box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }
    m_pause->setCheckable(true);
    m_pause->setToolTip(tr("Stay at this step while the program goes on (F6)"));
    m_changes->setCheckable(true);
    m_details->setAlignment(Qt::AlignTop);
    m_details->setMargin(4);
    m_side->setWidget(m_details);
    m_side->setWidgetResizable(true);
    layOutBarOverSplit(this, row({m_source, m_resource, m_pause, m_slider, m_changes, m_nan, m_failure}), m_events,
                       row({m_side, m_plot}));
    layout()->addWidget(m_liveBar);
}

void CapturePanel::connectControls()
{
    connect(m_events->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (const std::optional<size_t> event = m_model.eventAt(index.row()); event && !m_isShowing)
                    m_stepper->goTo(*event);
            });
    connect(m_source, &QComboBox::activated, this, [this](int index) {
        CaptureStepper& chosen = index == 0 ? m_folderStepper : m_liveStepper;
        chosen.turnTo(chosen.resource());
    });
    connect(m_resource, &QComboBox::activated, this, [this](int index) { m_stepper->turnTo(index); });
    connect(m_pause, &QPushButton::clicked, this, &CapturePanel::togglePause);
    connect(m_slider, &QSlider::valueChanged, this, [this](int version) {
        if (!m_isShowing)
            m_stepper->goTo(m_stepper->capture().indexOf(m_versions[version]), m_stepper->resource());
    });
    connect(m_plot, &FiguresPlot::stepPicked, this, &CapturePanel::goToStep);
    connect(m_changes, &QPushButton::clicked, this, [this](bool shows) { m_stepper->setShowsChanges(shows); });
    connect(m_nan, &QPushButton::clicked, this, [this] { m_stepper->goToFirstNan(); });
    connect(m_failure, &QPushButton::clicked, this, &CapturePanel::goToNextFailure);
}

void CapturePanel::connectLiveRun()
{
    m_refresh.setSingleShot(true);
    connect(&m_refresh, &QTimer::timeout, this, &CapturePanel::showPlace);
    connect(&m_live, &LiveRun::changed, this, [this] {
        if (!m_live.timeline().capture().events.empty() && !std::exchange(m_hasShownLive, true)) {
            turnTo(m_liveStepper);
            Q_EMIT opened();
        }
        if (isLive() && isVisible() && !m_refresh.isActive())
            m_refresh.start(std::chrono::milliseconds(100));
    });
    connect(&m_live, &LiveRun::warned, this,
            [this](const std::string& sentences) { m_session.tell({Severity::Warning, toQt(sentences)}); });
}

void CapturePanel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    showPlace();
}

void CapturePanel::open(const Path& folder)
{
    m_session.run({}, ReadCapture{folder}, tr("Reading the capture"), this,
                  [this](const Capture& capture) { adopt(capture); });
}

void CapturePanel::adopt(Capture capture)
{
    rememberFolderOf(capture.folder);
    m_session.setTool(Tool::Pan);
    m_source->setItemText(0, fromPath((capture.folder / "").parent_path().filename()));
    const Notes sentences = capture.summary();
    const bool hasFailures = std::ranges::any_of(capture.events, isFailure);
    const size_t told = hasFailures ? 1 : std::min<size_t>(sentences.size(), 3);
    const QString text = toQt(notesText({sentences.begin(), sentences.begin() + static_cast<int>(told)})) +
                         (hasFailures ? tr(" Some of its calls failed.") : QString());
    {
        const QSignalBlocker blocker(m_folderStepper);
        m_folderStepper.setCapture(std::move(capture));
    }
    turnTo(m_folderStepper);
    m_session.tell(hasFailures ? Message{Severity::Warning, text, tr("Show Why"), [this] { goToNextFailure(); }}
                               : Message{Severity::Note, text});
    Q_EMIT opened();
    m_events->scrollTo(m_events->currentIndex());
}

void CapturePanel::turnTo(CaptureStepper& stepper)
{
    m_stepper = &stepper;
    const bool isShown = stepper.capture().isShown;
    m_isShowing = true;
    m_model.setCapture(&stepper.capture());
    m_resource->clear();
    // What is shown has its step before its values.
    QHeaderView& header = *m_events->header();
    header.moveSection(header.visualIndex(3), isShown ? 2 : 3);
    for (const auto& [column, ems] : {std::pair(0, 4), {1, isShown ? 8 : 14}, {2, 17}, {3, 15}})
        header.resizeSection(column, ems * fontMetrics().horizontalAdvance('m'));
    findChild<QSplitter*>()->setSizes({isShown ? 1400 : 2000, 1000});
    m_source->setCurrentIndex(isLive() ? 1 : 0);
    m_source->setVisible(m_hasShownLive && !m_folderStepper.capture().folder.empty());
    m_changes->setChecked(stepper.showsChanges());
    m_changes->setProperty("usualToolTip", isShown ? tr("Compare the array with its previous step")
                                                   : tr("Compare the array with what it was before the event"));
    for (const auto& [widget, applies] : std::initializer_list<std::pair<QWidget*, bool>>{{m_pause, isLive()},
                                                                                          {m_liveBar, isLive()},
                                                                                          {m_slider, isShown},
                                                                                          {m_plot, isShown},
                                                                                          {m_side, !isShown},
                                                                                          {m_failure, !isShown}})
        widget->setVisible(applies);
    showPlace();
}

void CapturePanel::step(int direction)
{
    if (m_stepper->capture().isShown) {
        showPlace();
        return m_slider->setValue(m_slider->value() + direction);
    }
    m_stepper->goTo(direction < 0 ? std::max<size_t>(m_stepper->eventIndex(), 1) - 1 : m_stepper->eventIndex() + 1);
}

void CapturePanel::togglePause()
{
    if (!m_live.pausedAt())
        return m_liveStepper.goTo(m_liveStepper.indexOnShow(), m_liveStepper.resource());
    m_session.tell(Message());
    m_live.pauseAt(std::nullopt);
    m_liveStepper.turnTo(m_liveStepper.resource());
}

void CapturePanel::goToNextFailure()
{
    const std::vector<CaptureEvent>& events = m_folderStepper.capture().events;
    const auto next = std::find_if(events.begin() + static_cast<std::ptrdiff_t>(m_folderStepper.eventIndex()) + 1,
                                   events.end(), isFailure);
    m_folderStepper.goTo((next != events.end() ? next : std::ranges::find_if(events, isFailure)) - events.begin());
}

void CapturePanel::goToStep(double step)
{
    const std::vector<CaptureEvent>& events = m_stepper->capture().events;
    std::optional<size_t> nearest;
    double least = INFINITY;
    bool hasPassedStart = false;
    // The plot is of the name's latest run.
    for (size_t index = events.size(); index-- > 0;) {
        if (events[index].resource != m_stepper->resource() || events[index].kind != CaptureEvent::Show)
            continue;
        if (hasPassedStart ||
            (nearest && events[index].snapshots.front().shown->run != events[*nearest].snapshots.front().shown->run))
            break;
        hasPassedStart = events[index].snapshots.front().shown->beginsRun;
        if (const double distance = std::abs(static_cast<double>(*events[index].step()) - step); distance < least)
            std::tie(nearest, least) = std::pair(index, distance);
    }
    if (nearest)
        m_stepper->goTo(*nearest);
}

void CapturePanel::showResources()
{
    const std::vector<CapturedResource>& resources = m_stepper->capture().resources;
    const auto textOf = [&](size_t index) {
        const CapturedResource& resource = resources[index];
        return toQt(resource.name + (resource.descriptor ? ": " + summary(*resource.descriptor) : ""));
    };
    for (auto index = static_cast<size_t>(m_resource->count()); index < resources.size(); ++index)
        m_resource->addItem(textOf(index));
    // Nothing is set without need, since that would move an open list under the user's hand.
    for (int index = 0; isLive() && index < m_resource->count(); ++index) {
        if (m_resource->itemText(index) != textOf(index))
            m_resource->setItemText(index, textOf(index));
    }
    if (const auto chosen = static_cast<int>(m_stepper->resource()); chosen != m_resource->currentIndex())
        m_resource->setCurrentIndex(chosen);
}

void CapturePanel::showVersions()
{
    const Capture& capture = m_stepper->capture();
    if (!capture.isShown || capture.events.empty())
        return m_plot->setFigures({}, {});
    const size_t resource = m_stepper->resource();
    const CapturedSnapshot* chosen = capture.snapshotAt(m_stepper->eventIndex(), resource);
    m_plot->setFigures(capture.resources[resource].figures,
                       chosen != nullptr && chosen->shown ? std::optional(chosen->shown->figures) : std::nullopt);
    if (m_slider->isSliderDown())
        return;
    m_versions.clear();
    int shown = 0;
    for (const CaptureEvent& event : capture.events) {
        shown = event.snapshots.data() == chosen ? static_cast<int>(m_versions.size()) : shown;
        if (event.resource == resource)
            m_versions.push_back(event.number);
    }
    m_slider->setRange(0, std::max(static_cast<int>(m_versions.size()) - 1, 0));
    m_slider->setValue(shown);
    enableUnless(m_slider, m_versions.size() > 1 ? QString() : tr("There is no other version."));
}

void CapturePanel::showPlace()
{
    const Capture& capture = m_stepper->capture();
    m_isShowing = true;
    m_model.follow();
    if (const QModelIndex index = m_model.indexOfEvent(m_stepper->eventIndex());
        index.row() != m_events->currentIndex().row())
        m_events->selectionModel()->setCurrentIndex(index,
                                                    QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    showResources();
    showVersions();
    m_isShowing = false;
    m_pause->setChecked(m_live.pausedAt().has_value());
    m_liveBar->refresh();
    const QString noArrays = capture.resources.empty() ? tr("There is no captured array.") : QString();
    enableUnless(m_resource, noArrays);
    enableUnless(m_changes, noArrays);
    const QString noNan = capture.isShown ? tr("Nothing that was shown has a NaN.") : tr("No kernel left a new NaN.");
    enableUnless(m_nan, m_stepper->firstNan() ? QString() : noNan);
    if (capture.isShown)
        return;
    enableUnless(m_failure, std::ranges::any_of(capture.events, isFailure) ? QString() : tr("No call failed."));
    QStringList parts{hasEvents() ? eventDetails(capture, capture.events[m_stepper->eventIndex()]) : QString(),
                      m_stepper->whyNotShown(),
                      capture.folder.empty()
                          ? tr("File > Capture Program records the arrays of your own CUDA program.\n\n"
                               "What a running program shows with tb.show appears here too.")
                          : toQt(notesText(capture.summary(), "\n"))};
    parts.removeAll(QString());
    m_details->setText(parts.join("\n\n"));
}

} // namespace tb::ui
