#include "io/SamplerJson.h"

#include "base/Text.h"
#include "model/FormatNames.h"
#include "sampler/FetchText.h"

#include <nlohmann/json.hpp>

namespace tb {
namespace {

Result<Sampler> readSampler(const nlohmann::json& json)
{
    Sampler sampler;
    const auto address = json.value("address", std::array<std::string, 3>{"clamp", "clamp", "clamp"});
    for (size_t axis = 0; axis < address.size(); ++axis)
        sampler.address[axis] = TB_TRY(parseEnum<AddressMode>(address[axis], kAddressModeNames));
    sampler.filter = TB_TRY(parseEnum<Filter>(json.value("filter", "point"), kFilterNames));
    sampler.borderColor = TB_TRY(parseBorderColor(json.value("border_color", "0")));
    sampler.normalizedCoordinates = json.value("normalized_coords", false);
    sampler.readAsInteger = json.value("read_as_integer", false);
    sampler.srgb = json.value("srgb", false);
    sampler.seamless = json.value("seamless", false);
    sampler.maxAnisotropy = json.value("anisotropy", 1U);
    sampler.mipFilter = TB_TRY(parseEnum<Filter>(json.value("mip_filter", "point"), kFilterNames));
    sampler.mipBias = json.value("mip_bias", 0.F);
    sampler.minLod = json.value("min_lod", 0.F);
    sampler.maxLod = json.value("max_lod", 0.F);
    sampler.trilinearOptimization = json.value("trilinear_optimization", true);
    sampler.plane = json.value("plane", size_t{0});
    if (json.contains("view")) {
        const nlohmann::json& view = json["view"];
        const Format format = TB_TRY(parseFormat(view.at("format").get<std::string>()));
        sampler.view = {format, view.at("first_level"), view.at("last_level"), view.at("first_layer"),
                        view.at("last_layer")};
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
    Result<Sampler> sampler;
    try {
        sampler = readSampler(nlohmann::json::parse(json));
    } catch (const nlohmann::json::exception& error) {
        sampler = fail(ErrorKind::DamagedFile, "{}.", error.what());
    }
    if (!sampler)
        return fail(ErrorKind::DamagedFile, "The description of a sampler is damaged. {}", sampler.error().cause);
    return sampler;
}

} // namespace tb
