#pragma once

#include "engine/Engine.h"
#include "engine/jobs/FigureJobs.h"
#include "io/OutputSet.h"

#include <map>

namespace tb::ui {

class Session;

/// A pane on the canvas, as it is at one moment.
struct PaneToDraw {
    FigurePane pane;
    JobTarget sources;
    JobTarget inputs;            ///< See sourcesInSeries().
    std::vector<ArrayId> arrays; ///< The open array that each input is, or is a copy of.
};

std::vector<PaneToDraw> panesToDraw(Session& session, const Viewport& seenIn);

/// What the arrays on the canvas held at the steps of a capture or of a running program.
struct RecordedSteps {
    struct Track {
        std::string name; ///< Of the array, without any step.
        std::vector<ArrayVersion> versions;
    };

    std::vector<std::string> names; ///< "step 12".
    std::map<ArrayId, Track> tracks;
};

/// Has the devices draw figures, and leaves the arrays and their views as they are. Deleting it cancels the work, and
/// no callback follows. A callback may delete it.
class FigureWork : public QObject {
    Q_OBJECT

public:
    using Painted = std::function<void(const Result<PaintedFigure>&)>;
    using Saved = std::function<void(const Result<void>&)>;

    /// With a title, the status bar shows the work. Without one, a command to an array cancels it.
    FigureWork(Engine& engine, std::vector<PaneToDraw> panes, const FigureStyle& style, std::string title);
    ~FigureWork() override;

    void paint(bool makesPng, const Painted& done);
    /// The files land together at the end.
    void saveSeries(const Series& series, RecordedSteps steps, std::vector<Path> paths, IfExists ifExists, Saved done);

Q_SIGNALS:
    /// From 0 to 1.
    void advanced(double share);

private:
    PaneAtStep stepOf(size_t pane, size_t index) const;
    const JobTarget& targetOf(size_t pane) const;
    void paintPicture(size_t index, bool makesPng, const Painted& done);
    void drawCells(size_t index, PaintFigure request, const Painted& done);
    /// `place` counts the panes of all pictures.
    void findRangesFrom(size_t place);
    void savePicturesFrom(size_t index);
    void finish(const Result<void>& outcome);

    Engine& m_engine;
    std::vector<PaneToDraw> m_panes;
    FigureStyle m_style;
    std::string m_title;
    JobId m_job = JobId::None;

    std::optional<Series> m_series;
    RecordedSteps m_steps;
    std::vector<Path> m_paths;
    std::optional<OutputSet> m_files;
    std::vector<SeriesRanges> m_ranges;
    double m_shareOfRanges = 0;
    Saved m_saved;
};

} // namespace tb::ui
