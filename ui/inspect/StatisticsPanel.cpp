#include "ui/inspect/StatisticsPanel.h"

#include "measure/Readout.h"
#include "model/RegionBounds.h"
#include "ui/common/PlotExport.h"
#include "ui/inspect/Histogram.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

constexpr int kLevelScope = 0;
constexpr int kSelectionScope = 2;
constexpr int kTensorScope = 3;
/// Of channels, and of labels.
constexpr size_t kMostListed = 4096;

QToolButton* searchButton(const char* name, QAction* action)
{
    auto* button = named(new QToolButton, name);
    button->setDefaultAction(action);
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    return button;
}

/// Short enough for four to a row. `digits` are those of a value from 1 to 100.
QString figureText(double value, int digits)
{
    const double size = std::abs(value);
    return QString::number(value, 'g', size >= 1 && size < 1e6 ? (size < 100 ? digits : 6) : 3);
}

/// Between neighbouring values. 0 for floats.
double codeStepOf(Format format)
{
    const Encoding encoding = format.decoded().encoding();
    return texel::isNormalized(encoding) ? 1.0 / texel::fullScaleCode(encoding, 0)
                                         : (texel::isInteger(encoding) ? 1 : 0);
}

} // namespace

StatisticsPanel::StatisticsPanel(Session& session, QAction* autoRange, QAction* firstNotFinite, QAction* previousNan,
                                 QAction* nextNan)
    : m_session(session), m_histogram(named(new Histogram, "histogram", tr("Histogram"))),
      m_export(plotExportButton("histogramExport", tr("histogram"), session, [this] { return exportedHistogram(); })),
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
    m_table->setHeaderLabels({QString(), tr("Min"), tr("Max"), tr("Mean"), tr("SD")});
    m_table->headerItem()->setToolTip(4, tr("Standard deviation"));
    m_table->setRootIsDecorated(false);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->header()->setResizeContentsPrecision(64);
    m_table->header()->setMinimumSectionSize(16);
    m_table->header()->setDefaultSectionSize(16);
    m_table->header()->setSectionResizeMode(0, QHeaderView::Fixed);
    addCopyAction(m_table);
    auto* logarithmic = named(new QCheckBox(tr("Log")), "histogramLog", tr("Logarithmic count"));
    logarithmic->setToolTip(tr("Draw the counts on a logarithmic scale, on which rare values still show"));
    connect(logarithmic, &QCheckBox::toggled, m_histogram, &Histogram::setLogarithmic);
    logarithmic->setChecked(true);
    QWidget* caption = row({m_count, logarithmic, m_export});
    static_cast<QBoxLayout*>(caption->layout())->setStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 6, 6, 6);
    for (QWidget* widget : std::initializer_list<QWidget*>{
             m_scope, caption, m_histogram, row({m_black, automatic, m_white}), m_table, m_firstNotFinite, m_nanSteps})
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
            view.percentiles.reset();
            view.rangesEachImage = false;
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
        const ViewSettings& view = pane->view();
        const ValueRange points = view.range.value_or(typeRange(pane->shownFormat()));
        m_histogram->setPoints(points);
        for (const auto& [field, value] : {std::pair(m_black, points.black), std::pair(m_white, points.white)}) {
            if (!field->hasFocus() || !field->isModified())
                field->setText(QString::number(value, 'g', std::abs(value) >= 1e6 && std::abs(value) < 1e10 ? 10 : 6));
        }
        offerScopes(*pane);
        subject = subjectIn(*pane);
    }
    if (!m_active || (subject == m_measured && pane != nullptr) || (pane != nullptr && pane->array().isReslicing()))
        return;
    m_measured = subject;
    m_session.engine().cancel(m_pending);
    showStatistics({}, {});
    m_count->setText(pane != nullptr ? countText(*pane) : QString());
    m_count->setToolTip(m_count->text());
    if (m_measured.errors)
        measureErrors(*pane);
    else if (pane != nullptr)
        measure(*pane);
}

