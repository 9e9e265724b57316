#include "app/cli/OverlayOptions.h"

#include "app/cli/ArrayOptions.h"
#include "app/cli/LoadAndSave.h"
#include "app/cli/TensorOptions.h"
#include "app/cli/ViewOptions.h"
#include "tensor/Slice.h"
#include "view/AutoRange.h"

namespace tb::cli {
namespace {

/// An overlay has the input's geometry, and its own format and meaning.
ImportRequest overlayRequest(const ImportRequest& input, const Path& path)
{
    ImportRequest request = withOneSlice({.inputs = {path},
                                          .selection = input.selection,
                                          .shape = input.shape,
                                          .layout = input.layout,
                                          .faces = input.faces,
                                          .grid = input.grid,
                                          .yawDegrees = input.yawDegrees,
                                          .mirror = input.mirror,
                                          .output = input.output});
    request.reading.slice = {.axes = input.reading.slice.axes, .index = input.reading.slice.index};
    return request;
}

Result<ValueRange> parseOverlayRange(std::string_view text)
{
    const std::vector<double> ends = TB_TRY(parseFinites(text, 2, 2));
    if (ends[0] == ends[1])
        return fail(ErrorKind::BadArgument, "The two ends must differ.");
    return ValueRange{ends[0], ends[1]};
}

/// A mask often lacks the channels of its picture, and one mask may serve every slice.
Result<Texture> loadOverlaid(Invocation& invocation, ImportRequest request)
{
    const auto load = [&] {
        return planInput(invocation, request).and_then(std::bind_front(loadInput, std::ref(invocation)));
    };
    Result<Texture> alike = load();
    if (alike || alike.error().kind == ErrorKind::Cancelled)
        return alike;
    if (std::erase(request.reading.slice.axes, role::kChannel) > 0) {
        if (Result<Texture> plain = load())
            return plain;
    }
    request.reading.slice = {};
    request.shape.reset();
    const Result<Texture> alone = load();
    return alone && (!alone->tensor || alone->tensor->info().isWhole()) ? alone : alike;
}

} // namespace

Options overlayOptions()
{
    return {{"--overlay", "IN", "Lay this mask, these labels or this heat map over the picture"},
            {"--overlay-style", "STYLE", "fill, outline or heat; by default heat for floats, and else fill"},
            {"--opacity", "SHARE", "Of the overlay, from 0 to 1; 0.5 by default, and 1 for outlines"},
            {"--overlay-range", "LOW,HIGH", "Of an overlaid heat map"},
            {"--overlay-colormap", "MAP", "Likewise; inferno by default"}};
}

Result<std::optional<LoadedOverlay>> loadOverlay(Invocation& invocation, const ImportRequest& input)
{
    const Arguments& arguments = invocation.arguments();
    if (!arguments.has("--overlay")) {
        for (const Option& option : overlayOptions()) {
            if (arguments.has(option.name))
                return fail(ErrorKind::BadArgument, "{} needs an input to lay over the first. Name it with --overlay.",
                            option.name);
        }
        return std::nullopt;
    }
    const Texture texture = TB_TRY(loadOverlaid(invocation, overlayRequest(input, arguments.text("--overlay"))));
    Device& device = *TB_TRY(invocation.device());
    OverlaidArray overlay{texture.descriptor(), texture.tags, defaultOverlayLook(texture.descriptor(), texture.tags)};
    overlay.view = TB_TRY(openingView(texture, device, invocation.progress()));
    const bool hasHeatOptions = arguments.has("--overlay-range") || arguments.has("--overlay-colormap");
    overlay.look.style = hasHeatOptions ? OverlayStyle::HeatMap : overlay.look.style;
    TB_TRY(arguments.read("--overlay-style", overlay.look.style,
                          [](auto text) { return parseEnum<OverlayStyle>(text, kOverlayStyleNames); }));
    if (hasHeatOptions && overlay.look.style != OverlayStyle::HeatMap)
        return fail(ErrorKind::BadArgument, "--overlay-range and --overlay-colormap are for the style heat.");
    overlay.look.opacity = usualOpacity(overlay.look.style);
    TB_TRY(arguments.read("--opacity", overlay.look.opacity, std::bind_front(parseWithin, SettingLimits{0, 1})));
    TB_TRY(arguments.read("--overlay-range", overlay.view.range, parseOverlayRange));
    TB_TRY(arguments.read("--overlay-colormap", overlay.view.colorMap,
                          [](auto text) { return parseEnum<ColorMap>(text, kColorMapNames); }));
    overlay.view.autoRange = overlay.view.autoRange && !arguments.has("--overlay-range");
    return LoadedOverlay{texture, overlay};
}

} // namespace tb::cli
