// What the buttons of FigureDialog do.

#include "ui/common/FileChooser.h"
#include "ui/common/Saving.h"
#include "ui/figure/FigureDialog.h"
#include "ui/state/Frames.h"
#include "ui/state/Session.h"
#include "ui/widgets/QtText.h"

#include <QClipboard>
#include <QGuiApplication>

namespace tb::ui {

QString FigureDialog::suggestedName() const
{
    return fromPath(fileNameFor(*m_session.current()).stem()) + (isFigure() ? "-figure.png" : "-view.png");
}

void FigureDialog::beginWork()
{
    m_work = std::make_unique<FigureWork>(m_session.engine(), panes(), chosenStyle(),
                                          tr("Exporting the view").toStdString());
    connect(m_work.get(), &FigureWork::advanced, m_progress,
            [this](double share) { m_progress->setValue(qRound(100 * share)); });
    m_progress->setValue(0);
    m_progressRow->setVisible(series().has_value());
    for (int index = 0; index < form()->count(); ++index)
        form()->itemAt(index)->widget()->setEnabled(false);
    m_copy->setEnabled(false);
    enableUnless(findChild<QPushButton*>("accept"), tr("The view is being exported."));
}

void FigureDialog::endWork(const Result<void>& outcome)
{
    const QString remark = outcome ? QString()
                                   : (outcome.error().kind == ErrorKind::Cancelled ? tr("Stopped. No file was written.")
                                                                                   : toQt(outcome.error().message()));
    m_work.reset();
    m_progressRow->hide();
    for (int index = 0; index < form()->count(); ++index)
        form()->itemAt(index)->widget()->setEnabled(true);
    refresh();
    // The user may try again, so the button stays enabled.
    if (!remark.isEmpty()) {
        showFine(remark);
        setProblemText(findChild<QLabel*>("feedback"), remark, outcome.error().kind != ErrorKind::Cancelled);
    }
}

void FigureDialog::withPicture(bool makesPng, const std::function<void(const QImage&, const std::string&)>& use)
{
    if (!isFigure()) {
        const QImage picture = m_screen.picture();
        return use(picture, makesPng ? asPng(picture) : std::string());
    }
    beginWork();
    m_work->paint(makesPng, [this, use](const Result<PaintedFigure>& painted) {
        endWork(painted ? Result<void>() : Failure(painted.error()));
        if (painted)
            use(toImage(painted->picture), painted->png);
    });
}

void FigureDialog::copyPicture()
{
    withPicture(false, [this](const QImage& picture, const std::string& /*png*/) {
        QGuiApplication::clipboard()->setImage(picture);
        showFine(tr("Copied %1 × %2 pixels to the clipboard.").arg(picture.width()).arg(picture.height()));
    });
}

void FigureDialog::savePicture()
{
    withPicture(true, [this](const QImage& /*picture*/, const std::string& png) {
        saveAs(this, windowTitle(), suggestedName(), tr("PNG (*.png)"), png, [this](const Result<Path>& saved) {
            if (!saved)
                return endWork(Failure(saved.error()));
            m_session.tell({Severity::Success, tr("Saved the view as %1.").arg(fromPath(*saved))});
            FormDialog::accept();
        });
    });
}

void FigureDialog::saveSeries(const Series& series, const Path& name)
{
    const std::vector<Path> paths = seriesFiles(name, series.count);
    askToReplace(this, paths, {}, [=, this](IfExists ifExists) {
        beginWork();
        m_work->saveSeries(series, m_steps, paths, ifExists, [=, this](const Result<void>& saved) {
            if (!saved)
                return endWork(saved);
            const Notes rest = noteRestOfLongerSeries(name, paths.size());
            m_session.tell({rest.empty() ? Severity::Success : Severity::Warning,
                            tr("Saved %1 pictures, %2 to %3. %4")
                                .arg(paths.size())
                                .arg(fromPath(paths.front()), fromPath(paths.back().filename()), toQt(notesText(rest)))
                                .trimmed()});
            FormDialog::accept();
        });
    });
}

void FigureDialog::accept()
{
    const std::optional<Series> chosen = series();
    if (!chosen)
        return savePicture();
    chooseFileToSave(this, windowTitle(), suggestedName(), tr("PNG (*.png)"),
                     [this, chosen](const Path& name) { saveSeries(*chosen, name); });
}

} // namespace tb::ui
