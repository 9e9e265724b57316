#include "ui/capture/CapturePanel.h"

#include "ui/capture/CompareRunsDialog.h"
#include "ui/capture/EventDetails.h"
#include "ui/capture/LayoutDialog.h"
#include "ui/common/FileChooser.h"
#include "ui/widgets/QtText.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

bool isFailure(const CaptureEvent& event)
{
    return event.kind == CaptureEvent::Failure;
}

} // namespace

CapturePanel::CapturePanel(Session& session)
    : m_session(session), m_live(session.engine().live()), m_folderStepper(session, nullptr),
      m_liveStepper(session, &m_live), m_liveBar(new LiveBar(session)),
      m_history(new HistoryOfPin(session, m_folderStepper))
{
    layOutControls();
    connectControls();
    connectLiveRun();
    for (CaptureStepper* stepper : {&m_folderStepper, &m_liveStepper}) {
        connect(stepper, &CaptureStepper::moved, this,
                [this, stepper] { stepper == m_stepper ? showPlace() : turnTo(*stepper); });
        connect(stepper, &CaptureStepper::reachedNan, this, &CapturePanel::reachedNan);
        connect(stepper, &CaptureStepper::reachedElement, this, &CapturePanel::reachedElement);
    }
    turnTo(m_folderStepper);
}

void CapturePanel::layOutControls()
{
    m_source->addItems({QString(), tr("Running programs")});
    for (QComboBox* box : {m_source, m_resource}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(8);
        box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }
    m_pause->setCheckable(true);
    m_pause->setToolTip(tr("Stay at this step while the program goes on (F6)"));
    m_changes->setCheckable(true);
    m_runs->setCheckable(true);
    m_runs->setToolTip(tr("Go to the first launch whose results differ from those in another capture"));
    m_layout->setToolTip(tr("Choose the buffer's type and shape"));
    m_details->setAlignment(Qt::AlignTop);
    m_details->setMargin(4);
    m_side->setWidget(m_details);
    m_side->setWidgetResizable(true);
    m_side->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    layOutBarOverSplit(
        this, row({m_source, m_resource, m_layout, m_filter, m_pause, m_slider, m_changes, m_runs, m_nan, m_failure}),
        m_events, row({m_side, m_plot}));
    findChild<QSplitter*>()->addWidget(m_history);
    layout()->addWidget(m_liveBar);
}

void CapturePanel::connectControls()
{
    connect(m_events, &EventList::eventChosen, this,
            [this](size_t event) { m_stepper->goTo(event, m_filter->filter().resource); });
    connect(m_filter, &FilterButton::filterChanged, this, [this] { m_events->setFilter(m_filter->filter()); });
    connect(m_layout, &QPushButton::clicked, this, &CapturePanel::chooseLayout);
    connect(m_runs, &QPushButton::clicked, this,
            [this](bool compares) { compares ? compareRuns() : m_folderStepper.compareWith(nullptr); });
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
                  [this](const OpenedCapture& opened) { adopt(opened); });
}

void CapturePanel::adopt(const OpenedCapture& opened)
{
    const Capture& capture = *opened.capture;
    rememberFolderOf(capture.folder);
    m_session.setTool(Tool::Pan);
    m_source->setItemText(0, fromPath(capture.folder.filename()));
    // A fault opens at its launch. The reasons for other failures are too long to tell at once.
    const std::optional<size_t> fault = capture.firstFault();
    const size_t told = opened.hasFailures ? 1 : std::min<size_t>(opened.summary.size(), capture.isShown ? 3 : 2);
    const QString text = toQt(notesText({opened.summary.begin(), opened.summary.begin() + static_cast<int>(told)}));
    {
        const QSignalBlocker stepperBlocker(m_folderStepper);
        const QSignalBlocker filterBlocker(m_filter);
        // The list borrows the capture that is about to go.
        m_events->setCapture(capture, false);
        m_folderStepper.setCapture(opened);
        m_filter->setKernels(opened.kernels);
    }
    turnTo(m_folderStepper);
    tellOnArrival(fault.has_value() ? Message{Severity::Warning, text + toQt(" " + capture.events[*fault].title + ".")}
                  : opened.hasFailures ? Message{Severity::Warning, text + tr(" Some of its calls failed."),
                                                 tr("Show Why"), [this] { goToNextFailure(); }}
                                       : Message{Severity::Note, text});
    Q_EMIT this->opened();
    m_events->scrollTo(m_events->currentIndex());
}

/// Each array that opens meanwhile dismisses the message.
void CapturePanel::tellOnArrival(const Message& message)
{
    m_session.tell(message);
    disconnect(m_arrival);
    if (m_folderStepper.isBehind())
        m_arrival = connect(
            &m_folderStepper, &CaptureStepper::arrived, this,
            [this, message, place = m_folderStepper.eventIndex()] {
                if (m_folderStepper.eventIndex() == place)
                    m_session.tell(message);
            },
            Qt::SingleShotConnection);
}

QString CapturePanel::whyNoLayout() const
{
    const std::vector<CapturedResource>& resources = m_stepper->capture().resources;
    return !resources.empty() && resources[m_stepper->resource()].buffer ? QString()
                                                                         : tr("Choose a buffer of a capture first.");
}

QString CapturePanel::whyNoSecondRun() const
{
    return isLive() || !hasEvents()          ? tr("Open a capture first.")
           : m_stepper->capture().isUntilNan ? tr("This capture kept only its first NaN.")
                                             : QString();
}

