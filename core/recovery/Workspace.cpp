#include "recovery/Workspace.h"

#include "recovery/StoredJson.h"

namespace tb {

static void listFields(Fields& field, ViewMode& value)
{
    field.asText(value, viewModeName, parseViewMode);
}

static void listFields(Fields& field, ColorMap& value)
{
    field.asName(value, kColorMapNames);
}

static void listFields(Fields& field, Scale& value)
{
    field.asName(value, kScaleNames);
}

static void listFields(Fields& field, ToneMap& value)
{
    field.asName(value, kToneMapNames);
}

static void listFields(Fields& field, ErrorView& value)
{
    field.asName(value, kErrorViewNames);
}

static void listFields(Fields& field, PaneShows& value)
{
    field.asName(value, kPaneShowsNames);
}

static void listFields(Fields& field, OverlayStyle& value)
{
    field.asName(value, kOverlayStyleNames);
}

static void listFields(Fields& field, FetchCall& value)
{
    field.asName(value, kFetchCallNames);
}

static void listFields(Fields& field, ValueRange& range)
{
    field("black", range.black);
    field("white", range.white);
}

static void listFields(Fields& field, texel::Float3& vector)
{
    field("x", vector.x);
    field("y", vector.y);
    field("z", vector.z);
}

static void listFields(Fields& field, ViewSettings& view)
{
    field("mode", view.mode);
    field("level", view.level);
    field("layer", view.layer);
    field("face", view.face);
    field("column", view.column);
    field("row", view.row);
    field("fit", view.fit);
    field("zoom", view.zoom);
    field("center_x", view.centerX);
    field("center_y", view.centerY);
    field("yaw", view.yawDegrees);
    field("pitch", view.pitchDegrees);
    field("field_of_view", view.fieldOfViewDegrees);
    field("smooth", view.smooth);
    field("density", view.density);
    field("lamp", view.lamp);
    field("range", view.range);
    field("auto_range", view.autoRange);
    field("percentiles", view.percentiles);
    field("range_holds", view.rangeHolds);
    field("ranges_each_image", view.rangesEachImage);
    field("scale", view.scale);
    field("square_texels", view.hasSquareTexels);
    field("channels", view.channels);
    field("exposure", view.exposure);
    field("tone_map", view.toneMap);
    field("srgb", view.srgb);
    field("checkerboard", view.checkerboard);
    field("color_map", view.colorMap);
    field("marks", view.marks);
    field("shows_largest", view.showsLargest);
    field("yuv_plane", view.yuvPlane);
    field("through_sampler", view.throughSampler);
    field("sampler", view.sampling.sampler);
    field("call", view.sampling.method.call);
    field("component", view.sampling.method.component);
    field("clamps_surface", view.sampling.method.clampsSurface);
    field("at", view.point.at);
    field("index", view.point.index);
    field("lod", view.point.lod);
    field("dx", view.point.dx);
    field("dy", view.point.dy);
    if (field.isReading() &&
        (view.face >= kFaces || view.zoom <= 0 || view.yuvPlane.value_or(0) / 3 != 0 || view.yuvPlane.value_or(0) < 0))
        field.source().refuse("It has a face, zoom or plane that no array has.");
}

static void listFields(Fields& field, Workspace::Entry& entry)
{
    field.required("name", entry.name);
    field.required("key", entry.key);
    field.required("view", entry.view);
    field.writeIf(entry.source.has_value(), "source", entry.source);
    field.writeIf(entry.slicing.has_value(), "slicing", entry.slicing);
}

static void listFields(Fields& field, Workspace::Pane& pane)
{
    field.required("key", pane.key);
    field.required("view", pane.view);
    field("compared_with", pane.partnerKey);
    field("shows", pane.shows);
    field("error", pane.error);
    field("overlay", pane.overlayKey);
    field("overlay_style", pane.overlay.style);
    field("opacity", pane.overlay.opacity);
    if (field.isReading() && (pane.overlay.opacity < 0 || pane.overlay.opacity > 1))
        field.source().refuse("It has an opacity beyond 0 to 1.");
}

static void listFields(Fields& field, PaneLinks& links)
{
    field("position", links.position);
    field("slice", links.slice);
    field("tone", links.tone);
}

static void listFields(Fields& field, Workspace& workspace)
{
    field.version("texelbench_workspace", kWorkspaceVersion);
    field.required("arrays", workspace.arrays);
    field("current", workspace.currentKey);
    field("panes", workspace.panes);
    field("active_pane", workspace.activePane);
    field("links", workspace.links);
    field("reference", workspace.referenceKey);
}

Result<void> writeWorkspace(const Path& path, const Workspace& workspace)
{
    return writeStoredJson(path, workspace);
}

Result<Workspace> readWorkspace(const Path& path)
{
    return readStoredJson<Workspace>(path);
}

} // namespace tb
