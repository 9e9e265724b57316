#include "model/Profile.h"

#include <nlohmann/json.hpp>

namespace tb {
namespace {

Result<void> checkProfileComplete(const Limits& limits)
{
    // An OpenCL device without images has buffers only.
    if (limits.attributes.contains("CL_DEVICE_IMAGE_SUPPORT") && limits.attribute("CL_DEVICE_IMAGE_SUPPORT") == 0)
        return {};
    for (const Shape shape : kShapes) {
        const Descriptor everyFamily = Descriptor::of(shape, {}, 1, {}, flag::kSurface | flag::kGather, 1);
        for (const ExtentLimit& limit : extentLimits(everyFamily, limits)) {
            if (limit.largest == 0)
                return fail(ErrorKind::DamagedFile, "The profile has no positive value for {}.", limit.attribute);
        }
    }
    return {};
}

} // namespace

std::string profileToJson(const Limits& limits)
{
    const nlohmann::ordered_json json{{"version", kProfileVersion},
                                      {"name", limits.name},
                                      {"total_memory", limits.totalMemory},
                                      {"driver_version", limits.driverVersion},
                                      {"attributes", limits.attributes}};
    return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

Result<Limits> profileFromJson(std::string_view json)
{
    const auto root = nlohmann::json::parse(json, nullptr, false);
    if (root.is_discarded())
        return fail(ErrorKind::DamagedFile, "It is not valid JSON in UTF-8. Write a profile with \"limits --json\".");
    const auto field = [&](const char* key) -> const nlohmann::json& {
        static const nlohmann::json absent;
        return root.is_object() && root.contains(key) ? root[key] : absent;
    };
    if (field("version").is_number() && field("version").get<double>() > kProfileVersion) {
        return fail(ErrorKind::UnsupportedFile, "The profile has version {}, and this Texelbench reads version {}.",
                    field("version").dump(), kProfileVersion);
    }
    if (!field("attributes").is_object() || !field("name").is_string() || !field("total_memory").is_number_unsigned()) {
        return fail(ErrorKind::DamagedFile, "A profile needs \"name\" as text, \"total_memory\" as a whole number, and "
                                            "\"attributes\". Write one with \"limits --json\".");
    }
    Limits limits;
    limits.name = field("name").get<std::string>();
    limits.totalMemory = field("total_memory").get<size_t>();
    limits.driverVersion = field("driver_version").is_number_integer() ? field("driver_version").get<int>() : 0;
    for (const auto& [name, value] : field("attributes").items()) {
        if (!value.is_number_integer())
            return fail(ErrorKind::DamagedFile, "The profile's attribute {} is not a whole number.", name);
        limits.attributes[name] = value.get<std::int64_t>();
    }
    TB_TRY(checkProfileComplete(limits));
    return limits;
}

const Limits& h100Profile()
{
    static const Limits limits = profileFromJson(
#include "H100Profile.inc"
                                     )
                                     .value();
    return limits;
}

} // namespace tb
