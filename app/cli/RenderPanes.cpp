#include "app/cli/RenderPanes.h"

#include "app/cli/FigureOptions.h"
#include "app/cli/LoadAndSave.h"
#include "app/cli/OverlayOptions.h"
#include "app/cli/SamplerOptions.h"
#include "app/cli/ViewOptions.h"
#include "io/Folders.h"
#include "measure/Compare.h"
#include "measure/Statistics.h"
#include "tensor/Slice.h"
#include "view/AutoRange.h"
#include "view/FigureBars.h"
#include "view/FigureSeries.h"
#include "view/Linking.h"

#include <algorithm>
#include <cmath>

namespace tb::cli {
namespace {

Result<void> checkPaneOptions(const Arguments& arguments)
{
    for (const char* option : {"--wipe", "--error"}) {
        if (arguments.has(option) && !arguments.has("--against"))
            return fail(ErrorKind::BadArgument, "{} needs a second input. Name it with --against.", option);
    }
    if (arguments.has("--wipe") && arguments.has("--error"))
        return fail(ErrorKind::BadArgument, "--wipe shows the values, and --error their errors. Choose one.");
    if (const size_t panes = arguments.all("--beside").size() + 1; panes > kMostPanes)
        return fail(ErrorKind::BadArgument, "A figure has up to {} panes, and --beside makes {}.", kMostPanes, panes);
    if (arguments.has("--against") && !arguments.has("--wipe") &&
        (hasSamplerOptions(arguments) || arguments.has("--fetch") || arguments.has("--through-sampler") ||
         arguments.has("--seams")))
        return fail(ErrorKind::BadArgument,
                    "A heat map has no sampler and no seams. Leave those options out, or add --wipe.");
    return {};
}

ViewedArray asViewed(const LoadedPane& loaded)
{
    return {loaded.inputs[0].descriptor(), loaded.inputs[0].tags, loaded.pane.contents.view};
}

class PaneLoader {
public:
    PaneLoader(Invocation& invocation, const ImportRequest& input, const Arguments& viewArguments)
        : m_invocation(invocation), m_arguments(viewArguments), m_input(input), m_progress(invocation.progress())
    {
    }

    Result<std::vector<LoadedPane>> load()
    {
        TB_TRY(checkPaneOptions(m_arguments));
        if (m_arguments.has("--against") && !m_arguments.has("--wipe"))
            m_error = ErrorView::Absolute;
        TB_TRY(m_arguments.read("--error", m_error,
                                [](auto text) { return parseEnum<ErrorView>(text, kErrorViewNames); }));
        const Texture first = TB_TRY(loadWith(m_input));
        m_device = TB_TRY(m_invocation.device());
        if (m_arguments.has("--figure") && m_input.inputs.size() > 1 && !m_arguments.has("--series-of") &&
            first.descriptor().shape() == Shape::TwoDLayered)
            m_invocation.report().notes({"The inputs are the layers of one array. --beside gives each its own pane."});
        if (m_arguments.has("--against"))
            m_reference = TB_TRY(loadLikeInput(m_arguments.text("--against")));
        m_overlay = TB_TRY(loadOverlay(m_invocation, m_input));
        TB_TRY(addPane(first, m_input.inputs.empty() ? Path() : m_input.inputs.front(), m_reference.has_value()));
        for (const std::string& path : m_arguments.all("--beside")) {
            const bool isReference = m_reference && isSameFile(path, m_arguments.text("--against"));
            const Texture texture = isReference ? *m_reference : TB_TRY(loadLikeInput(path));
            TB_TRY(attempting("show " + path, addPane(texture, path, m_reference && !isReference)));
        }
        for (LoadedPane& loaded : m_panes)
            TB_TRY(takeSources(loaded));
        shareRanges();
        return std::move(m_panes);
    }

private:
    Result<Texture> loadWith(const ImportRequest& request)
    {
        const ImportPlan plan = TB_TRY(planInput(m_invocation, request));
        return loadInput(m_invocation, plan);
    }

    Result<Texture> loadLikeInput(const Path& path)
    {
        ImportRequest request = m_input;
        request.inputs = {path};
        return loadWith(request);
    }

    /// The file's own name, unless another input has it too.
    std::string nameOf(const Path& path) const
    {
        const auto last = [](const Path& each) { return (each.has_filename() ? each : each.parent_path()).filename(); };
        for (const char* option : {"IN", "--beside", "--against", "--overlay"}) {
            for (const Path other : m_arguments.all(option)) {
                if (other != path && last(other) == last(path))
                    return path.string();
            }
        }
        return last(path).string();
    }

