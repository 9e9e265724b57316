#pragma once

// An array's descriptor and tags as JSON: the file beside raw data, and the "texelbench" value in other files.

#include "io/InputFile.h"
#include "model/Descriptor.h"
#include "model/Tags.h"

namespace tb {

constexpr int kArrayDescriptionVersion = 2;

struct ArrayDescription {
    Descriptor descriptor;
    Tags tags;
};

class Fields;
/// Without the source in its tags.
void listFields(Fields& field, ArrayDescription& description);

/// NAME.raw.json for NAME.raw.
inline Path rawDescriptionPath(const Path& data)
{
    return data.native() + ".json";
}

enum class JsonStyle : std::uint8_t { Indented, OneLine };

std::string arrayDescriptionToJson(const ArrayDescription& description, JsonStyle style = JsonStyle::Indented);
/// The descriptor has a consistent shape and a legal format; device limits are not checked.
Result<ArrayDescription> arrayDescriptionFromJson(std::string_view json);

} // namespace tb
