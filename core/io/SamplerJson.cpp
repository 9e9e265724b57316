#include "io/SamplerJson.h"

#include "base/JsonReader.h"
#include "base/Text.h"
#include "model/FormatNames.h"
#include "sampler/FetchText.h"

#include <nlohmann/json.hpp>

namespace tb {
namespace {

Result<Sampler> readSampler(const JsonField& json)
{
    const auto parseMode = [](std::string_view text) { return parseEnum<AddressMode>(text, kAddressModeNames); };
    const auto parseFilter = [](std::string_view text) { return parseEnum<Filter>(text, kFilterNames); };
    Sampler sampler;
    for (size_t axis = 0; axis < sampler.address.size() && json.contains("address"); ++axis)
        sampler.address[axis] = json.at("address").at(axis).parsed(parseMode);
    sampler.filter = json.parsed("filter", "point", parseFilter);
    sampler.borderColor = json.parsed("border_color", "0", parseBorderColor);
    sampler.normalizedCoordinates = json.value("normalized_coords", false);
    sampler.readAsInteger = json.value("read_as_integer", false);
    sampler.srgb = json.value("srgb", false);
    sampler.seamless = json.value("seamless", false);
    sampler.maxAnisotropy = json.value("anisotropy", 1U);
    sampler.mipFilter = json.parsed("mip_filter", "point", parseFilter);
    sampler.mipBias = json.value("mip_bias", 0.F);
    sampler.minLod = json.value("min_lod", 0.F);
    sampler.maxLod = json.value("max_lod", 0.F);
    sampler.trilinearOptimization = json.value("trilinear_optimization", true);
    sampler.plane = json.value("plane", size_t{0});
    if (json.contains("view")) {
        const JsonField view = json.at("view");
        const auto number = [&](const char* key) { return view.at(key).get<size_t>(); };
        sampler.view = {view.at("format").parsed([](std::string_view text) { return parseFormat(text); }),
                        number("first_level"), number("last_level"), number("first_layer"), number("last_layer")};
    }
    return sampler;
}

} // namespace

std::string samplerToJson(const Sampler& sampler)
{
    const auto address = [&](size_t axis) { return kAddressModeNames[static_cast<size_t>(sampler.address[axis])]; };
    // JSON has no infinity, and the hardware tells no LOD beyond these apart.
    const auto lod = [](float value) { return texel::clampTo(value, -1e6F, 1e6F); };
    nlohmann::ordered_json json{{"address", {address(0), address(1), address(2)}},
                                {"filter", kFilterNames[static_cast<size_t>(sampler.filter)]},
                                {"border_color", borderColorText(sampler.borderColor)},
                                {"normalized_coords", sampler.normalizedCoordinates},
                                {"read_as_integer", sampler.readAsInteger},
                                {"srgb", sampler.srgb},
                                {"seamless", sampler.seamless},
                                {"anisotropy", sampler.maxAnisotropy},
                                {"mip_filter", kFilterNames[static_cast<size_t>(sampler.mipFilter)]},
                                {"mip_bias", lod(sampler.mipBias)},
                                {"min_lod", lod(sampler.minLod)},
                                {"max_lod", lod(sampler.maxLod)},
                                {"trilinear_optimization", sampler.trilinearOptimization},
                                {"plane", sampler.plane}};
    if (const std::optional<ResourceView>& view = sampler.view)
        json["view"] = {{"format", view->format.name()},
                        {"first_level", view->firstLevel},
                        {"last_level", view->lastLevel},
                        {"first_layer", view->firstLayer},
                        {"last_layer", view->lastLayer}};
    return json.dump();
}

Result<Sampler> samplerFromJson(std::string_view json)
{
    Result<Sampler> sampler = readJson(json, readSampler);
    if (!sampler)
        return fail(ErrorKind::DamagedFile, "The description of a sampler is damaged. {}", sampler.error().cause);
    return sampler;
}

} // namespace tb