    std::string titleOf(const Path& path, const FigurePane& pane) const
    {
        const std::string& entry = m_input.reading.entry;
        const std::string name = nameOf(path) + (entry.empty() ? "" : ", " + entry);
        if (pane.error)
            return name + ": " + errorCaption(*pane.error);
        if (pane.contents.second)
            return fmt::format("{} | {}", name, nameOf(m_arguments.text("--against")));
        return m_overlay ? fmt::format("{} with {}", name, nameOf(m_arguments.text("--overlay"))) : name;
    }

    Result<void> addPane(const Texture& texture, const Path& path, bool isCompared)
    {
        const Descriptor& descriptor = texture.descriptor();
        LoadedPane loaded{{{descriptor, texture.tags}}, {texture}};
        FigurePane& pane = loaded.pane;
        pane.slice = texture.tensor ? std::optional(texture.tensor->info()) : std::nullopt;
        std::optional<Comparison> comparison;
        if (isCompared) {
            TB_TRY(checkComparable(descriptor, m_reference->descriptor()));
            loaded.inputs.push_back(*m_reference);
            Wipe wipe;
            TB_TRY(m_arguments.read("--wipe", wipe.share, std::bind_front(parseWithin, SettingLimits{0, 1})));
            pane.contents.second = {m_reference->descriptor(), m_reference->tags, wipe};
        }
        if (isCompared && m_error) {
            comparison =
                TB_TRY(compareArrays(texture, *m_reference, *m_device, m_progress, basisFor(m_input.keepValues)));
            pane.error = m_error;
            pane.basis = comparison->basis;
            if (m_error != ErrorView::Ssim)
                pane.contents.second->shownAs = Errors{static_cast<texel::ErrorMeasure>(*m_error), pane.basis};
            pane.contents.view = withErrorTone(defaultView(descriptor), *m_error, !std::isfinite(comparison->maxAbs));
        } else {
            pane.contents.view = TB_TRY(openingView(texture, *m_device, m_progress));
        }
        TB_TRY(m_panes.empty() ? readFirstView(loaded) : followFirstView(loaded));
        if (comparison)
            pane.map = ErrorMap::of(*m_error, pane.contents.view.channels, pane.slice,
                                    m_reference->tensor ? std::optional(m_reference->tensor->info()) : std::nullopt);
        if (comparison && pane.contents.view.autoRange && m_error != ErrorView::Ssim)
            pane.contents.view.range = TB_TRY(rangeOfErrors(loaded, *comparison));
        if (!comparison && !m_arguments.has("--marks") && readFigureStyle(m_arguments).value_or(std::nullopt))
            TB_TRY(markNans(texture, pane.contents.view));
        if (pane.contents.view.rangesEachImage && !comparison)
            pane.contents.view.imageRanges =
                TB_TRY(findImageRanges(texture, pane.contents.view, *m_device, m_progress));
        if (m_overlay) {
            TB_TRY(checkOverlaySuits(pane.contents));
            pane.contents.overlay = m_overlay->array;
            loaded.inputs.push_back(m_overlay->texture);
        }
        pane.contents.title = titleOf(path, pane);
        m_panes.push_back(std::move(loaded));
        return {};
    }

    /// A color bar would give a NaN's black the least value.
    Result<void> markNans(const Texture& texture, ViewSettings& view)
    {
        const Statistics found = TB_TRY(
            computeStatistics(texture, wholeLevel(texture.descriptor(), view.level), false, *m_device, m_progress));
        if (std::ranges::any_of(found.channels, [](const ChannelStatistics& each) { return each.nans > 0; }))
            view.marks |= texel::mark::kNan;
        return {};
    }

    Result<void> checkOverlaySuits(const PaneContents& contents) const
    {
        if (isVolumeRendering(contents.view.mode))
            return fail(ErrorKind::BadArgument, "The {} view has no overlay.", viewModeName(contents.view.mode));
        return checkOverlay(contents.descriptor, m_overlay->array.descriptor);
    }

    bool asksForAutomaticRange() const
    {
        const std::string range = toLower(m_arguments.text("--range"));
        return range == "auto" || range.starts_with("percentile") ||
               (range.empty() && m_arguments.text("--range-of") == "tensor");
    }

    Result<void> readFirstView(LoadedPane& loaded)
    {
        const Texture& texture = loaded.inputs[0];
        ViewSettings& view = loaded.pane.contents.view;
        // The range of errors depends on options that are yet to be read.
        const AutoRange autoRange = [&]() -> Result<std::optional<ValueRange>> {
            return loaded.pane.error ? view.range : findAutoRange(texture, view, *m_device, m_progress);
        };
        loaded.pane.seenIn =
            TB_TRY(readView(m_arguments, texture.descriptor(), texture.tags, autoRange, view, m_invocation.report()));
        view.autoRange = asksForAutomaticRange() || (view.autoRange && !m_arguments.has("--range"));
        return {};
    }