QString StatisticsPanel::countText(const Pane& pane) const
{
    if (!m_measured.region)
        return tr("%L1 values").arg(pane.array().slice()->tensor.count());
    const size_t count = texelsIn(*m_measured.region);
    if (m_measured.errors)
        return errorViewChoice(m_measured.errors->view);
    return count == 1 ? tr("1 texel") : tr("%L1 texels").arg(count);
}

PlotData StatisticsPanel::exportedHistogram() const
{
    PlotData plot = m_histogram->plotted();
    if (m_measured.array)
        plot.title = tr("%1: %2, %3").arg(m_measured.array->name(), m_scope->currentText().toLower(), m_count->text());
    return plot;
}

void StatisticsPanel::offerScopes(const Pane& pane)
{
    const QSignalBlocker blocker(m_scope);
    const bool hasMore = pane.array().slice() && !pane.array().slice()->isWhole() && pane.shows() != PaneShows::Errors;
    if (hasMore != (m_scope->count() > kTensorScope)) {
        const bool wasWhole = m_scope->currentIndex() == (hasMore ? kLevelScope : kTensorScope);
        m_scope->setItemText(kLevelScope, hasMore ? tr("The slice that is shown") : tr("Every image of the mip level"));
        if (hasMore)
            m_scope->addItem(tr("The whole tensor"));
        else
            m_scope->removeItem(kTensorScope);
        if (wasWhole)
            m_scope->setCurrentIndex(hasMore ? kTensorScope : kLevelScope);
    }
    // Making a selection is asking about it.
    if (std::exchange(m_hadSelection, pane.selection().has_value()) == pane.selection().has_value())
        return;
    if (m_hadSelection)
        m_scope->setCurrentIndex(kSelectionScope);
    else if (m_scope->currentIndex() == kSelectionScope)
        m_scope->setCurrentIndex(hasMore ? kTensorScope : kLevelScope);
}

StatisticsPanel::Subject StatisticsPanel::subjectIn(const Pane& pane) const
{
    const OpenArray& array = pane.array();
    const int scope = m_scope->currentIndex();
    const bool showsErrors = pane.shows() == PaneShows::Errors;
    if (scope == kTensorScope && !showsErrors)
        return {&array, array.state().edits, std::nullopt,
                std::pair(array.slice()->slicing.axisOf(role::kChannel), array.slice()->slicing.part)};
    const Region shown = scope == kLevelScope || scope == kTensorScope
                             ? wholeLevel(pane.descriptor(), pane.view().level)
                             : pane.shownRegion();
    Subject subject{&array, static_cast<size_t>(array.revision()),
                    scope == kSelectionScope ? pane.selection().value_or(shown) : shown};
    if (showsErrors) {
        const Comparer& comparer = *pane.comparer();
        subject.errors = {pane.errorView(), {}, pane.view().channels, comparer.second()->revision()};
        if (!pane.holdsFrameBack() && shown.level < comparer.second()->descriptor().levelCount())
            subject.errors->sources = pane.errorView() == ErrorView::Ssim ? std::vector{pane.errorMapArray()->id}
                                                                          : comparer.jobTarget()->arrays;
    }
    return subject;
}

void StatisticsPanel::measureErrors(const Pane& pane)
{
    const ShownErrors& shown = *m_measured.errors;
    if (shown.sources.empty())
        return;
    const auto show = [this, subject = m_measured](const Result<Statistics>& statistics) {
        if (subject == m_measured && statistics)
            showStatistics(*statistics, {subject.errors->view == ErrorView::Ssim ? "SSIM" : "Error"});
        else if (subject == m_measured && statistics.error().kind != ErrorKind::Cancelled)
            m_session.tell(statistics.error());
    };
    Engine& engine = m_session.engine();
    m_pending = shown.view == ErrorView::Ssim
                    ? engine.run({shown.sources}, MeasureStatistics{m_measured.region}, {}, this, show)
                    : engine.run({shown.sources}, MeasureErrors{*m_measured.region, pane.errors(), shown.channels}, {},
                                 this, show);
}

