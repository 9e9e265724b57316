#pragma once

#include "ui/figure/FigurePreview.h"
#include "ui/figure/FigureWork.h"
#include "ui/widgets/FormDialog.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

namespace tb::ui {

/// Export View: the panes as a figure or as they are on the screen, into a file, a numbered series or the clipboard.
class FigureDialog : public FormDialog {
    Q_OBJECT

public:
    struct Screen {
        Viewport viewport; ///< Of each pane.
        size_t columns = 1;
        std::function<QImage()> picture;
    };

    /// The session has at least one pane.
    FigureDialog(QWidget* parent, Session& session, Screen screen, RecordedSteps steps);

    void accept() override;
    void done(int result) override;

protected:
    void refresh() override;

private:
    void addRows();
    void offerSeries();
    void restoreChoices();
    void storeChoices() const;

    bool isFigure() const { return m_kind->currentIndex() == 0; }
    FigureStyle chosenStyle() const;
    std::optional<Series> series() const;
    /// As they are now, with the user's titles.
    std::vector<PaneToDraw> panes() const;
    /// Leaves out what the series is about to say.
    QString titleInSeries(const PaneToDraw& pane, QString title) const;
    QString summary(const Figure& figure) const;
    QString suggestedName() const;

    void refreshPreview();
    /// Makes the picture in its full size.
    void withPicture(bool makesPng, const std::function<void(const QImage&, const std::string& png)>& use);
    void copyPicture();
    void savePicture();
    void saveSeries(const Series& series, const Path& name);
    void beginWork();
    void endWork(const Result<void>& outcome);

    Session& m_session;
    Screen m_screen;
    RecordedSteps m_steps;
    std::vector<Series> m_offered;
    std::unique_ptr<FigureWork> m_previewing;
    bool m_isPreviewStale = false;
    std::unique_ptr<FigureWork> m_work;

    QComboBox* m_kind = named(new QComboBox, "figureKind", tr("Picture"));
    QSpinBox* m_width = named(new QSpinBox, "figureWidth", tr("Width"));
    QSpinBox* m_height = named(new QSpinBox, "figureHeight", tr("Height"));
    QComboBox* m_background = named(new QComboBox, "figureBackground", tr("Background"));
    QSpinBox* m_columns = named(new QSpinBox, "figureColumns", tr("Columns"));
    QCheckBox* m_hasColorBars = named(new QCheckBox(tr("Color &bars and key")), "figureColorBars");
    QCheckBox* m_hasScaleBars = named(new QCheckBox(tr("Sc&ale bars")), "figureScaleBars");
    QCheckBox* m_hasLabels = named(new QCheckBox(tr("&Labels and grids")), "figureLabels");
    QCheckBox* m_hasTitles = named(new QCheckBox(tr("&Titles")), "figureTitles");
    std::vector<QLineEdit*> m_titles;
    QStringList m_ownTitles; ///< What those began with.
    QComboBox* m_series = named(new QComboBox, "figureSeries", tr("Series"));
    QSpinBox* m_turns = named(new QSpinBox, "figureTurns", tr("Pictures in a full turn"));
    FigurePreview* m_preview = named(new FigurePreview, "figurePreview", tr("Preview"));
    QProgressBar* m_progress = named(new QProgressBar, "figureProgress", tr("Progress"));
    QPushButton* m_stop = named(new QPushButton(tr("Stop")), "figureStop");
    QWidget* m_progressRow = row({m_progress, m_stop});
    QPushButton* m_copy = nullptr;
};

} // namespace tb::ui