    /// As linked panes do. Values of another kind keep their own range, unless the options give one.
    Result<void> followFirstView(LoadedPane& loaded)
    {
        const ViewedArray leader = asViewed(m_panes.front());
        ViewedArray own = asViewed(loaded);
        const ViewSettings opening = own.view;
        const bool isModeMeant = m_arguments.has("--view") || own.descriptor.shape() == leader.descriptor.shape();
        if (isModeMeant && viewModeRow(leader.view.mode).suits(own.descriptor))
            own.view.mode = leader.view.mode;
        own.view.level = std::min(leader.view.level, own.descriptor.levelCount() - 1);
        own.view.hasSquareTexels = leader.view.hasSquareTexels;
        own.view.smooth = leader.view.smooth;
        own.view.density = leader.view.density;
        own.view = withSpacing(own.descriptor, own.tags, own.view);
        takePosition(leader, own);
        takeSlice(leader, own);
        if (loaded.pane.error) {
            copyTone(leader.view, own.view);
            own.view.marks |= opening.marks;
        } else if (!m_error && canShareTone(leader, own)) {
            takeTone(leader, own);
            if (!haveLikeValues(leader, own) && !m_arguments.has("--range"))
                std::tie(own.view.range, own.view.autoRange) = std::pair(opening.range, opening.autoRange);
            if (own.view.autoRange)
                own.view.range = TB_TRY(findAutoRange(loaded.inputs[0], own.view, *m_device, m_progress));
        }
        loaded.pane.contents.view = own.view;
        loaded.pane.seenIn = m_panes.front().pane.seenIn;
        return {};
    }

    Result<std::optional<ValueRange>> rangeOfErrors(const LoadedPane& loaded, const Comparison& comparison)
    {
        const PaneContents& contents = loaded.pane.contents;
        // Next to others, an array without errors has no say in the range.
        if (comparison.largestFinite == 0 && !loaded.pane.map)
            return std::nullopt;
        if (m_error == ErrorView::Absolute && !loaded.pane.map && !m_arguments.has("--show") &&
            !contents.view.percentiles && contents.view.scale != Scale::Log)
            return ValueRange{0, comparison.largestFinite};
        return findErrorRange(loaded.inputs[0], loaded.inputs[1], std::get<Errors>(contents.second->shownAs),
                              contents.view, *m_device, m_progress);
    }

    void shareRanges()
    {
        for (LoadedPane& one : m_panes) {
            std::optional<ValueRange>& range = one.pane.contents.view.range;
            for (const LoadedPane& other : m_panes) {
                const ViewSettings& view = other.pane.contents.view;
                if (one.pane.contents.view.autoRange && view.autoRange && one.pane.error == other.pane.error &&
                    (one.pane.error || haveLikeValues(asViewed(one), asViewed(other))))
                    range = widerRange(range, view.range);
            }
        }
    }

    Result<void> takeSources(LoadedPane& loaded)
    {
        loaded.sources = TB_TRY(sourcesInSeries(loaded.pane, loaded.inputs, {}, 0, *m_device, m_progress));
        if (!loaded.pane.map)
            return {};
        PaneContents& contents = loaded.pane.contents;
        const Texture& map = loaded.sources[0];
        if (contents.view.level >= map.descriptor().levelCount())
            return fail(ErrorKind::BadArgument, "The map of the SSIM has no mip level {}.", contents.view.level);
        contents.second.reset();
        contents.descriptor = map.descriptor();
        contents.tags = map.tags;
        contents.view = viewOfErrorMap(map.descriptor(), contents.view);
        if (contents.view.autoRange && loaded.pane.error == ErrorView::Ssim)
            contents.view.range = TB_TRY(findAutoRange(map, contents.view, *m_device, m_progress));
        return {};
    }

    Invocation& m_invocation;
    const Arguments& m_arguments;
    const ImportRequest& m_input;
    Progress& m_progress;
    Device* m_device = nullptr;
    std::optional<ErrorView> m_error;
    std::optional<Texture> m_reference;
    std::optional<LoadedOverlay> m_overlay;
    std::vector<LoadedPane> m_panes;
};

} // namespace

Options paneOptions()
{
    return Options{{"--against", "IN", "Show the error against this reference as a heat map"},
                   {"--error", "KIND", "absolute (the default), signed, squared, relative or ssim"},
                   {"--wipe", "SHARE", "Instead, show the reference from this share of the width on"},
                   {"--beside", "IN", "One more pane of a figure, with the same position, slice and range", true}} +
           overlayOptions();
}

Result<std::vector<LoadedPane>> loadPanes(Invocation& invocation, const ImportRequest& input,
                                          const Arguments& viewArguments)
{
    return PaneLoader(invocation, input, viewArguments).load();
}

} // namespace tb::cli
