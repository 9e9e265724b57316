// The dialog's form and preview. FigureSaving.cpp has what its buttons do.

#include "ui/figure/FigureDialog.h"

#include "model/DescriptorText.h"
#include "ui/state/Frames.h"
#include "ui/state/Session.h"
#include "ui/widgets/QtText.h"

#include <QSettings>

#include <algorithm>

namespace tb::ui {
namespace {

QString seriesTitle(const Series& series, const FigurePane& pane)
{
    switch (series.kind) {
    case Series::Layers: return toQt(counted(series.count, layerNoun(pane.contents.descriptor.shape())));
    case Series::Mips: return FigureDialog::tr("%1 mip levels").arg(series.count);
    case Series::Slider:
        return FigureDialog::tr("%1 along %2").arg(series.count).arg(toQt(pane.slice->axisName(series.axis)));
    case Series::Turns: return FigureDialog::tr("A full turn");
    case Series::Versions: break;
    }
    return FigureDialog::tr("%1 recorded steps").arg(series.count);
}

} // namespace

FigureDialog::FigureDialog(QWidget* parent, Session& session, Screen screen, RecordedSteps steps)
    : FormDialog(parent, tr("Export View"), tr("Save…")), m_session(session), m_screen(std::move(screen)),
      m_steps(std::move(steps))
{
    m_kind->addItems({tr("Figure"), tr("As on the screen")});
    m_background->addItems({tr("White"), tr("Dark")});
    m_width->setRange(static_cast<int>(kFigureWidthLimits.least), static_cast<int>(kFigureWidthLimits.most));
    m_height->setRange(0, static_cast<int>(kFrameSideLimits.most));
    m_height->setSpecialValueText(tr("Automatic"));
    for (QSpinBox* side : {m_width, m_height}) {
        side->setSuffix(tr(" px"));
        side->setSingleStep(100);
    }
    m_columns->setRange(1, static_cast<int>(session.panes().all().size()));
    m_columns->setValue(static_cast<int>(m_screen.columns));
    m_turns->setRange(2, kMostTurns);
    m_stop->setAutoDefault(false);
    m_copy = addOtherButton("figureCopy", tr("&Copy"));
    addRows();
    offerSeries();
    restoreChoices();

    watch({m_kind, m_width, m_height, m_background, m_columns, m_hasColorBars, m_hasScaleBars, m_hasLabels, m_hasTitles,
           m_series, m_turns});
    connect(m_copy, &QPushButton::clicked, this, &FigureDialog::copyPicture);
    connect(m_stop, &QPushButton::clicked, this, [this] { endWork(fail(ErrorKind::Cancelled, "It was stopped.")); });
    connect(&session, &Session::shownChanged, this, &FigureDialog::refresh, Qt::QueuedConnection);
    refresh();
    resize(sizeHint().boundedTo(parent->size()));
}

void FigureDialog::addRows()
{
    form()->setVerticalSpacing(6);
    form()->addRow(tr("&Picture"), m_kind);
    form()->addRow(tr("&Width"), m_width);
    form()->addRow(tr("&Height"), m_height);
    form()->addRow(tr("Back&ground"), m_background);
    form()->addRow(tr("C&olumns"), m_columns);
    for (QCheckBox* box : {m_hasColorBars, m_hasScaleBars, m_hasLabels, m_hasTitles})
        form()->addRow(QString(), box);
    const std::vector<PaneToDraw> shown = panesToDraw(m_session, m_screen.viewport);
    for (const PaneToDraw& each : shown) {
        auto* title = new QLineEdit(toQt(each.pane.contents.title));
        m_titles.push_back(title);
        m_ownTitles << title->text();
        title->setObjectName(QStringLiteral("figureTitle%1").arg(m_titles.size()));
        title->setAccessibleName(tr("Title of pane %1").arg(m_titles.size()));
        title->setPlaceholderText(tr("No title"));
        title->setMinimumWidth(fontMetrics().horizontalAdvance('m') * 18);
        title->setCursorPosition(0);
        form()->addRow(shown.size() > 1 ? tr("Pane &%1").arg(m_titles.size()) : QString(), title);
        watch({title});
    }
    form()->addRow(tr("S&eries"), m_series);
    form()->addRow(tr("P&ictures"), m_turns);

    auto* side = new QVBoxLayout;
    side->addWidget(m_preview, 1);
    side->addWidget(m_progressRow);
    m_progressRow->hide();
    body()->addLayout(side, 1);
    // The preview takes the room that the user gives the dialog.
    auto* whole = static_cast<QBoxLayout*>(layout());
    whole->setStretch(0, 1);
    whole->setStretch(1, 0);
}

void FigureDialog::offerSeries()
{
    m_series->addItem(tr("One picture"));
    const std::vector<PaneToDraw> shown = panesToDraw(m_session, m_screen.viewport);
    const auto offer = [this](const Series& series, const FigurePane& pane) {
        if (series.count < 2 || std::ranges::count(m_offered, series) > 0)
            return;
        m_offered.push_back(series);
        m_series->addItem(seriesTitle(series, pane));
    };
    for (const PaneToDraw& each : shown) {
        for (const Series& series : seriesFor(each.pane))
            offer(series, each.pane);
    }
    offer({Series::Versions, m_steps.names.size()}, shown.front().pane);
}

void FigureDialog::restoreChoices()
{
    QSettings settings;
    settings.beginGroup("figure");
    m_kind->setCurrentIndex(settings.value("isPlain", false).toBool() ? 1 : 0);
    m_width->setValue(settings.value("width", FigureStyle().width).toInt());
    m_height->setValue(settings.value("height", 0).toInt());
    m_background->setCurrentIndex(settings.value("isDark", false).toBool() ? 1 : 0);
    m_turns->setValue(settings.value("turns", static_cast<int>(kUsualTurns)).toInt());
    for (QCheckBox* box : {m_hasColorBars, m_hasScaleBars, m_hasLabels, m_hasTitles})
        box->setChecked(settings.value(box->objectName(), true).toBool());
}

void FigureDialog::storeChoices() const
{
    QSettings settings;
    settings.beginGroup("figure");
    settings.setValue("isPlain", !isFigure());
    settings.setValue("width", m_width->value());
    settings.setValue("height", m_height->value());
    settings.setValue("isDark", m_background->currentIndex() == 1);
    settings.setValue("turns", m_turns->value());
    for (const QCheckBox* box : {m_hasColorBars, m_hasScaleBars, m_hasLabels, m_hasTitles})
        settings.setValue(box->objectName(), box->isChecked());
}

void FigureDialog::done(int result)
{
    m_session.disconnect(this);
    m_previewing.reset();
    m_work.reset();
    storeChoices();
    FormDialog::done(result);
}

FigureStyle FigureDialog::chosenStyle() const
{
    return {.width = m_width->value(),
            .height = m_height->value() > 0 ? std::optional(m_height->value()) : std::nullopt,
            .background = m_background->currentIndex() == 0 ? kWhitePaper : kDarkPaper,
            .columns = static_cast<size_t>(m_columns->value()),
            .hasColorBars = m_hasColorBars->isChecked(),
            .hasScaleBars = m_hasScaleBars->isChecked(),
            .hasLabels = m_hasLabels->isChecked()};
}

std::optional<Series> FigureDialog::series() const
{
    if (!isFigure() || m_series->currentIndex() < 1)
        return std::nullopt;
    Series chosen = m_offered[m_series->currentIndex() - 1];
    chosen.count = chosen.kind == Series::Turns ? m_turns->value() : chosen.count;
    return chosen;
}

QString FigureDialog::titleInSeries(const PaneToDraw& pane, QString title) const
{
    const std::optional<Series> chosen = series();
    const PaneContents& contents = pane.pane.contents;
    if (chosen && chosen->kind == Series::Layers && !isCube(contents.descriptor.shape()))
        title.remove(", " + toQt(imageName(contents.descriptor, shownImage(contents.descriptor, contents.view))));
    if (chosen && chosen->kind == Series::Mips)
        title.remove(Pane::tr(", mip %1").arg(contents.view.level));
    for (const auto& [id, track] : m_steps.tracks) {
        if (const OpenArray* array = m_session.arrays().find(id);
            array != nullptr && chosen && chosen->kind == Series::Versions)
            title.replace(array->name(), toQt(track.name));
    }
    return title;
}

std::vector<PaneToDraw> FigureDialog::panes() const
{
    std::vector<PaneToDraw> shown = panesToDraw(m_session, m_screen.viewport);
    for (size_t index = 0; index < shown.size(); ++index) {
        std::string& title = shown[index].pane.contents.title;
        const bool isUsers =
            index < m_titles.size() && m_titles[index]->text() != m_ownTitles.value(static_cast<qsizetype>(index));
        title = (isUsers ? m_titles[index]->text().trimmed() : titleInSeries(shown[index], toQt(title))).toStdString();
        if (!m_hasTitles->isChecked())
            title.clear();
    }
    return shown;
}

QString FigureDialog::summary(const Figure& figure) const
{
    QString size = tr("%1 × %2 pixels").arg(figure.width).arg(figure.height);
    const std::optional<Series> chosen = series();
    if (!chosen)
        return size;
    return tr("%1 numbered files of %2. All have the same range%3.")
        .arg(chosen->count)
        .arg(size, m_hasTitles->isChecked() ? tr(", and each title tells the place in the run") : QString());
}

void FigureDialog::refresh()
{
    const std::vector<Pane*>& all = m_session.panes().all();
    if (all.empty())
        return reject();
    const bool hasSpacing = std::ranges::any_of(all, [](const Pane* pane) { return pane->tags().spacing.has_value(); });
    const std::optional<Series> chosen = series();
    for (QWidget* field :
         std::initializer_list<QWidget*>{m_width, m_height, m_background, m_hasColorBars, m_hasLabels, m_hasTitles})
        form()->setRowVisible(field, isFigure());
    form()->setRowVisible(m_columns, isFigure() && all.size() > 1);
    form()->setRowVisible(m_hasScaleBars, isFigure() && hasSpacing);
    for (QLineEdit* title : m_titles)
        form()->setRowVisible(title, isFigure() && m_hasTitles->isChecked());
    form()->setRowVisible(m_series, isFigure() && !m_offered.empty());
    form()->setRowVisible(m_turns, chosen && chosen->kind == Series::Turns);
    if (m_work)
        return;

    m_copy->setEnabled(true);
    if (!isFigure()) {
        m_previewing.reset();
        m_preview->setPicture(m_screen.picture());
        return showFine(tr("%1 × %2 pixels").arg(m_preview->picture().width()).arg(m_preview->picture().height()));
    }
    const std::vector<PaneToDraw> shown = panes();
    std::vector<FigurePane> laidOut(shown.size());
    std::ranges::transform(shown, laidOut.begin(), &PaneToDraw::pane);
    const Result<Figure> figure = layOutFigure(laidOut, chosenStyle());
    const bool awaitsErrors = std::ranges::any_of(
        all, [](const Pane* pane) { return pane->shows() == PaneShows::Errors && pane->holdsFrameBack(); });
    m_copy->setEnabled(figure && !awaitsErrors && !chosen);
    if (!figure || awaitsErrors)
        return showProblem(figure ? tr("The errors are still being worked out.") : toQt(figure.error().message()));
    showFine(summary(*figure));
    refreshPreview();
}

void FigureDialog::refreshPreview()
{
    m_isPreviewStale = m_previewing != nullptr;
    if (m_isPreviewStale)
        return;
    // All of a figure grows with its size, so a smaller one looks the same.
    FigureStyle small = chosenStyle();
    const double scale = std::min(std::max(m_preview->width(), 800) * devicePixelRatioF() / small.width, 1.0);
    small.width = qRound(small.width * scale);
    if (small.height)
        small.height = qRound(*small.height * scale);
    m_previewing = std::make_unique<FigureWork>(m_session.engine(), panes(), small, "");
    m_previewing->paint(false, [this](const Result<PaintedFigure>& painted) {
        m_previewing.reset();
        const bool wasCancelled = !painted && painted.error().kind == ErrorKind::Cancelled;
        if (!wasCancelled)
            m_preview->setPicture(painted ? toImage(painted->picture) : QImage());
        if (m_isPreviewStale || wasCancelled)
            refresh();
        else if (!painted)
            showFine(tr("There is no preview. %1").arg(toQt(painted.error().message())));
    });
}

} // namespace tb::ui
