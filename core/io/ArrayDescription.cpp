#include "io/ArrayDescription.h"

#include "io/TagsJson.h"
#include "model/ModelFields.h"

namespace tb {
namespace {

/// A count of at least 1, which is also what a missing one means.
size_t countField(Fields& field, const char* key, size_t count)
{
    field.derived(key, count);
    if (!field.isReading())
        return count;
    return field.source().hasKey(key) ? field.source().at(key).count(1) : 1;
}

/// It is stored by its shape and size, not as the driver's fields.
void listDescriptor(Fields& field, Descriptor& descriptor)
{
    Shape shape = field.isReading() ? Shape::TwoD : descriptor.shape();
    Extent size = descriptor.size();
    Flags flags = descriptor.flags & ~flag::kShape;
    std::optional<bool> isMipmapped = field.isReading() ? std::nullopt : std::optional(descriptor.isMipmapped());
    field("shape", shape);
    field.required("width", size.width);
    size.width = countField(field, "width", size.width);
    // A file may have anything for the axes that its shape lacks.
    size.height = field.isReading() && isOneDimensional(shape) ? 1 : countField(field, "height", size.height);
    size.depth = field.isReading() && shape != Shape::ThreeD ? 1 : countField(field, "depth", size.depth);
    const size_t layers = countField(field, "layers", descriptor.layers());
    field("mipmapped", isMipmapped);
    const size_t levels = countField(field, "mip_levels", descriptor.levelCount());
    field.required("format", descriptor.format);
    if (!field.isReading() || field.has("flags"))
        field.at("flags").asText(flags, flagsText, parseFlags);
    if (!field.isReading())
        return;

    descriptor =
        Descriptor::of(shape, size, layers, descriptor.format, flags, isMipmapped.value_or(levels > 1) ? levels : 0);
    field.check(descriptor.shape() == shape, "flags", fmt::format("No {} has these flags.", shapeNoun(shape)));
    field.check(descriptor.format.hasLegalChannels(), "format", "No array has this count of channels.");
    field.check(levels <= descriptor.fullMipCount(), "mip_levels",
                fmt::format("This size has at most {}.", descriptor.fullMipCount()));
}

} // namespace

void listFields(Fields& field, ArrayDescription& description)
{
    auto& [descriptor, tags] = description;
    field.version("texelbench_array", kArrayDescriptionVersion);
    listDescriptor(field, descriptor);
    listTagFields(field, tags, descriptor.format);
    if (descriptor.shape() == Shape::Pitch2D)
        field.writeIf(descriptor.pitch != 0, "pitch", descriptor.pitch);
    if (isCube(descriptor.shape()))
        tags.orientation.clear();
}

std::string arrayDescriptionToJson(const ArrayDescription& description, JsonStyle style)
{
    constexpr bool kAsAscii = true;
    const Json json = fieldsToJson(description);
    return style == JsonStyle::OneLine ? json.dump(0, kAsAscii) : json.dump(2, kAsAscii) + "\n";
}

Result<ArrayDescription> arrayDescriptionFromJson(std::string_view json)
{
    Result<ArrayDescription> description = fieldsFromJson<ArrayDescription>(json);
    if (description || description.error().kind == ErrorKind::UnsupportedFile)
        return description;
    return fail(ErrorKind::DamagedFile, "The description of the array is damaged. {}", description.error().cause);
}

} // namespace tb
