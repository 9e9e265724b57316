#pragma once

// The options, the reports and the saving that the verbs share for tensors.

#include "app/cli/Invocation.h"
#include "export/ExportPlan.h"
#include "import/TensorInput.h"

namespace tb::cli {

/// --entry, --axes, --index, --pick-channels and --part.
Options tensorOptions();
Result<void> readTensorOptions(const Arguments& arguments, ReadOptions& reading);

/// For the verbs that need one array: a tensor gives its first slice, unless the options pick another.
ImportRequest withOneSlice(ImportRequest request);
/// Coordinates mean something else in an array that has only a part of an axis.
Result<void> checkSliceIsUncut(const ImportPlan& plan);

/// Whole numbers keep all their digits.
Json jsonExact(Number value);
Json entryJson(const EntryInfo& entry);
/// "tensor", and a line for it.
void reportTensor(Report& report, const SliceInfo& slice);
/// "entries" and "skipped", and a table of both where there are several.
void reportEntries(Report& report, const std::vector<EntryInfo>& entries, bool withTable = true);
/// Says which entries are left out.
void noteSkipped(Report& report, const TensorInput& input, std::string_view whose = "It");

/// Opens the one entry, and reports the notes.
Result<TaggedSlice> openChosen(Invocation& invocation, const TensorInput& input, const ImportRequest& request);
/// As saveOutput() does.
Result<void> saveTensor(Invocation& invocation, const ExportRequest& output, const TaggedSlice& tensor);
/// `entries` are the input's, or edits of them.
Result<void> saveEntries(Invocation& invocation, const ExportRequest& output, const TensorInput& input,
                         const TensorFile& entries);

} // namespace tb::cli
