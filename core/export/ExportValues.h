#pragma once

#include "export/ExportPlan.h"

namespace tb {

/// The half of planning a save that is about values: the files' format and tags, the conversion to them, and whether
/// that would clamp data. The plan has its files, in the array's format.
Result<void> planValues(const Descriptor& descriptor, const Tags& tags, const ExportRequest& request,
                        const std::optional<ValueSpan>& span, ExportPlan& plan);

} // namespace tb
