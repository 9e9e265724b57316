#pragma once

// Saves that keep the shape and the type of tensors.

#include "export/ExportPlan.h"
#include "import/TensorInput.h"
#include "io/TensorFile.h"

namespace tb {

/// True where the kind of file can hold the tensor as it is, and the request asks for no arrangement of images.
bool savesAsTensor(const SliceInfo& slice, const Tags& tags, const ExportRequest& request);
/// True where a save of the request's tensors keeps their shapes and types.
Result<bool> savesTensors(const TensorInput& input, const ImportRequest& request, const ExportRequest& output);

/// planExport() for an array that may show a slice. A kind of file that holds no tensors gets that array.
Result<ExportPlan> planSave(const Descriptor& descriptor, const Tags& tags, const std::optional<SliceInfo>& slice,
                            const ExportRequest& request, const std::optional<ValueSpan>& span = std::nullopt);

/// For entries whose values mean what `tags` say. The kind of file holds tensors, and as many as are not skipped.
Result<ExportPlan> planTensorExport(const std::vector<EntryInfo>& entries, const Tags& tags,
                                    const ExportRequest& request);

/// The same for the entries of the file `source`, or edits of them.
Result<ExportPlan> planEntriesExport(const TensorFile& entries, const Path& source, const ExportRequest& request);

/// What a save that carries the source's `entries` along would leave out. It may not replace that source then.
Result<std::optional<Loss>> lossOfSkipped(const ExportPlan& plan, const std::vector<EntryInfo>& entries);

/// Opens each entry when its turn comes. The caller has settled the plan's losses.
Result<Notes> runTensorExport(const ExportPlan& plan, TensorFile tensors, Progress& progress);

} // namespace tb
