#pragma once

// How the verbs load and save arrays and tensors.

#include "app/cli/Invocation.h"
#include "document/Texture.h"
#include "export/ExportPlan.h"
#include "import/ImportPlan.h"
#include "import/TensorInput.h"

namespace tb::cli {

/// Plans the import for the device, reports its notes, and fails if the device would refuse the array.
Result<ImportPlan> describeInput(Invocation& invocation, const ImportRequest& request);
/// The same for an array that will be loaded. Its files are decoded while the device starts.
Result<ImportPlan> planInput(Invocation& invocation, const ImportRequest& request);
Result<std::vector<ImportPlan>> planInputs(Invocation& invocation, const std::vector<ImportRequest>& requests);

/// Loads the planned array, and reports its notes.
Result<Texture> loadInput(Invocation& invocation, const ImportPlan& plan);
/// Saves it, unless that would lose something that nobody has asked to lose. Reports the notes, the array, the
/// transfers and the files.
Result<void> saveOutput(Invocation& invocation, const ExportRequest& request, const Texture& texture);

/// Opens the one entry, and reports the notes.
Result<TaggedSlice> openChosen(Invocation& invocation, const TensorInput& input, const ImportRequest& request);
/// As saveOutput() does.
Result<void> saveTensor(Invocation& invocation, const ExportRequest& output, const TaggedSlice& tensor);
/// `entries` are the input's, or edits of them.
Result<void> saveEntries(Invocation& invocation, const ExportRequest& output, const TensorInput& input,
                         const TensorFile& entries);

} // namespace tb::cli
