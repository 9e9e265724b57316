#include "recovery/StoredJson.h"

#include "io/OutputSet.h"
#include "io/SamplerJson.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

namespace tb {
namespace stored {
namespace {

using nlohmann::json;

template <class T>
json store(const T& value);
template <class T>
void load(const JsonField& from, T& value);

/// One list of a structure's fields serves both directions.
struct Fields {
    const JsonField* from = nullptr;
    json to = json::object();

    template <class T>
    void operator()(const char* key, T& field)
    {
        if (from == nullptr)
            to[key] = store(field);
        else if (from->contains(key))
            load(from->at(key), field);
    }
};

void list(Fields& field, RawLayout& raw)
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

void list(Fields& field, Selection::Crop& crop)
{
    field("x", crop.x);
    field("y", crop.y);
    field("width", crop.width);
    field("height", crop.height);
}

void list(Fields& field, Selection::Range& range)
{
    field("first", range.first);
    field("end", range.end);
}

void list(Fields& field, FaceChoice& face)
{
    field("source", face.source);
    field("flip_x", face.orientation.flipX);
    field("flip_y", face.orientation.flipY);
    field("transposed", face.orientation.transposed);
    if (field.from != nullptr && face.source >= kFaces)
        field.from->at("source").refuse("A cube has six faces.");
}

void list(Fields& field, ImportRequest& request)
{
    field("inputs", request.inputs);
    field("face_files", request.faceFiles);
    if (field.from != nullptr)
        request.plainNames = true;
    field("plain_names", request.plainNames);
    field("exr_layer", request.reading.exrLayer);
    field("npy_axes", request.reading.npyAxes);
    field("tiff_page", request.reading.tiffPage);
    field("raw", request.reading.raw);
    field("file_shape", request.reading.shape);
    field("crop", request.selection.crop);
    field("slices", request.selection.slices);
    field("step", request.selection.step);
    field("shape", request.shape);
    field("layout", request.layout);
    field("faces", request.faces);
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

constexpr std::array<std::pair<Setting, std::string_view>, 5> kOmissionSettings{{{Setting::Channels, "channels"},
                                                                                 {Setting::Slices, "slices"},
                                                                                 {Setting::KeepValues, "keep-values"},
                                                                                 {Setting::ExrLayer, "exr-layer"},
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

void list(Fields& field, Omission& omission)
{
    field("kind", omission.kind);
    field("what", omission.what);
    std::string remedy = storedRemedy(omission.remedy);
    field("remedy", remedy);
    omission.remedy = loadedRemedy(remedy);
}

void list(Fields& field, Provenance& source)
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
    field("axes", source.axes);
    field("type", source.type);
    source.path = path;
}

void list(Fields& field, ValueRange& range)
{
    field("black", range.black);
    field("white", range.white);
}

void list(Fields& field, texel::Float3& vector)
{
    field("x", vector.x);
    field("y", vector.y);
    field("z", vector.z);
}

void list(Fields& field, ViewSettings& view)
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
    field("range", view.range);
    field("auto_range", view.autoRange);
    field("channels", view.channels);
    field("exposure", view.exposure);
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
    if (field.from != nullptr &&
        (view.face >= kFaces || view.zoom <= 0 || view.yuvPlane.value_or(0) / 3 != 0 || view.yuvPlane.value_or(0) < 0))
        field.from->refuse("It has a face, zoom or plane that no array has.");
}

/// In the order of the enumerators.
template <class Enum>
std::vector<std::string_view> namesOf()
{
    const auto each = [](const auto& values, const auto& nameOf) {
        std::vector<std::string_view> names(values.size());
        for (const Enum value : values)
            names.at(static_cast<size_t>(value)) = nameOf(value);
        return names;
    };
    if constexpr (std::same_as<Enum, Shape>)
        return each(kShapes, shapeName);
    else if constexpr (std::same_as<Enum, CubeLayout>)
        return each(kCubeLayouts, layoutName);
    else if constexpr (std::same_as<Enum, Content>)
        return {kContentNames.begin(), kContentNames.end()};
    else if constexpr (std::same_as<Enum, Alpha>)
        return {kAlphaNames.begin(), kAlphaNames.end()};
    else if constexpr (std::same_as<Enum, Omission::Kind>)
        // Only a comparison of files tells deep data from layers, so both are stored under one name.
        return {"bands", "frames", "color", "layers", "layers", "precision", "metadata", "unchosen", "pages"};
    else if constexpr (std::same_as<Enum, YuvMatrix>)
        return each(std::array{YuvMatrix::Bt601, YuvMatrix::Bt709, YuvMatrix::Bt2020}, yuvMatrixName);
    else if constexpr (std::same_as<Enum, YuvRange>)
        return each(std::array{YuvRange::Limited, YuvRange::Full}, yuvRangeName);
    else if constexpr (std::same_as<Enum, ViewMode>)
        return {kViewModeNames.begin(), kViewModeNames.end()};
    else if constexpr (std::same_as<Enum, ColorMap>)
        return {kColorMapNames.begin(), kColorMapNames.end()};
    else if constexpr (std::same_as<Enum, FetchCall>)
        return {kFetchCallNames.begin(), kFetchCallNames.end()};
    else if constexpr (std::same_as<Enum, Sample>)
        return {"cubemap", "volume", "ramp"};
}

/// A file's name need not be UTF-8, which JSON's strings must be. Such a one is stored as its bytes.
json storePath(const Path& path)
{
    std::error_code ignored;
    const std::string name = path.empty() ? path : std::filesystem::absolute(path, ignored);
    const bool isText = json::parse(json(name).dump(-1, ' ', false, json::error_handler_t::replace)) == name;
    return isText ? json(name) : json(std::vector<std::uint8_t>(name.begin(), name.end()));
}

Path loadPath(const JsonField& from)
{
    if (from.isText())
        return from.get<std::string>();
    std::string name;
    for (const JsonField& byte : from.items())
        name += static_cast<char>(byte.get<std::uint8_t>());
    return name;
}

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::same_as<T, std::string>;
template <class T>
concept Optional = requires(T value) { value.has_value(); };

template <class T>
json store(const T& value)
{
    if constexpr (Plain<T>) {
        return value;
    } else if constexpr (std::is_enum_v<T>) {
        return namesOf<T>().at(static_cast<size_t>(value));
    } else if constexpr (std::same_as<T, Path>) {
        return storePath(value);
    } else if constexpr (std::same_as<T, Format>) {
        return value.name();
    } else if constexpr (std::same_as<T, texel::Transfer>) {
        return transferName(value);
    } else if constexpr (std::same_as<T, Sampler>) {
        return json::parse(samplerToJson(value));
    } else if constexpr (Optional<T>) {
        return value ? store(*value) : json();
    } else if constexpr (std::ranges::range<T>) {
        json items = json::array();
        for (const auto& item : value)
            items.push_back(store(item));
        return items;
    } else {
        Fields fields;
        T copy = value;
        list(fields, copy);
        return fields.to;
    }
}

template <class T>
void load(const JsonField& from, T& value)
{
    if constexpr (Plain<T>) {
        value = from.get<T>();
    } else if constexpr (std::is_enum_v<T>) {
        const std::vector<std::string_view> names = namesOf<T>();
        const auto found = std::ranges::find(names, from.get<std::string>());
        if (found == names.end())
            from.refuse(fmt::format("{} is an unknown name.", from.dump()));
        value = static_cast<T>(found - names.begin());
    } else if constexpr (std::same_as<T, Path>) {
        value = loadPath(from);
    } else if constexpr (std::same_as<T, Format>) {
        value = from.checked(parseFormat(from.get<std::string>()));
    } else if constexpr (std::same_as<T, texel::Transfer>) {
        value = from.parsed(parseTransfer);
    } else if constexpr (std::same_as<T, Sampler>) {
        value = from.checked(samplerFromJson(from.dump()));
    } else if constexpr (Optional<T>) {
        load(from, *(value = typename T::value_type{}));
    } else if constexpr (std::ranges::range<T>) {
        if constexpr (requires { value.resize(0); })
            value.resize(from.items().size());
        for (size_t index = 0; index < value.size(); ++index)
            load(from.at(index), value[index]);
    } else {
        Fields fields{&from};
        list(fields, value);
    }
}

template <class T>
T loaded(const JsonField& from)
{
    T value{};
    load(from, value);
    return value;
}

} // namespace
} // namespace stored

nlohmann::json originToJson(const ArraySource& origin)
{
    if (const auto* request = std::get_if<ImportRequest>(&origin))
        return {{"files", stored::store(*request)}};
    if (const auto* sample = std::get_if<Sample>(&origin))
        return {{"sample", stored::store(*sample)}};
    return {{"zeroed", descriptionToJson(std::get<ArrayDescription>(origin))}};
}

ArraySource originFromJson(const JsonField& json)
{
    if (json.contains("files"))
        return stored::loaded<ImportRequest>(json.at("files"));
    if (json.contains("sample"))
        return stored::loaded<Sample>(json.at("sample"));
    return descriptionFromJson(json.at("zeroed"));
}

nlohmann::json viewToJson(const ViewSettings& view)
{
    return stored::store(view);
}

ViewSettings viewFromJson(const JsonField& json)
{
    return stored::loaded<ViewSettings>(json);
}

nlohmann::json descriptionToJson(const ArrayDescription& description)
{
    nlohmann::json json = nlohmann::json::parse(arrayDescriptionToJson(description));
    Provenance source = description.tags.source;
    if (source.metadata)
        source.omitted.push_back({Omission::Kind::Metadata, "metadata"});
    if (source != Provenance{})
        json["provenance"] = stored::store(source);
    return json;
}

ArrayDescription descriptionFromJson(const JsonField& json)
{
    ArrayDescription description = json.checked(arrayDescriptionFromJson(json.dump()));
    if (json.contains("provenance"))
        description.tags.source = stored::loaded<Provenance>(json.at("provenance"));
    const Provenance& source = description.tags.source;
    const auto channels = static_cast<size_t>(description.descriptor.format.decoded().channels());
    if (source.axes.find_first_not_of("nfdhwc") != std::string::npos || source.part < 0 ||
        (source.channels == 3 && channels != 4) ||
        (!source.channelNames.empty() && source.channelNames.size() != channels))
        json.at("provenance").refuse("It does not fit the array.");
    return description;
}

Result<void> readStoredJson(const Path& path, const char* versionKey, int version,
                            const std::function<void(const JsonField&)>& read)
{
    const auto attempt = [&]() -> Result<void> {
        const std::string text = TB_TRY(readTextFile(path, 64 * kMiB));
        return readJson(text, [&](const JsonField& json) -> Result<void> {
            if (json.at(versionKey).get<int>() > version)
                return fail(ErrorKind::UnsupportedFile, "A later Texelbench wrote it. Update Texelbench.");
            read(json);
            return {};
        });
    };
    return attempting(fmt::format("read {}", path.string()), attempt());
}

Result<void> writeStoredJson(const Path& path, const nlohmann::json& json)
{
    return writeTextFile(path, json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n",
                         IfExists::Replace);
}

} // namespace tb
