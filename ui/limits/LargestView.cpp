#include "ui/limits/LargestView.h"

#include "engine/jobs/DeviceJobs.h"
#include "model/DescriptorText.h"
#include "ui/state/Titles.h"

#include <QGridLayout>
#include <QHeaderView>

namespace tb::ui {
namespace {

QString goalTitle(SizeGoal goal, Shape shape)
{
    switch (goal) {
    case SizeGoal::Given: return LargestView::tr("As fixed");
    case SizeGoal::Proportions: return LargestView::tr("These proportions");
    case SizeGoal::EqualSides: return LargestView::tr("Equal sides");
    case SizeGoal::Widest: return isCube(shape) ? LargestView::tr("Longest side") : LargestView::tr("Widest");
    case SizeGoal::Tallest: return LargestView::tr("Tallest");
    case SizeGoal::Deepest: return LargestView::tr("Deepest");
    case SizeGoal::MostLayers: return isCube(shape) ? LargestView::tr("Most cubes") : LargestView::tr("Most layers");
    case SizeGoal::MostTexels: break;
    }
    return LargestView::tr("Most texels");
}

size_t lastKnownFree(const DeviceList& devices, const std::string& id)
{
    const auto device = devices.open.find(id);
    return device != devices.open.end() ? device->second.memory.value_or(MemoryUse{}).free : 0;
}

} // namespace

LargestView::LargestView(Session& session) : m_session(session)
{
    QFont large = font();
    large.setBold(true);
    large.setPointSizeF(large.pointSizeF() * 1.2);
    m_more->setFont(large);
    m_restart->setToolTip(tr("Put the array's shape, format, mips, flags and sizes into the form below"));
    auto* bar = new QGridLayout(m_arrayBar);
    bar->setContentsMargins(12, 6, 6, 6);
    bar->setVerticalSpacing(2);
    bar->setColumnStretch(0, 1);
    bar->addWidget(m_array, 0, 0);
    bar->addWidget(m_more, 1, 0);
    bar->addWidget(m_restart, 0, 1, 2, 1, Qt::AlignTop);
    bar->addWidget(m_moreDetails, 2, 0, 1, 2);
    m_arrayBar->hide();
    m_problem->hide();

    m_grid->setWordWrap(true);
    m_grid->horizontalHeader()->setStretchLastSection(true);
    m_grid->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{m_arrayBar, m_form, m_problem})
        layout->addWidget(part);
    layout->addWidget(m_grid, 1);

    connect(m_form, &SizeForm::changed, this, &LargestView::refresh);
    connect(m_restart, &QPushButton::clicked, this, [this] {
        if (const OpenArray* array = m_session.current())
            m_form->startFrom(array->descriptor());
    });
    connect(&session.engine(), &Engine::memoryChanged, this, &LargestView::refreshIfMemoryChanged);
}

void LargestView::setSource(const DeviceState& source)
{
    m_source = source;
    const OpenArray* array = m_session.current();
    if (array == nullptr || m_startedFrom == std::pair(array->id(), array->descriptor()))
        return refresh();
    m_startedFrom = {array->id(), array->descriptor()};
    m_form->startFrom(array->descriptor());
}

/// Each answer is followed by news of the memory, and the host's free memory never stands quite still.
void LargestView::refreshIfMemoryChanged()
{
    const size_t free = lastKnownFree(m_session.devices(), m_source.info.id);
    const size_t change = std::max(free, m_freeWhenAsked) - std::min(free, m_freeWhenAsked);
    if (isVisible() && change > m_freeWhenAsked / 100)
        refresh();
}

void LargestView::refresh()
{
    const Result<std::vector<SizeQuestion>> questions = m_form->questions();
    showInColor(m_problem, questions ? QString() : toQt(questions.error().cause), Severity::Error);
    SizeQuestions asked{.questions = questions.value_or(std::vector<SizeQuestion>{})};
    if (const OpenArray* array = m_session.current()) {
        asked.array = array->descriptor();
        asked.isArrayInRoom = array->device().info.id == m_source.info.id;
    }
    m_freeWhenAsked = lastKnownFree(m_session.devices(), m_source.info.id);
    const auto adopt = [this, number = ++m_latestQuestion](const Result<SizeReport>& report) {
        if (number != m_latestQuestion)
            return;
        if (!report)
            showInColor(m_problem, toQt(report.error().message()), Severity::Error);
        showMoreLayers(report.value_or(SizeReport{}));
        showSizes(report.value_or(SizeReport{}));
    };
    if (m_source.info.id.empty())
        adopt(reportSizes(asked, m_source.limits, nullptr));
    else
        m_session.engine().run({.device = m_source.info.id}, FindLargestArrays{asked}, {}, this, adopt);
}

void LargestView::showMoreLayers(const SizeReport& report)
{
    const OpenArray* array = m_session.current();
    m_arrayBar->setVisible(report.more && array != nullptr);
    if (m_arrayBar->isHidden())
        return;
    const QString described = QStringLiteral("%1 (%2)").arg(array->name(), toQt(summary(array->descriptor())));
    m_array->setText(array->device().info.id == m_source.info.id
                         ? described
                         : tr("%1, if it were on %2").arg(described, toQt(m_source.limits.name)));
    m_more->setText(toQt(moreLayersHeadline(*report.more)));
    m_moreDetails->setText(toQt(join(moreLayersDetails(*report.more), "\n")));
    m_arrayBar->setSeverity(report.more->more() > 0 ? Severity::Note : Severity::Warning);
}

void LargestView::showSizes(const SizeReport& report)
{
    m_grid->start({tr("Largest that fits"), tr("Memory"), tr("What stops it")});
    m_grid->verticalHeader()->show();
    for (const auto& [shape, answers] : report.sizes) {
        if (!answers || report.sizes.size() > 1) {
            addAnswer(shapeTitle(shape), answers.map([](const auto& all) { return all.front(); }));
            continue;
        }
        for (const LargestArray& answer : *answers)
            addAnswer(goalTitle(answer.goal, shape), answer);
    }
    m_grid->resizeColumnToContents(0);
    m_grid->resizeColumnToContents(1);
}

void LargestView::addAnswer(const QString& title, const Result<LargestArray>& found)
{
    const int place = m_grid->rowCount();
    m_grid->put(place, 0, found ? extentTitle(found->descriptor) : tr("none"));
    m_grid->put(place, 1,
                found ? toQt(footprintText(found->descriptor, found->footprint)).replace(", ", ",\n") : QString());
    m_grid->put(place, 2, toQt(found ? found->bound : found.error().cause).replace(". ", ".\n"))
        ->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_grid->setVerticalHeaderItem(place, new QTableWidgetItem(title));
}

} // namespace tb::ui
