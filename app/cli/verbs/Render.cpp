#include "app/cli/ArrayOptions.h"
#include "app/cli/FigureOptions.h"
#include "app/cli/Outputs.h"
#include "app/cli/Picture.h"
#include "app/cli/RenderPanes.h"
#include "app/cli/SamplerOptions.h"
#include "app/cli/TensorOptions.h"
#include "app/cli/ViewOptions.h"
#include "base/Checked.h"
#include "measure/FetchExplanation.h"
#include "measure/Seams.h"
#include "view/FetchMarks.h"
#include "view/FigurePainter.h"
#include "view/OffscreenPainting.h"
#include "view/SeamMarks.h"

#include <algorithm>

namespace tb::cli {
namespace {

/// What one picture is drawn from.
struct RenderedPanes {
    std::vector<FigurePane> panes;
    std::vector<std::vector<Texture>> sources;
};

struct RenderedPicture {
    std::vector<texel::Pixel> pixels;
    int width = 0;
    int height = 0;
    Json fields = Json::object();

    explicit RenderedPicture(const Frame& frame)
        : pixels(frame.pixels(), frame.pixels() + checkedProduct(frame.width, frame.height)), width(frame.width),
          height(frame.height)
    {
    }
};

Result<void> addSeams(Invocation& invocation, const Texture& texture, const Composition& shown,
                      Annotations& annotations)
{
    const auto isFlat = [](const texel::Panel& panel) { return panel.projection == texel::Projection::Flat; };
    if (!isCube(texture.descriptor().shape()) || !std::ranges::all_of(shown.layer().panels, isFlat))
        return fail(ErrorKind::BadArgument, "--seams is for a cubemap in the cross, image or sheet view.");
    Device& device = *TB_TRY(invocation.device());
    const size_t cubes = texture.descriptor().layers();
    for (size_t cube = 0; cube < cubes; ++cube) {
        if (cube != shown.view.layer && viewModeRow(shown.view.mode).subject != ViewSubject::AllImages)
            continue;
        const SeamReport report = TB_TRY(checkSeams(texture, shown.view.level, cube, device, invocation.progress()));
        annotations.append(seamAnnotations(shown, texture.descriptor(), report));
        invocation.report().notes({(cubes > 1 ? fmt::format("Cube {}: ", cube) : "") + report.describe()});
    }
    return {};
}

/// Those of --fetch and --seams.
Result<void> addAskedMarks(Invocation& invocation, const Texture& texture, const Composition& shown,
                           Annotations& annotations)
{
    const Arguments& arguments = invocation.arguments();
    if (arguments.has("--fetch")) {
        Device& device = *TB_TRY(invocation.device());
        const FetchExplanation fetch =
            TB_TRY(explainFetch(*texture.array, shown.view.sampling, shown.view.point, device));
        annotations.append(fetchAnnotations(shown, fetch));
    }
    if (arguments.has("--seams"))
        TB_TRY(addSeams(invocation, texture, shown, annotations));
    return {};
}

/// The marks of --fetch and --seams are for the first pane.
Result<DrawnView> drawRenderedPane(Invocation& invocation, const RenderedPanes& shown, size_t index,
                                   const Composition& composition)
{
    Device& device = *TB_TRY(invocation.device());
    DrawnView drawn = TB_TRY(drawView(shown.sources[index], composition, device, invocation.progress()));
    if (invocation.arguments().has("--no-labels"))
        drawn.annotations = withoutLabels(drawn.annotations, composition);
    if (index == 0)
        TB_TRY(addAskedMarks(invocation, shown.sources[0][0], composition, drawn.annotations));
    return drawn;
}

Result<RenderedPicture> renderPicture(Invocation& invocation, const RenderedPanes& shown,
                                      const std::optional<FigureStyle>& style)
{
    if (!style) {
        const Composition composition = compose(shown.panes[0].contents, shown.panes[0].seenIn);
        const DrawnView drawn = TB_TRY(drawRenderedPane(invocation, shown, 0, composition));
        RenderedPicture picture(drawn.frame);
        TB_TRY(paintOffscreen(drawn.annotations, picture.pixels, picture.width, composition.pixelRatio));
        return picture;
    }
    const Figure figure = TB_TRY(layOutFigure(shown.panes, *style));
    std::vector<DrawnView> drawn;
    drawn.reserve(figure.cells.size());
    for (size_t index = 0; index < figure.cells.size(); ++index)
        drawn.push_back(TB_TRY(drawRenderedPane(invocation, shown, index, figure.cells[index].composition)));
    RenderedPicture picture(TB_TRY(paintFigure(figure, drawn)));
    picture.fields = figureJson(shown.panes, figure);
    return picture;
}

void reportPicture(Report& report, const FigurePane& first, const RenderedPicture& picture)
{
    report.json()["view"] = viewModeName(first.contents.view.mode);
    report.json().update(rangeJson(first));
    report.json().update({{"width", picture.width}, {"height", picture.height}});
    report.json().update(picture.fields);
}

Result<void> holdRangesOfSeries(Invocation& invocation, const std::vector<LoadedPane>& loaded, const Series& series,
                                std::vector<FigurePane>& panes)
{
    Device& device = *TB_TRY(invocation.device());
    std::vector<SeriesRanges> found(panes.size());
    for (size_t pane = 0; pane < panes.size(); ++pane) {
        for (size_t index = 0; needsRanges(panes[pane], series) && index < series.count; ++index) {
            const std::vector<Texture> sources =
                TB_TRY(sourcesInSeries(panes[pane], loaded[pane].inputs, series, index, device, invocation.progress()));
            found[pane].widen(TB_TRY(findRanges(panes[pane], series, sources, device, invocation.progress())));
        }
    }
    holdRanges(panes, found);
    return {};
}

Result<void> writeSeries(Invocation& invocation, const std::vector<LoadedPane>& loaded, RenderedPanes shown,
                         const std::optional<FigureStyle>& style, const Series& series)
{
    const Path name = invocation.arguments().text("--output");
    const std::vector<Path> paths = seriesFiles(name, series.count);
    TB_TRY(checkSeriesFiles(invocation.arguments(), paths));
    TB_TRY(holdRangesOfSeries(invocation, loaded, series, shown.panes));
    // Starting it once spares each picture that. One that needs it and cannot have it says so.
    const Result<std::shared_ptr<void>> text = startText();
    Device& device = *TB_TRY(invocation.device());
    const std::vector<FigurePane> held = shown.panes;
    OutputSet files(ifExistsOf(invocation.arguments()));
    Report& report = invocation.report();
    for (size_t index = 0; index < series.count; ++index) {
        TB_TRY(invocation.progress().check());
        for (size_t pane = 0; pane < held.size(); ++pane) {
            shown.panes[pane] = paneInSeries(held[pane], series, index);
            if (series.changesValues())
                shown.sources[pane] = TB_TRY(
                    sourcesInSeries(held[pane], loaded[pane].inputs, series, index, device, invocation.progress()));
        }
        RenderedPicture picture = TB_TRY(renderPicture(invocation, shown, style));
        if (index == 0)
            reportPicture(report, held[0], picture);
        TB_TRY(addPng(files, std::move(picture.pixels), picture.width, paths[index]));
    }
    TB_TRY(files.commit());
    for (const Path& path : paths)
        report.addFile(path.string());
    // Loading has said that the array is the first slice.
    if (series.kind == Series::Slider)
        report.notes({fmt::format("The series has every slice along axis {}.", series.axis)});
    report.notes(noteRestOfLongerSeries(name, series.count));
    report.line("wrote {} to {} ({} pictures)", paths.front().string(), paths.back().string(), paths.size());
    return {};
}

Result<Answer> runRender(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    ImportRequest input = withOneSlice(TB_TRY(readInputOptions(arguments)));
    const Path output = TB_TRY(readOutputOptions(arguments)).path;
    if (!arguments.has("--series-of"))
        TB_TRY(checkReportFiles(arguments, {"--output"}));
    else if (toLower(output.extension().string()) != ".png")
        return fail(ErrorKind::BadArgument, "A series is written as PNG files. Give -o a name that ends in .png.");
    input.output.mayBeNumbered = false;
    const std::optional<FigureStyle> style = TB_TRY(readFigureStyle(arguments));
    const Arguments viewArguments = argumentsForView(arguments, style);
    const std::vector<LoadedPane> loaded = TB_TRY(loadPanes(invocation, input, viewArguments));
    RenderedPanes shown;
    for (const LoadedPane& each : loaded) {
        shown.panes.push_back(each.pane);
        shown.sources.push_back(each.sources);
    }
    TB_TRY(readTitles(arguments, shown.panes));
    if (const std::optional<Series> series = TB_TRY(readSeries(arguments, shown.panes[0]))) {
        TB_TRY(writeSeries(invocation, loaded, shown, style, *series));
        return Answer::Yes;
    }
    RenderedPicture picture = TB_TRY(renderPicture(invocation, shown, style));
    const Path file = TB_TRY(savePicture(invocation, std::move(picture.pixels), picture.width, output));
    reportPicture(invocation.report(), shown.panes[0], picture);
    invocation.report().addFile(file.string());
    invocation.report().line("wrote {} ({}x{})", file.string(), picture.width, picture.height);
    return Answer::Yes;
}

} // namespace

Verb renderVerb()
{
    const Options output{{"-o,--output", "PNG", "The picture to write"}};
    const Options extras{{"--seams", "", "Score a cube's edges, and mark the bad ones"},
                         {"--no-labels", "", "Leave out names, legends, grids and axes"}};
    return {"render", "Draw one of the window's views into a picture or a figure",
            "texelbench-cli render scan.tif -o scan.png --view max --colormap inferno",
            inputOptions() + output + viewOptions() + extras + paneOptions() + figureOptions() + samplerOptions() +
                partOptions() + forceOption(),
            runRender};
}

} // namespace tb::cli
