#include "io/ArrayDescription.h"

#include "base/Text.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

#include <nlohmann/json.hpp>

namespace tb {
namespace {

Result<ArrayDescription> readArrayDescription(const nlohmann::json& json)
{
    if (json.at("texelbench_array") > kArrayDescriptionVersion) {
        return fail(ErrorKind::UnsupportedFile,
                    "It has version {}, and this Texelbench reads version {}. Update Texelbench.",
                    json.at("texelbench_array").dump(), kArrayDescriptionVersion);
    }
    const auto text = [&](const char* key, const char* fallback) { return json.value(key, std::string(fallback)); };
    bool countsAreWhole = true;
    const auto count = [&](const char* key, size_t fallback) {
        const bool whole = json.contains(key) && json[key].is_number_unsigned();
        countsAreWhole = countsAreWhole && (whole || !json.contains(key));
        return whole ? json[key].get<size_t>() : fallback;
    };
    const Shape shape = TB_TRY(parseShape(text("shape", "2d")));
    const Format format = TB_TRY(parseFormat(text("format", "")));
    const Flags flags = TB_TRY(parseFlags(text("flags", "none")));
    const Extent size{count("width", 0), count("height", 1), count("depth", 1)};
    const size_t layers = count("layers", 1);
    const size_t levels = count("mip_levels", 1);
    const bool mipmapped = json.value("mipmapped", levels > 1);
    ArrayDescription description{Descriptor::of(shape, size, layers, format, flags, mipmapped ? levels : 0), {}};
    if (shape == Shape::Pitch2D)
        description.descriptor.pitch = count("pitch", 0);
    if (!countsAreWhole || size.width == 0 || layers == 0 || description.descriptor.shape() != shape ||
        !format.hasLegalChannels() || (!isOneDimensional(shape) && size.height == 0) || levels == 0 ||
        levels > description.descriptor.fullMipCount())
        return fail(ErrorKind::DamagedFile, "Its sizes, format and flags describe no {}.", shapeNoun(shape));

    Tags& tags = description.tags;
    tags.colorSpace = TB_TRY(parseColorSpace(text("color_space", "linear")));
    tags.yuvMatrix = TB_TRY(parseYuvMatrix(text("yuv_matrix", "709")));
    tags.yuvRange = TB_TRY(parseYuvRange(text("yuv_range", "limited")));
    tags.grayAlpha = json.value("gray_alpha", false);
    tags.premultiplied = json.value("premultiplied", false);
    tags.orientation = normalizedOrientation(text("orientation", ""));
    return description;
}

} // namespace

std::string arrayDescriptionToJson(const ArrayDescription& description)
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
                                {"flags", flagsText(descriptor.flags & ~flag::kShape)},
                                {"color_space", colorSpaceName(tags.colorSpace)},
                                {"gray_alpha", tags.grayAlpha},
                                {"premultiplied", tags.premultiplied},
                                {"orientation", tags.orientation}};
    if (descriptor.pitch != 0)
        json["pitch"] = descriptor.pitch;
    if (descriptor.format.isYuv())
        json.update({{"yuv_matrix", yuvMatrixName(tags.yuvMatrix)}, {"yuv_range", yuvRangeName(tags.yuvRange)}});
    return json.dump(2) + "\n";
}

Result<ArrayDescription> arrayDescriptionFromJson(std::string_view json)
{
    Result<ArrayDescription> description;
    try {
        description = readArrayDescription(nlohmann::json::parse(json));
    } catch (const nlohmann::json::exception& error) {
        const std::string_view what = error.what();
        description = fail(ErrorKind::DamagedFile, "{}.", capitalized(what.substr(what.find("] ") + 2)));
    }
    if (description || description.error().kind == ErrorKind::UnsupportedFile)
        return description;
    return fail(ErrorKind::DamagedFile, "The description of the array is damaged. {}", description.error().cause);
}

} // namespace tb