void StatisticsPanel::measure(const Pane& pane)
{
    const auto show =
        [this, subject = m_measured, slice = pane.array().slice(),
         letters = channelLetters(pane.descriptor().format, pane.tags())](const Result<Statistics>& statistics) {
            if (subject != m_measured)
                return;
            if (!statistics && statistics.error().kind != ErrorKind::Cancelled)
                return m_session.tell(statistics.error());
            // Another slice has cancelled it, and leaves the subject as it is.
            if (!statistics && !subject.region) {
                m_measured = {};
                return subject.array && subject.array->isIdle() ? refresh() : void();
            }
            if (!statistics)
                return;
            std::vector<std::string> titles;
            for (const char letter : letters)
                titles.emplace_back(1, letter);
            if (slice && !subject.region) {
                titles = channelTitles(*slice, statistics->channels.size());
            } else if (const auto axis = slice ? slice->slicing.axisOf(role::kChannel) : std::nullopt;
                       axis && slice->tensor.shape[*axis] > 4) {
                const std::vector<std::string> all = channelTitles(*slice, slice->tensor.shape[*axis]);
                for (size_t c = 0; c < slice->slicing.channels.size(); ++c)
                    titles[c] = all[slice->slicing.channels[c]];
            }
            showStatistics(*statistics, titles);
        };
    m_pending = m_session.engine().run(pane.array().target(), MeasureStatistics{m_measured.region}, {}, this, show);
}

void StatisticsPanel::showStatistics(const Statistics& statistics, const std::vector<std::string>& titles)
{
    m_histogram->setStatistics(
        statistics, titles,
        m_measured.array && !m_measured.errors ? codeStepOf(m_measured.array->descriptor().format) : 0);
    enableUnless(m_export, m_histogram->plotted().groups.empty() ? tr("No finite value has been counted.") : QString());
    m_table->clear();
    m_firstNotFinite->setVisible(
        !m_measured.errors &&
        std::ranges::any_of(statistics.channels, [](const ChannelStatistics& c) { return c.nans + c.infinities > 0; }));
    const auto addLine = [this](const QString& text) {
        auto* line = new QTreeWidgetItem(m_table, {text});
        line->setFirstColumnSpanned(true);
        return line;
    };
    int titleWidth = fontMetrics().horizontalAdvance('m');
    for (size_t c = 0; c < std::min({statistics.channels.size(), titles.size(), kMostListed}); ++c) {
        const ChannelStatistics& channel = statistics.channels[c];
        auto* item = new QTreeWidgetItem(m_table, {toQt(titles[c])});
        item->setToolTip(0, asPlainTooltip(item->text(0)));
        titleWidth = std::max(titleWidth, fontMetrics().horizontalAdvance(item->text(0)));
        int column = 1;
        for (const double value : {channel.lowest, channel.highest, channel.mean, channel.deviation}) {
            item->setText(column, figureText(value, column <= 2 ? 6 : 4));
            item->setToolTip(column++, QString::number(value, 'g', 10));
        }
        for (const int end : {0, 1}) {
            if (!channel.exactEnds[end].empty())
                item->setToolTip(end + 1, toQt(channel.exactEnds[end]));
        }
        if (channel.nans + channel.infinities > 0)
            addLine(tr("%1 has %2 NaN and %3 infinite")
                        .arg(item->text(0), QString::number(channel.nans), QString::number(channel.infinities)))
                ->setForeground(0, severityColor(Severity::Error));
    }
    m_table->header()->resizeSection(0, std::min(titleWidth + fontMetrics().horizontalAdvance('m'), width() / 3));
    for (size_t index = 0; index < std::min(statistics.labels.size(), kMostListed); ++index)
        addLine(tr("Label %1: %L2").arg(toQt(statistics.labels[index].first)).arg(statistics.labels[index].second));
    if (std::max(statistics.labels.size(), statistics.channels.size()) > kMostListed)
        addLine(tr("Only the first %1 are listed.").arg(kMostListed));
}

} // namespace tb::ui
