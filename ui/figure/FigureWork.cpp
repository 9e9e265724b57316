#include "ui/figure/FigureWork.h"

#include "ui/state/Session.h"
#include "ui/state/ShownContents.h"
#include "view/FigureFraming.h"

#include <algorithm>
#include <cmath>

namespace tb::ui {
namespace {

PaneToDraw paneToDraw(Session& session, const Pane& pane, const Viewport& seenIn)
{
    const ShownContents shown = contentsOf(session, pane);
    const Comparer* comparer = pane.comparer();
    const OpenArray& first = pane.shows() == PaneShows::Reference ? *comparer->second() : pane.array();
    PaneToDraw drawn{{.contents = shown.contents, .seenIn = seenIn, .slice = first.slice()},
                     shown.sources,
                     shown.sources,
                     {first.id()}};
    const bool showsErrors = pane.shows() == PaneShows::Errors;
    const bool showsMap = showsErrors && pane.errorMapArray() != nullptr && comparer->jobTarget();
    if (showsMap) {
        drawn.inputs = *comparer->jobTarget();
        drawn.pane.map = pane.errorMap();
        drawn.pane.basis = pane.errors().basis;
    }
    if (showsMap || shown.contents.second) {
        drawn.arrays.push_back(comparer->second()->id());
        drawn.pane.error = showsErrors ? std::optional(pane.errorView()) : std::nullopt;
    }
    // The divider stays at its place in the picture, although the room around that is cut away.
    if (pane.shows() == PaneShows::Wipe && shown.contents.second)
        drawn.pane.contents.second->shownAs = Wipe{Framing(drawn.pane).shareAt(pane.wipe())};
    if (shown.contents.overlay) {
        drawn.arrays.push_back(pane.overlay()->array->id());
        drawn.inputs.arrays.resize(drawn.arrays.size(), shown.sources.arrays.back());
    }
    return drawn;
}

} // namespace

std::vector<PaneToDraw> panesToDraw(Session& session, const Viewport& seenIn)
{
    std::vector<PaneToDraw> panes;
    for (const Pane* pane : session.panes().all())
        panes.push_back(paneToDraw(session, *pane, seenIn));
    return panes;
}

FigureWork::FigureWork(Engine& engine, std::vector<PaneToDraw> panes, const FigureStyle& style, std::string title)
    : m_engine(engine), m_panes(std::move(panes)), m_style(style), m_title(std::move(title))
{
}

FigureWork::~FigureWork()
{
    m_engine.cancel(m_job);
}

const JobTarget& FigureWork::targetOf(size_t pane) const
{
    return m_series && m_series->changesValues() ? m_panes[pane].inputs : m_panes[pane].sources;
}

PaneAtStep FigureWork::stepOf(size_t pane, size_t index) const
{
    PaneAtStep step{m_panes[pane].pane, m_series.value_or(Series()), index};
    // A map of the similarity that is at hand is drawn as any array is.
    if (!step.series.changesValues())
        step.pane.error.reset();
    for (size_t input = 0; step.series.kind == Series::Versions && input < m_panes[pane].arrays.size(); ++input) {
        const auto track = m_steps.tracks.find(m_panes[pane].arrays[input]);
        step.versions.push_back(track != m_steps.tracks.end() ? track->second.versions[index] : ArrayVersion());
    }
    return step;
}

void FigureWork::paint(bool makesPng, const Painted& done)
{
    paintPicture(0, makesPng, done);
}

void FigureWork::paintPicture(size_t index, bool makesPng, const Painted& done)
{
    std::vector<FigurePane> panes;
    for (const PaneToDraw& each : m_panes) {
        panes.push_back(m_series ? paneInSeries(each.pane, *m_series, index) : each.pane);
        const bool isRecorded =
            std::ranges::any_of(each.arrays, [this](ArrayId id) { return m_steps.tracks.contains(id); });
        if (std::string& title = panes.back().contents.title; isRecorded && !title.empty())
            title += ", " + m_steps.names[index];
    }
    const Result<Figure> figure = layOutFigure(panes, m_style);
    if (!figure)
        return done(Failure(figure.error()));
    drawCells(index, {*figure, {}, makesPng}, done);
}

void FigureWork::drawCells(size_t index, PaintFigure request, const Painted& done)
{
    const size_t cell = request.drawn.size();
    if (cell == m_panes.size()) {
        m_job = m_engine.run({}, std::move(request), m_title, this, done);
        return;
    }
    const DrawStep draw{stepOf(cell, index), request.figure.cells[cell].composition};
    m_job =
        m_engine.run(targetOf(cell), draw, m_title, this, [this, index, request, done](const Result<DrawnView>& drawn) {
            if (!drawn)
                return done(Failure(drawn.error()));
            PaintFigure next = request;
            next.drawn.push_back(*drawn);
            drawCells(index, std::move(next), done);
        });
}

void FigureWork::saveSeries(const Series& series, RecordedSteps steps, std::vector<Path> paths, IfExists ifExists,
                            Saved done)
{
    m_series = series;
    m_steps = series.kind == Series::Versions ? std::move(steps) : RecordedSteps();
    m_paths = std::move(paths);
    m_files.emplace(ifExists);
    m_ranges.assign(m_panes.size(), {});
    m_saved = std::move(done);
    findRangesFrom(0);
}

void FigureWork::findRangesFrom(size_t place)
{
    const size_t end = m_panes.size() * m_series->count;
    while (place < end && !needsRanges(m_panes[place % m_panes.size()].pane, *m_series))
        ++place;
    if (place == end) {
        std::vector<FigurePane> held(m_panes.size());
        std::ranges::transform(m_panes, held.begin(), &PaneToDraw::pane);
        holdRanges(held, m_ranges);
        for (size_t pane = 0; pane < held.size(); ++pane)
            m_panes[pane].pane = held[pane];
        return savePicturesFrom(0);
    }
    m_shareOfRanges = 0.2;
    Q_EMIT advanced(m_shareOfRanges * static_cast<double>(place) / static_cast<double>(end));
    const size_t pane = place % m_panes.size();
    m_job = m_engine.run(targetOf(pane), FindStepRanges{stepOf(pane, place / m_panes.size())}, m_title, this,
                         [this, pane, place](const Result<SeriesRanges>& found) {
                             if (!found)
                                 return finish(Failure(found.error()));
                             m_ranges[pane].widen(*found);
                             findRangesFrom(place + 1);
                         });
}

void FigureWork::savePicturesFrom(size_t index)
{
    if (index == m_paths.size())
        return finish(m_files->commit());
    Q_EMIT advanced(std::lerp(m_shareOfRanges, 1.0, static_cast<double>(index) / static_cast<double>(m_paths.size())));
    paintPicture(index, true, [this, index](const Result<PaintedFigure>& painted) {
        const Result<void> added =
            painted ? m_files->addText(m_paths[index], painted->png) : Result<void>(Failure(painted.error()));
        added ? savePicturesFrom(index + 1) : finish(added);
    });
}

void FigureWork::finish(const Result<void>& outcome)
{
    m_files.reset();
    std::exchange(m_saved, {})(outcome);
}

} // namespace tb::ui
