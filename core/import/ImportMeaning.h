#pragma once

#include "import/ImportPlan.h"

namespace tb {

/// The one that was asked for, or else the narrowest that holds the values of every file.
Format chooseFormat(const ImportRequest& request, const std::vector<ImportPart>& parts, Notes& notes);

/// With what the request says in the place of their own.
Result<Tags> requestedTags(Tags tags, Format format, const ImportRequest& request);

/// Gives each part the tags that the request puts in the place of its file's, and the plan those of the array. The plan
/// has its parts, layout and descriptor.
Result<void> chooseTags(const ImportRequest& request, ImportPlan& plan);

/// How the texels of one part become the array's.
ConversionOptions conversionOf(const ImportPlan& plan, const ImportPart& part);

} // namespace tb
