#include "recovery/StoredJson.h"

#include "base/FileNameText.h"
#include "model/ModelFields.h"

namespace tb {
namespace {

constexpr std::array<std::pair<Setting, std::string_view>, 5> kOmissionSettings{{{Setting::Channels, "channels"},
                                                                                 {Setting::Slices, "slices"},
                                                                                 {Setting::KeepValues, "keep-values"},
                                                                                 {Setting::Entry, "exr-layer"},
                                                                                 {Setting::Format, "format"}}};

/// The setting's name and its value: "exr-layer main".
std::string storedRemedy(const Remedy& remedy)
{
    for (const auto& [setting, name] : kOmissionSettings) {
        if (setting == remedy.setting)
            return fmt::format("{} {}", name, remedy.value);
    }
    return {};
}

/// Earlier versions stored a sentence that ends in the same words, after two dashes.
Remedy loadedRemedy(std::string_view text)
{
    if (const size_t dashes = text.find("--"); text.starts_with("To ") && dashes != std::string_view::npos)
        text = text.substr(dashes + 2, text.size() - dashes - 3);
    for (const auto& [setting, name] : kOmissionSettings) {
        if (text.starts_with(name))
            return {setting, std::string(text.substr(std::min(name.size() + 1, text.size())))};
    }
    return {};
}

} // namespace

static void listFields(Fields& field, ComplexPart& value)
{
    field.asName(value, kComplexPartNames);
}

static void listFields(Fields& field, ElementType& value)
{
    field.asName(value, kElementTypeNames);
}

void listFields(Fields& field, Slicing& slicing)
{
    field.required("axes", slicing.axes);
    field.required("first", slicing.first);
    field.required("count", slicing.count);
    field("channels", slicing.channels);
    field("part", slicing.part);
    field("as_floats", slicing.asFloats);
}

void listFields(Fields& field, SliceInfo& slice)
{
    TensorInfo& tensor = slice.tensor;
    field("entry", slice.entry);
    field.required("type", tensor.type);
    field.required("shape", tensor.shape);
    field("axis_names", tensor.axisNames);
    field("channel_names", tensor.channelNames);
    field("steps", tensor.steps);
    field("fortran_order", tensor.isFortran);
    field.required("slicing", slice.slicing);
    field.check(checkSlicing(tensor, slice.slicing).has_value(), "slicing", "It does not fit the shape.");
}

/// A file's name need not be UTF-8, which JSON's strings must be. Such a one is stored as its bytes.
static void listFields(Fields& field, Path& path)
{
    std::error_code ignored;
    std::string name = path.empty() ? path : std::filesystem::absolute(path, ignored);
    if (field.isReading() ? field.source().isText() : fileNameToText(name) == name) {
        field.visit(name);
    } else {
        std::vector<std::uint8_t> bytes(name.begin(), name.end());
        field.visit(bytes);
        name.assign(bytes.begin(), bytes.end());
    }
    path = name;
}

static void listFields(Fields& field, CubeLayout& layout)
{
    field.asText(layout, layoutName, parseLayout);
}

static void listFields(Fields& field, Sample& value)
{
    field.asName(value, std::array{"cubemap", "volume", "ramp"});
}

/// Only a comparison of files tells deep data from layers, so both are stored under one name.
static void listFields(Fields& field, Omission::Kind& value)
{
    field.asName(value, std::array{"bands", "frames", "color", "layers", "layers", "precision", "metadata", "unchosen",
                                   "pages", "entries"});
}

static void listFields(Fields& field, RawLayout& raw)
{
    field("format", raw.format);
    field("size", raw.size);
    field("offset", raw.offset);
    field("pitch", raw.pitch);
    field("big_endian", raw.bigEndian);
    field("chroma_offset", raw.chromaOffset);
    field("frames", raw.frames);
    field("ignore_rest", raw.ignoresRest);
}

static void listFields(Fields& field, Selection::Crop& crop)
{
    field("x", crop.x);
    field("y", crop.y);
    field("width", crop.width);
    field("height", crop.height);
}

static void listFields(Fields& field, Selection::Range& range)
{
    field("first", range.first);
    field("end", range.end);
}

static void listFields(Fields& field, FaceChoice& face)
{
    field("source", face.source);
    field("flip_x", face.orientation.flipX);
    field("flip_y", face.orientation.flipY);
    field("transposed", face.orientation.transposed);
    field.check(face.source < kFaces, "source", "A cube has six faces.");
}

static void listFields(Fields& field, CubeChoices& choices)
{
    field("cube", choices.cube);
    field("files", choices.files);
    field("faces", choices.faces);
}

/// A request that lacks these fields takes each picture whole, and as a part of the finest level.
static void listGridAndLevels(Fields& field, ImportRequest& request)
{
    const std::optional<SliceGrid> grid = field.isReading() ? kWholePicture : request.grid;
    std::string gridName = grid ? gridText(*grid) : "auto";
    field.writeIf(grid != kWholePicture, "grid", gridName);
    const Result<SliceGrid> parsed = parseSliceGrid(gridName);
    field.check(parsed || gridName == "auto", "grid", "It is neither columns by rows nor auto.");
    request.grid = parsed ? std::optional(*parsed) : std::nullopt;

    std::string levels = "no";
    if (!field.isReading() && request.levelFiles != false)
        levels = request.levelFiles ? "yes" : "auto";
    field.writeIf(levels != "no", "level_files", levels);
    field.check(levels == "yes" || levels == "no" || levels == "auto", "level_files", "It is not yes, no or auto.");
    request.levelFiles = levels == "auto" ? std::nullopt : std::optional(levels == "yes");
}

static void listFields(Fields& field, ImportRequest& request)
{
    field("inputs", request.inputs);
    field("face_files", request.faceFiles);
    if (field.isReading())
        request.plainNames = true;
    field("plain_names", request.plainNames);
    field("exr_layer", request.reading.entry);
    SliceChoice& slice = request.reading.slice;
    field("npy_axes", slice.axes);
    field.writeIf(!slice.index.empty(), "index", slice.index);
    field.writeIf(!slice.channels.empty(), "picked_channels", slice.channels);
    field.writeIf(slice.part != ComplexPart::Both, "part", slice.part);
    field.writeIf(request.keepsTensor, "keeps_tensor", request.keepsTensor);
    field.writeIf(request.takesNewest, "takes_newest", request.takesNewest);
    field("tiff_page", request.reading.tiffPage);
    field("raw", request.reading.raw);
    field("file_shape", request.reading.shape);
    field("crop", request.selection.crop);
    field("slices", request.selection.slices);
    field("step", request.selection.step);
    field("shape", request.shape);
    field("layout", request.layout);
    field("faces", request.faces);
    field.writeIf(!request.cubes.empty(), "cubes", request.cubes);
    listGridAndLevels(field, request);
    field("yaw", request.yawDegrees);
    field("mirror", request.mirror);
    field("size", request.size);
    field("layers", request.layers);
    field("mip_levels", request.mipLevels);
    field("format", request.format);
    field("channels", request.channels);
    field("flags", request.flags);
    field("pitch", request.pitch);
    field("content", request.content);
    field("color_space", request.colorSpace);
    field("alpha", request.alpha);
    field("spacing", request.spacing);
    field("unit", request.unit);
    field("keep_values", request.keepValues);
    field("yuv_matrix", request.yuvMatrix);
    field("yuv_range", request.yuvRange);
    field("normalize", request.normalize);
}

static void listFields(Fields& field, Omission& omission)
{
    field("kind", omission.kind);
    field("what", omission.what);
    std::string remedy = storedRemedy(omission.remedy);
    field("remedy", remedy);
    omission.remedy = loadedRemedy(remedy);
}

static void listFields(Fields& field, Provenance& source)
{
    Path path = source.path;
    field("kind", source.kind);
    field("path", path);
    field("omitted", source.omitted);
    field("grid_changed", source.gridChanged);
    field("channels", source.channels);
    field("channel_names", source.channelNames);
    field("part", source.part);
    field("has_mips", source.hasMips);
    field.writeIf(source.isAnimation, "animation", source.isAnimation);
    field.writeIf(source.gridColumns > 0, "grid_columns", source.gridColumns);
    field.writeIf(source.gridRows > 0, "grid_rows", source.gridRows);
    source.path = path;
}

void listWithProvenance(Fields& field, ArrayDescription& description)
{
    listFields(field, description);
    Provenance& source = description.tags.source;
    // The metadata itself is not stored.
    if (source.metadata)
        source.omitted.push_back({Omission::Kind::Metadata, "metadata"});
    field.writeIf(source != Provenance{}, "provenance", source);
    const auto channels = static_cast<size_t>(description.descriptor.format.decoded().channels());
    field.check(source.part >= 0 && (source.channels != 3 || channels == 4) &&
                    (source.channelNames.empty() || source.channelNames.size() == channels),
                "provenance", "It does not fit the array.");
}

void listFields(Fields& field, ArraySource& source)
{
    if (field.has("files"))
        source = ImportRequest{};
    else if (field.has("sample"))
        source = Sample{};
    else if (field.isReading())
        source = ArrayDescription{};

    if (auto* request = std::get_if<ImportRequest>(&source)) {
        field("files", *request);
    } else if (auto* sample = std::get_if<Sample>(&source)) {
        field("sample", *sample);
    } else {
        Fields zeroed = field.at("zeroed");
        listWithProvenance(zeroed, std::get<ArrayDescription>(source));
    }
}

} // namespace tb
