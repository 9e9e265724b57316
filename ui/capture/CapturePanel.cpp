#include "ui/capture/CapturePanel.h"

#include "engine/jobs/ProgramJobs.h"
#include "model/DescriptorText.h"
#include "ui/common/FileChooser.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>
#include <QScrollArea>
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

CapturePanel::CapturePanel(Session& session) : m_session(session), m_stepper(session, nullptr)
{
    m_events->setHeaderLabels({tr("#"), tr("Event"), tr("Changes"), tr("Arguments")});
    m_events->setRootIsDecorated(false);
    m_events->setUniformRowHeights(true);
    for (const auto& [column, ems] : {std::pair(0, 3), {1, 14}, {2, 17}})
        m_events->header()->resizeSection(column, ems * fontMetrics().horizontalAdvance('m'));
    addCopyAction(m_events);
    m_resource->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_resource->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_changes->setCheckable(true);
    m_changes->setToolTip(tr("Compare the array with what it was before the event"));
    m_details->setAlignment(Qt::AlignTop);
    m_details->setMargin(4);
    auto* side = named(new QScrollArea, "captureSide", tr("Details of the event"));
    side->setWidget(m_details);
    side->setWidgetResizable(true);
    layOutBarOverSplit(this, row({m_resource, m_changes, m_nan, m_failure}), m_events, side);

    connect(&m_stepper, &CaptureStepper::moved, this, &CapturePanel::showPlace);
    connect(m_events, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (const int row = m_events->indexOfTopLevelItem(item);
            row >= 0 && static_cast<size_t>(row) != m_stepper.eventIndex())
            m_stepper.goTo(row);
    });
    connect(m_resource, &QComboBox::activated, this,
            [this](int index) { m_stepper.goTo(m_stepper.eventIndex(), index); });
    connect(m_changes, &QPushButton::toggled, &m_stepper, &CaptureStepper::setShowsChanges);
    connect(m_nan, &QPushButton::clicked, &m_stepper, &CaptureStepper::goToFirstNan);
    connect(&m_stepper, &CaptureStepper::reachedNan, this, &CapturePanel::reachedNan);
    connect(m_failure, &QPushButton::clicked, this, [this] {
        const std::vector<CaptureEvent>& events = m_stepper.capture().events;
        const auto next = std::find_if(events.begin() + static_cast<std::ptrdiff_t>(m_stepper.eventIndex()) + 1,
                                       events.end(), isFailure);
        m_stepper.goTo((next != events.end() ? next : std::ranges::find_if(events, isFailure)) - events.begin());
    });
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
    m_events->clear();
    m_resource->clear();
    for (const CapturedResource& resource : capture.resources)
        m_resource->addItem(toQt(resource.name + ": " + summary(resource.descriptor)));
    QList<QTreeWidgetItem*> items;
    for (const CaptureEvent& event : capture.events) {
        auto* item = new QTreeWidgetItem({QString::number(items.size() + 1), toQt(event.title),
                                          toQt(capture.changesText(event)), toQt(event.details)});
        const bool bringsNans =
            std::ranges::any_of(event.snapshots, [](const CapturedSnapshot& s) { return s.nans > s.nansBefore; });
        if (isFailure(event) || !event.problems.empty() || event.kind == CaptureEvent::Unrecorded)
            item->setForeground(1, severityColor(isFailure(event) ? Severity::Error : Severity::Warning));
        if (bringsNans)
            item->setForeground(2, severityColor(Severity::Error));
        for (const int column : {1, 2, 3})
            item->setToolTip(column, asPlainTooltip(item->text(column)));
        items << item;
    }
    m_events->addTopLevelItems(items);
    const Notes sentences = capture.summary();
    const bool hasFailures = std::ranges::any_of(capture.events, isFailure);
    const size_t told = hasFailures ? 1 : std::min<size_t>(sentences.size(), 3);
    const QString text = toQt(notesText({sentences.begin(), sentences.begin() + static_cast<int>(told)})) +
                         (hasFailures ? tr(" Some of its calls failed.") : QString());
    m_stepper.setCapture(std::move(capture));
    m_session.tell(hasFailures ? Message{Severity::Warning, text, tr("Show Why"), [this] { m_failure->click(); }}
                               : Message{Severity::Note, text});
    Q_EMIT opened();
    m_events->scrollToItem(m_events->currentItem());
}

void CapturePanel::step(int direction)
{
    m_stepper.goTo(direction < 0 ? std::max<size_t>(m_stepper.eventIndex(), 1) - 1 : m_stepper.eventIndex() + 1);
}

void CapturePanel::showPlace()
{
    const Capture& capture = m_stepper.capture();
    m_events->setCurrentItem(m_events->topLevelItem(static_cast<int>(m_stepper.eventIndex())));
    m_resource->setCurrentIndex(static_cast<int>(m_stepper.resource()));
    const QString noArrays = capture.resources.empty() ? tr("There is no captured array.") : QString();
    enableUnless(m_resource, noArrays);
    enableUnless(m_changes, noArrays);
    enableUnless(m_nan, capture.firstNan() ? QString() : tr("No kernel left a new NaN."));
    enableUnless(m_failure, std::ranges::any_of(capture.events, isFailure) ? QString() : tr("No call failed."));
    QStringList parts{hasEvents() ? eventDetails(capture, capture.events[m_stepper.eventIndex()]) : QString(),
                      m_stepper.whyNotShown(),
                      capture.folder.empty() ? tr("File > Capture Program records the arrays of your own CUDA program.")
                                             : toQt(notesText(capture.summary(), "\n"))};
    parts.removeAll(QString());
    m_details->setText(parts.join("\n\n"));
}

} // namespace tb::ui