void CapturePanel::chooseLayout()
{
    const CapturePtr capture = m_folderStepper.opened().capture;
    const size_t resource = m_folderStepper.resource();
    const CapturedSnapshot* snapshot = capture->snapshotAt(m_folderStepper.eventIndex(), resource);
    if (snapshot == nullptr || !snapshot->bytes)
        snapshot = capture->snapshotAmong(capture->events.size(), resource);
    const auto use = [=, this](const OpenedCapture& opened) {
        if (capture != m_folderStepper.opened().capture)
            return;
        {
            const QSignalBlocker blocker(m_folderStepper);
            m_events->setCapture(*opened.capture, true);
            m_folderStepper.updateCapture(opened);
        }
        turnTo(m_folderStepper);
    };
    const auto store = [=, this](const std::optional<BufferLayout>& layout) {
        m_session.run({}, ChooseLayout{capture, resource, layout}, tr("Reading the capture"), this, use);
    };
    (new LayoutDialog(window(), m_session, capture->resources[resource],
                      snapshot != nullptr ? snapshot->bytes : std::nullopt, store))
        ->open();
}

void CapturePanel::compareRuns()
{
    m_runs->setChecked(m_folderStepper.comparesRuns());
    const CapturePtr capture = m_folderStepper.opened().capture;
    const auto show = [=, this](const std::shared_ptr<const ComparedRun>& run) {
        if (capture != m_folderStepper.opened().capture)
            return;
        m_folderStepper.compareWith(run);
        const RunComparison& found = run->comparison;
        tellOnArrival({found.isComplete ? Severity::Note : Severity::Warning,
                       toQt(std::string(trimmed(found.text() + " " + notesText(found.notes))))});
    };
    (new CompareRunsDialog(window(), capture->folder, [=, this](const Path& folder, double tolerance) {
        m_session.run({}, CompareWithRun{capture, folder, tolerance}, tr("Comparing the runs"), this, show);
    }))->open();
}

void CapturePanel::turnTo(CaptureStepper& stepper)
{
    m_stepper = &stepper;
    const bool isShown = stepper.capture().isShown;
    m_isShowing = true;
    m_events->setCapture(stepper.capture(), true);
    m_resource->clear();
    findChild<QSplitter*>()->setSizes({isShown ? 1400 : 2000, 1000, 850});
    m_source->setCurrentIndex(isLive() ? 1 : 0);
    m_source->setVisible(m_hasShownLive && !m_folderStepper.capture().folder.empty());
    m_changes->setProperty("usualToolTip", isShown ? tr("Compare the array with its previous step")
                                                   : tr("Compare the array with what it was before the event"));
    for (const auto& [widget, applies] : std::initializer_list<std::pair<QWidget*, bool>>{
             {m_pause, isLive()},
             {m_liveBar, isLive()},
             {m_slider, isShown},
             {m_plot, isShown},
             {m_side, !isShown},
             {m_filter, !isShown && hasEvents()},
             {m_runs, !isLive() && hasEvents() && !stepper.capture().isUntilNan},
             {m_failure, stepper.opened().hasFailures}})
        widget->setVisible(applies);
    showPlace();
}

void CapturePanel::step(int direction)
{
    if (m_stepper->capture().isShown) {
        showPlace();
        return m_slider->setValue(m_slider->value() + direction);
    }
    if (const std::optional<size_t> event = m_events->events().eventBeside(m_stepper->eventIndex(), direction))
        m_stepper->goTo(*event, m_filter->filter().resource);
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
    const auto textOf = [&](size_t index) { return resourceTitle(resources[index]); };
    for (auto index = static_cast<size_t>(m_resource->count()); index < resources.size(); ++index)
        m_resource->addItem(textOf(index));
    // Nothing is set without need, since that would move an open list under the user's hand.
    for (int index = 0; isLive() && index < m_resource->count(); ++index) {
        if (m_resource->itemText(index) != textOf(index))
            m_resource->setItemText(index, textOf(index));
    }
    if (const auto chosen = static_cast<int>(m_stepper->resource()); chosen != m_resource->currentIndex())
        m_resource->setCurrentIndex(chosen);
    if (!resources.empty() && !m_stepper->capture().isShown)
        m_filter->setResource(m_stepper->resource(), resources[m_stepper->resource()].name);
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
    m_events->showEventAt(m_stepper->eventIndex());
    showResources();
    showVersions();
    m_isShowing = false;
    showControls();
    if (capture.isShown)
        return;
    QStringList parts{hasEvents() ? eventDetails(capture, capture.events[m_stepper->eventIndex()]) : QString(),
                      m_stepper->whyNotShown(),
                      capture.resources.empty() ? QString() : layoutOrigin(capture.resources[m_stepper->resource()]),
                      capture.folder.empty()
                          ? tr("File > Capture Program records the buffers and arrays of your own CUDA program.\n\n"
                               "What a running program shows with tb.show appears here too.")
                          : toQt(notesText(m_stepper->opened().summary, "\n"))};
    parts.removeAll(QString());
    m_details->setText(parts.join("\n\n"));
}

void CapturePanel::showControls()
{
    const Capture& capture = m_stepper->capture();
    m_pause->setChecked(m_live.pausedAt().has_value());
    m_changes->setChecked(m_stepper->showsChanges());
    m_runs->setChecked(m_stepper->comparesRuns());
    m_layout->setVisible(!capture.resources.empty() && capture.resources.back().buffer);
    enableUnless(m_layout, whyNoLayout());
    m_liveBar->refresh();
    const QString noArrays = capture.resources.empty() ? tr("There is no captured array.") : QString();
    enableUnless(m_resource, noArrays);
    enableUnless(m_changes, noArrays);
    const QString noNan = capture.isShown ? tr("Nothing that was shown has a NaN.") : tr("No kernel left a new NaN.");
    enableUnless(m_nan, m_stepper->firstNan() ? QString() : noNan);
}

} // namespace tb::ui
