#pragma once

#include "base/JsonReader.h"
#include "import/ArraySource.h"
#include "view/ViewSettings.h"

#include <nlohmann/json.hpp>

// The values that journals and workspaces hold, as JSON. A field that is missing keeps its default, so that later
// releases can add some. The readers throw; call them through readStoredJson().

namespace tb {

nlohmann::json originToJson(const ArraySource& origin);
ArraySource originFromJson(const JsonField& json);
nlohmann::json viewToJson(const ViewSettings& view);
ViewSettings viewFromJson(const JsonField& json);
nlohmann::json descriptionToJson(const ArrayDescription& description);
ArrayDescription descriptionFromJson(const JsonField& json);

/// Hands `read` the object in a file, unless its field `versionKey` is past `version`.
Result<void> readStoredJson(const Path& path, const char* versionKey, int version,
                            const std::function<void(const JsonField&)>& read);
Result<void> writeStoredJson(const Path& path, const nlohmann::json& json);

} // namespace tb
