#include "model/Profile.h"

#include "base/JsonReader.h"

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

Result<Limits> readProfileFields(const JsonField& root)
{
    if (root.contains("version") && root.at("version").get<double>() > kProfileVersion) {
        return fail(ErrorKind::UnsupportedFile, "The profile has version {}, and this Texelbench reads version {}.",
                    root.at("version").dump(), kProfileVersion);
    }
    if (!root.contains("attributes"))
        root.refuse("It has no field \"attributes\", so it is no profile of a device's limits.");
    Limits limits;
    limits.name = root.at("name").get<std::string>();
    limits.totalMemory = root.at("total_memory").get<size_t>();
    limits.driverVersion = root.contains("driver_version") ? root.at("driver_version").get<int>() : 0;
    const JsonField attributes = root.at("attributes");
    for (const std::string& name : attributes.keys())
        limits.attributes[name] = attributes.at(name).get<std::int64_t>();
    TB_TRY(checkProfileComplete(limits));
    return limits;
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
    return readJson(json, readProfileFields);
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
