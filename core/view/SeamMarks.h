#pragma once

#include "view/Composition.h"

namespace tb {

struct SeamReport;

/// Each edge's score on both of its faces, and a line along the bad ones, where flat panels show them.
Annotations seamAnnotations(const Composition& shown, const Descriptor& descriptor, const SeamReport& report);

} // namespace tb
