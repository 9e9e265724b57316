#include "ui/inspect/StatisticsPanel.h"

#include "measure/Readout.h"
#include "ui/inspect/Histogram.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

QToolButton* searchButton(const char* name, QAction* action)
{
    auto* button = named(new QToolButton, name);
    button->setDefaultAction(action);
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    return button;
}

} // namespace

StatisticsPanel::StatisticsPanel(Session& session, QAction* autoRange, QAction* firstNotFinite, QAction* previousNan,
                                 QAction* nextNan)
    : m_session(session), m_histogram(named(new Histogram, "histogram", tr("Histogram"))),
      m_black(named(new QLineEdit, "blackPoint", tr("Black point"))),
      m_white(named(new QLineEdit, "whitePoint", tr("White point"))),
      m_table(named(new QTreeWidget, "statistics", tr("Statistics"))),
      m_firstNotFinite(searchButton("statisticsFirst", firstNotFinite)),
      m_nanSteps(row({searchButton("statisticsPrevious", previousNan), searchButton("statisticsNext", nextNan)}))
{
    m_scope->addItems({tr("Every image of the mip level"), tr("The chosen image"), tr("The selection")});
    m_black->setToolTip(tr("The value shown as black"));
    m_white->setToolTip(tr("The value shown as white"));
    auto* automatic = new QToolButton;
    automatic->setDefaultAction(autoRange);
    m_table->setHeaderLabels({QString(), tr("Min"), tr("Max"), tr("Mean")});
    m_table->setRootIsDecorated(false);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->header()->setMinimumSectionSize(16);
    m_table->header()->setSectionResizeMode(0, QHeaderView::Fixed);
    m_table->header()->resizeSection(0, fontMetrics().horizontalAdvance('m') * 2);
    addCopyAction(m_table);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 6, 6, 6);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_scope, m_histogram, row({m_black, automatic, m_white}),
                                                           m_table, m_firstNotFinite, m_nanSteps})
        layout->addWidget(widget);

    for (QLineEdit* field : {m_black, m_white}) {
        connect(field, &QLineEdit::editingFinished, this, [this, field] {
            const auto black = parseReal(m_black->text().toStdString());
            const auto white = parseReal(m_white->text().toStdString());
            if (field->isModified() && black && white && std::isfinite(*white - *black) && *black != *white)
                setPoints({*black, *white});
            field->setModified(false);
            refresh();
        });
    }
    connect(m_histogram, &Histogram::pointsDragged, this, &StatisticsPanel::setPoints);
    connect(m_scope, &QComboBox::currentIndexChanged, this, &StatisticsPanel::refresh);
    connect(&session, &Session::stateChanged, this, &StatisticsPanel::refresh);
    refresh();
}

void StatisticsPanel::setActive(bool active)
{
    m_active = active;
    refresh();
}

void StatisticsPanel::setPoints(ValueRange points)
{
    if (Pane* pane = m_session.pane()) {
        pane->changeView([&](ViewSettings& view) {
            view.range = points;
            view.autoRange = false;
        });
    }
}

void StatisticsPanel::refresh()
{
    Pane* pane = m_session.pane();
    enableUnless(this, pane != nullptr ? QString() : tr("Open an array first."));
    // They search beyond what is measured, and must stay under the pointer while another level is.
    m_nanSteps->setVisible(pane != nullptr && texel::isFloat(pane->descriptor().format.decoded().encoding()));
    Subject subject;
    if (pane != nullptr) {
        const Descriptor& descriptor = pane->descriptor();
        const ViewSettings& view = pane->view();
        const ValueRange points = view.range.value_or(typeRange(descriptor.format));
        m_histogram->setPoints(points);
        for (const auto& [field, value] : {std::pair(m_black, points.black), std::pair(m_white, points.white)}) {
            if (!field->hasFocus() || !field->isModified())
                field->setText(QString::number(value, 'g', std::abs(value) >= 1e6 && std::abs(value) < 1e10 ? 10 : 6));
        }
        // Making a selection is asking about it.
        if (std::exchange(m_hadSelection, pane->selection().has_value()) != pane->selection().has_value()) {
            const QSignalBlocker blocker(m_scope);
            m_scope->setCurrentIndex(m_hadSelection ? 2 : m_scope->currentIndex() % 2);
        }
        subject = {m_session.current(), pane->array().revision(),
                   m_scope->currentIndex() == 0 ? wholeLevel(descriptor, view.level) : pane->shownRegion()};
        if (m_scope->currentIndex() == 2)
            subject.region = pane->selection().value_or(subject.region);
    }
    if (!m_active || (subject == m_measured && pane != nullptr))
        return;
    m_measured = subject;
    m_session.engine().cancel(m_pending);
    showStatistics({}, {});
    if (pane == nullptr)
        return;
    m_pending =
        m_session.engine().run(pane->array().target(), MeasureStatistics{subject.region}, {}, this,
                               [this, subject, letters = channelLetters(pane->descriptor().format, pane->tags())](
                                   const Result<Statistics>& statistics) {
                                   if (statistics && subject == m_measured)
                                       showStatistics(*statistics, letters);
                                   else if (!statistics && statistics.error().kind != ErrorKind::Cancelled)
                                       m_session.tell(statistics.error());
                               });
}

void StatisticsPanel::showStatistics(const Statistics& statistics, const std::string& letters)
{
    m_histogram->setStatistics(statistics);
    m_table->clear();
    m_firstNotFinite->setVisible(
        std::ranges::any_of(statistics.channels, [](const ChannelStatistics& c) { return c.nans + c.infinities > 0; }));
    for (size_t c = 0; c < statistics.channels.size(); ++c) {
        const ChannelStatistics& channel = statistics.channels[c];
        auto* item = new QTreeWidgetItem(m_table, {toQt(letters.substr(c, 1))});
        int column = 1;
        for (const double value : {channel.lowest, channel.highest, channel.mean}) {
            item->setText(column, QString::number(value, 'g', std::abs(value) >= 1 && std::abs(value) < 1e6 ? 6 : 3));
            item->setToolTip(column++, QString::number(value, 'g', 10));
        }
        item->setToolTip(3, tr("%1\nStandard deviation: %2").arg(item->toolTip(3)).arg(channel.deviation));
        if (channel.nans + channel.infinities > 0) {
            auto* counts = new QTreeWidgetItem(
                m_table,
                {tr("%1 has %2 NaN and %3 infinite").arg(item->text(0)).arg(channel.nans).arg(channel.infinities)});
            counts->setFirstColumnSpanned(true);
            counts->setForeground(0, severityColor(Severity::Error));
        }
    }
}

} // namespace tb::ui
