#pragma once

// The part of `check` that judges a copy.

#include "app/cli/Report.h"
#include "app/cli/Verb.h"
#include "model/MemcpyValidation.h"

namespace tb::cli {

Options copyQuestionOptions();

/// The copy between `array`, which must be legal, and what the options name. Empty where they ask about none. Another
/// array must be legal under `limits`.
Result<std::optional<Memcpy>> readCopyQuestion(const Arguments& arguments, const Descriptor& array,
                                               const Limits& limits);

/// The numbers that were judged, and what they cover. The caller reports problems and warnings.
void reportCopy(Report& report, const Memcpy& copy, const MemcpyValidation& validation);
/// The numbers with every fix made, and those for the whole level in each API.
void reportRightCopies(Report& report, const Memcpy& copy, const MemcpyValidation& validation);

} // namespace tb::cli
