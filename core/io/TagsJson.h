#pragma once

// Tags as the fields of an array's description, and of the command line's answers. Their source is not among them.

#include "base/JsonReader.h"
#include "model/Tags.h"

namespace tb {

nlohmann::ordered_json tagsToJson(const Tags& tags, Format format);
/// Fields that are missing follow from the others and the format, as they do in version 1, which has fewer.
Tags tagsFromJson(const JsonField& json, Format format);

} // namespace tb
