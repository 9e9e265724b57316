#include "io/ArrayDescription.h"

#include "base/JsonReader.h"
#include "base/Text.h"
#include "io/TagsJson.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

#include <nlohmann/json.hpp>

namespace tb {
namespace {

Result<ArrayDescription> readArrayDescription(const JsonField& json)
{
    if (json.at("texelbench_array").get<int>() > kArrayDescriptionVersion) {
        return fail(ErrorKind::UnsupportedFile,
                    "It has version {}, and this Texelbench reads version {}. Update Texelbench.",
                    json.at("texelbench_array").dump(), kArrayDescriptionVersion);
    }
    const auto count = [&](const char* key) {
        return json.contains(key) ? json.at(key).count(1) : json.value(key, size_t{1});
    };
    const Shape shape = json.parsed("shape", "2d", parseShape);
    const Format format = json.at("format").parsed([](std::string_view text) { return parseFormat(text); });
    const Flags flags = json.parsed("flags", "none", parseFlags);
    const Extent size{json.at("width").count(1), isOneDimensional(shape) ? 1 : count("height"),
                      shape == Shape::ThreeD ? count("depth") : 1};
    const size_t layers = count("layers");
    const size_t levels = count("mip_levels");
    const bool mipmapped = json.value("mipmapped", levels > 1);
    ArrayDescription description{Descriptor::of(shape, size, layers, format, flags, mipmapped ? levels : 0), {}};
    if (shape == Shape::Pitch2D)
        description.descriptor.pitch = json.value("pitch", size_t{0});
    if (description.descriptor.shape() != shape)
        json.at("flags").refuse(fmt::format("No {} has these flags.", shapeNoun(shape)));
    if (!format.hasLegalChannels())
        json.at("format").refuse("No array has this count of channels.");
    if (levels > description.descriptor.fullMipCount())
        json.at("mip_levels").refuse(fmt::format("This size has at most {}.", description.descriptor.fullMipCount()));

    description.tags = tagsFromJson(json, format);
    if (isCube(shape))
        description.tags.orientation.clear();
    return description;
}

} // namespace

std::string arrayDescriptionToJson(const ArrayDescription& description, JsonStyle style)
{
    const auto& [descriptor, tags] = description;
    nlohmann::ordered_json json{{"texelbench_array", kArrayDescriptionVersion},
                                {"shape", shapeName(descriptor.shape())},
                                {"width", descriptor.size().width},
                                {"height", descriptor.size().height},
                                {"depth", descriptor.size().depth},
                                {"layers", descriptor.layers()},
                                {"mipmapped", descriptor.isMipmapped()},
                                {"mip_levels", descriptor.levelCount()},
                                {"format", descriptor.format.name()},
                                {"flags", flagsText(descriptor.flags & ~flag::kShape)}};
    json.update(tagsToJson(tags, descriptor.format));
    if (descriptor.pitch != 0)
        json["pitch"] = descriptor.pitch;
    const std::string text =
        json.dump(style == JsonStyle::OneLine ? -1 : 2, ' ', true, nlohmann::json::error_handler_t::replace);
    return style == JsonStyle::OneLine ? text : text + "\n";
}

Result<ArrayDescription> arrayDescriptionFromJson(std::string_view json)
{
    Result<ArrayDescription> description = readJson(json, readArrayDescription);
    if (description || description.error().kind == ErrorKind::UnsupportedFile)
        return description;
    return fail(ErrorKind::DamagedFile, "The description of the array is damaged. {}", description.error().cause);
}

} // namespace tb
