#pragma once

// What the verbs say of arrays and tensors.

#include "app/cli/Report.h"
#include "import/TensorInput.h"
#include "model/Validation.h"

namespace tb::cli {

Json descriptorJson(const Descriptor& descriptor);
void reportArray(Report& report, const Descriptor& descriptor, const Tags& tags);

/// Its "rule", "message" and "fix".
Json problemJson(const Problem& problem);

/// Whole numbers keep all their digits.
Json jsonExact(Number value);
Json entryJson(const EntryInfo& entry);
/// "tensor", and a line for it.
void reportTensor(Report& report, const SliceInfo& slice);
/// "entries" and "skipped", and a table of both where there are several.
void reportEntries(Report& report, const std::vector<EntryInfo>& entries, bool withTable = true);
/// Says which entries are left out.
void noteSkipped(Report& report, const TensorInput& input, std::string_view whose = "It");

} // namespace tb::cli
