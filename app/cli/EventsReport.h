#pragma once

#include "app/cli/Report.h"
#include "capture/EventOutline.h"

namespace tb::cli {

/// The field "first_nan", which is null where there is none.
Json firstNanJson(const Capture& capture);
/// Lists the events that pass the filter, and then the buffers and the summary.
void reportEvents(Report& report, const Capture& capture, const EventFilter& filter);

} // namespace tb::cli
