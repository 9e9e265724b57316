#include "ui/plots/PlotPanel.h"

#include "ui/common/Navigator.h"
#include "ui/common/PlotExport.h"
#include "ui/widgets/PlotView.h"
#include "ui/widgets/QtText.h"

#include <QApplication>
#include <QBoxLayout>

#include <algorithm>
#include <cmath>

namespace tb::ui {
namespace {

/// A line that follows to another image keeps this.
std::array<int, 3> reachOf(const ProfileLine& line)
{
    return {line.to.x - line.from.x, line.to.y - line.from.y, line.to.z - line.from.z};
}

/// Null where the pane's array has no curve.
const PlotSource* sourceAlongLine(const PlotPlan& plan, const Pane& pane)
{
    if (!pane.line())
        return nullptr;
    const ReadProfile request{*pane.line()};
    const auto found = std::ranges::find_if(plan.sources, [&](const PlotSource& source) {
        return source.array == pane.array().id() && source.request == request;
    });
    return found != plan.sources.end() ? &*found : nullptr;
}

} // namespace

PlotPanel::PlotPanel(Session& session, const Navigator& navigator)
    : m_session(session), m_navigator(navigator), m_view(named(new PlotView, "plot", tr("Plot"))),
      m_export(plotExportButton("plotExport", tr("plot"), session, [this] { return m_view->plotted(); }))
{
    addChoice(m_subject, tr("Line"), Subject::Line);
    addChoice(m_subject, tr("Pinned texel"), Subject::Pin);
    m_axis->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_axis->setMaximumWidth(260);
    QWidget* bar = row({m_subject, m_axis, m_summary, m_export});
    static_cast<QBoxLayout*>(bar->layout())->setStretch(2, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(bar);
    layout->addWidget(m_view, 1);

    connect(m_subject, &QComboBox::currentIndexChanged, this, &PlotPanel::refreshSoon);
    connect(m_axis, &QComboBox::currentIndexChanged, this, [this](int index) {
        if (index >= 0)
            m_chosenAxis = m_axes[index];
        refreshSoon();
    });
    connect(m_view, &PlotView::picked, this, &PlotPanel::goTo);
    connect(&session, &Session::currentChanged, this, &PlotPanel::watchLine);
    connect(&session, &Session::markersChanged, this, &PlotPanel::watchLine);
    connect(&session, &Session::stateChanged, this, &PlotPanel::refreshSoon);
    m_axis->hide();
    showReading();
}

void PlotPanel::setActive(bool active)
{
    m_active = active;
    refreshSoon();
}

void PlotPanel::setSubject(Subject subject)
{
    selectChoice(m_subject, subject);
}

void PlotPanel::watchLine()
{
    const Pane* pane = m_session.pane();
    const std::optional<ProfileLine> line = pane != nullptr ? pane->line() : std::nullopt;
    const std::optional<ProfileLine> before = std::exchange(m_watchedLine, line);
    if (std::exchange(m_watchedPane, pane) != pane || !line || m_session.tool() != Tool::Line ||
        (before && (before->level != line->level || reachOf(*before) == reachOf(*line))))
        return;
    setSubject(Subject::Line);
    if (!m_active && QApplication::mouseButtons().testFlag(Qt::LeftButton))
        QApplication::instance()->installEventFilter(this);
}

bool PlotPanel::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::MouseButtonRelease)
        return false;
    QApplication::instance()->removeEventFilter(this);
    const auto tell = [this] {
        if (m_watchedLine && m_watchedLine->from != m_watchedLine->to)
            Q_EMIT lineDrawn();
    };
    QMetaObject::invokeMethod(this, tell, Qt::QueuedConnection);
    return false;
}

/// Once all panes have followed the one that changed.
void PlotPanel::refreshSoon()
{
    if (m_active && !std::exchange(m_isRefreshDue, true))
        QMetaObject::invokeMethod(this, &PlotPanel::refresh, Qt::QueuedConnection);
}

void PlotPanel::refresh()
{
    m_isRefreshDue = false;
    const Pane* pane = m_session.pane();
    const bool isLine = choiceOf<Subject>(m_subject) == Subject::Line;
    offerAxes(isLine ? nullptr : pane);
    // One reading at a time, so that a quick drag neither piles up requests nor keeps every reply from being shown.
    if (m_reading.awaited > 0)
        return;
    const std::optional<PlotAxis> axis = pinAxis();
    PlotPlan plan;
    if (isLine && pane != nullptr)
        plan = planLinePlot(m_session.panes());
    else if (axis)
        plan = planPinPlot(m_session.panes(), *axis);
    if (plan != m_reading.plan || (plan.sources.empty() && m_view->hint() != hint()))
        read(std::move(plan));
    m_view->setMarker(markedPlace());
}

