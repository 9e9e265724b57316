#include "model/Profile.h"

#include "base/Fields.h"
#include "model/PublishedProfiles.h"

#include <algorithm>

namespace tb {
namespace {

Result<void> checkProfileComplete(const Limits& limits)
{
    // An OpenCL device without images has buffers only.
    if (limits.attributes.contains("CL_DEVICE_IMAGE_SUPPORT") && limits.attribute("CL_DEVICE_IMAGE_SUPPORT") == 0)
        return {};
    Limits strict = limits;
    strict.isPublished = false;
    for (const Shape shape : kShapes) {
        const Descriptor everyFamily = Descriptor::of(shape, {}, 1, {}, flag::kSurface | flag::kGather, 1);
        for (const ExtentLimit& limit : extentLimits(everyFamily, strict)) {
            if (limit.largest == 0 && std::ranges::count(attributesNotKnown(limits), limit.attribute) == 0)
                return fail(ErrorKind::DamagedFile, "The profile has no positive value for {}.", limit.attribute);
        }
    }
    return {};
}

/// For a number whose 0 means that it is not known.
template <class Number>
void listOrNull(Fields& field, const char* key, Number& value)
{
    field.writeIf(value != 0, key, value);
    if (value == 0)
        field.derived(key, nullptr);
}

} // namespace

void listFields(Fields& field, Limits& limits)
{
    if (!field.isReading() || field.has("version"))
        field.version("version", kProfileVersion, "The profile");
    if (field.isReading() && !field.has("attributes"))
        field.source().refuse("It has no field \"attributes\", so it is no profile of a device's limits.");
    field.required("name", limits.name);
    field("published", limits.isPublished);
    if (limits.isPublished) {
        listOrNull(field, "total_memory", limits.totalMemory);
        listOrNull(field, "driver_version", limits.driverVersion);
    } else {
        field.required("total_memory", limits.totalMemory);
        field("driver_version", limits.driverVersion);
    }
    Fields attributes = field.at("attributes");
    if (field.isReading()) {
        for (const std::string& name : attributes.source().keys())
            limits.attributes.try_emplace(name);
    }
    for (auto& [name, value] : limits.attributes)
        attributes.at(name).visit(value);
}

std::string profileToJson(const Limits& limits)
{
    return fieldsToJson(limits).dump(2) + "\n";
}

Result<Limits> profileFromJson(std::string_view json)
{
    Limits limits = TB_TRY(fieldsFromJson<Limits>(json));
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
