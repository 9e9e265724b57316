#pragma once

#include "document/Edit.h"
#include "export/ExportPlan.h"
#include "import/ImportRequest.h"

#include <functional>
#include <vector>

namespace tb {

class Device;
class Progress;

/// Load, edit and save.
struct Conversion {
    ImportRequest input;
    std::vector<Edit> steps;
    ExportRequest output;
};

struct Converted {
    std::vector<Path> files; ///< That were written.
    Notes notes;
};

/// What the work on one file of a batch is given, on a thread of its own.
struct FileContext {
    Device& device;
    Progress& progress;
    /// Call it before saving. It fails where the plan's files are ones that another input needs or writes.
    std::function<Result<void>(const ExportPlan&)> claim;
};

/// Fails for a loss that nobody has asked for. Tensors keep their shapes and types where the kind of file allows.
Result<Converted> runConversion(const Conversion& conversion, const FileContext& context);

} // namespace tb