void PlotPanel::offerAxes(const Pane* pane)
{
    std::vector<PlotAxis> axes = pane != nullptr ? plotAxesOf(*pane) : std::vector<PlotAxis>();
    if (axes == m_axes)
        return;
    m_axes = std::move(axes);
    const QSignalBlocker blocker(m_axis);
    m_axis->clear();
    for (const PlotAxis& axis : m_axes) {
        m_axis->addItem(axis.title);
        if (m_chosenAxis && m_chosenAxis->matches(axis))
            m_axis->setCurrentIndex(m_axis->count() - 1);
    }
    m_axis->setVisible(!m_axes.empty());
}

std::optional<PlotAxis> PlotPanel::pinAxis() const
{
    const Pane* pane = m_session.pane();
    if (pane == nullptr || !pane->pin() || m_axes.empty() || m_axes != plotAxesOf(*pane))
        return std::nullopt;
    return m_axes[m_axis->currentIndex()];
}

QString PlotPanel::hint() const
{
    if (m_session.pane() == nullptr)
        return tr("Open an array first.");
    if (choiceOf<Subject>(m_subject) == Subject::Line)
        return tr("Choose the Line tool and drag across the picture, to plot the values along the line.");
    return m_axes.empty()
               ? tr("This array has only one texel.")
               : tr("Click a texel with the Pan tool to pin it. Its values along the chosen axis are plotted here.");
}

std::optional<double> PlotPanel::markedPlace() const
{
    const Pane* pane = m_session.pane();
    if (const std::optional<PlotAxis> axis = pinAxis())
        return static_cast<double>(pinnedPlace(*pane, *axis));
    const PlotSource* source = pane != nullptr && pane->pin() ? sourceAlongLine(m_reading.plan, *pane) : nullptr;
    if (source == nullptr)
        return std::nullopt;
    const auto& line = std::get<ProfileLine>(source->request.along);
    // Along the longest axis, each sample is one texel further.
    const size_t sample = ProfileLine{line.level, line.from, pane->pin()->place}.samples() - 1;
    if (sample >= line.samples() || PickedTexel{line.level, line.texelNearest(sample)} != pane->pin())
        return std::nullopt;
    return LineLength{source->last, {}}.distanceOf(sample, line.samples());
}

void PlotPanel::read(PlotPlan plan)
{
    const size_t count = plan.sources.size();
    Reading before = std::exchange(m_reading, {std::move(plan), std::vector<ProfileChannels>(count), {}, 0});
    for (size_t index = 0; index < count; ++index) {
        const PlotSource& source = m_reading.plan.sources[index];
        for (size_t old = 0; old < before.values.size(); ++old) {
            if (before.plan.sources[old].readsSameAs(source))
                m_reading.values[index] = std::exchange(before.values[old], {});
        }
        if (!m_reading.values[index].empty())
            continue;
        ++m_reading.awaited;
        const auto take = [this, index](const Result<ProfileChannels>& reply) {
            if (reply)
                m_reading.values[index] = *reply;
            else
                m_reading.problem = m_reading.plan.sources[index].name + ": " + toQt(reply.error().message());
            if (--m_reading.awaited > 0)
                return;
            showReading();
            refreshSoon();
        };
        m_session.engine().peek({{source.array}}, source.request, &m_receivers[index], take);
    }
    if (m_reading.awaited == 0)
        showReading();
}

void PlotPanel::showReading()
{
    const QString& problem = m_reading.problem;
    m_view->plot(composePlot(m_reading.plan, m_reading.values), problem.isEmpty() ? hint() : problem);
    const bool isEmpty = m_view->plotted().groups.empty();
    setProblemText(m_summary, problem.isEmpty() || isEmpty ? m_reading.plan.summary : problem,
                   !problem.isEmpty() && !isEmpty);
    enableUnless(m_export, isEmpty ? tr("Nothing is plotted.") : QString());
}

void PlotPanel::goTo(double place)
{
    Pane* pane = m_session.pane();
    if (pane == nullptr)
        return;
    m_session.player().setPlaying(false);
    if (const PlotSource* source = sourceAlongLine(m_reading.plan, *pane); source != nullptr && m_axes.empty()) {
        const auto& line = std::get<ProfileLine>(source->request.along);
        const double share = source->last > 0 ? std::min(place / source->last, 1.0) : 0;
        const auto sample = static_cast<size_t>(std::lround(share * static_cast<double>(line.samples() - 1)));
        return m_navigator.reveal({line.level, line.texelNearest(sample)});
    }
    const std::optional<PlotAxis> axis = pinAxis();
    if (!axis)
        return;
    const size_t along = std::min(static_cast<size_t>(std::lround(std::max(place, 0.0))), axis->length - 1);
    if (!pane->array().slice())
        return m_navigator.reveal(pinnedTexelAt(*pane, *axis, along));
    const Index index = pinnedElementAt(*pane, *axis, along);
    pane->array().reslice(pane->array().slice()->showing(index).first, [this, pane = QPointer(pane), index] {
        if (!pane || m_session.pane() != pane || !pane->array().slice())
            return;
        const Region texel = pane->array().slice()->showing(index).second;
        m_navigator.reveal({0, forKernels({texel.x, texel.y, texel.z})});
        pane->setPinnedElement(index);
        refreshSoon();
    });
}

} // namespace tb::ui
