#pragma once

// The options and output that several verbs share.

#include "app/cli/Invocation.h"
#include "workflows/ExportPlan.h"
#include "workflows/import/ImportPlan.h"

namespace tb::cli {

Result<double> parseFinite(std::string_view text);

/// --shape, --size, --layers, --format, --channels, --flags and --mips.
Options descriptorOptions();
/// Reads those into the fields of the same names.
Result<void> readDescriptorOptions(const Arguments& arguments, ImportRequest& request);

/// The inputs and everything that says what they become.
Options inputOptions();
Result<ImportRequest> readInputOptions(const Arguments& arguments);

/// --level, --layer and --face.
Options partOptions();
Result<void> readPartOptions(const Arguments& arguments, ArrayPart& part);

Options outputOptions();
Result<ExportRequest> readOutputOptions(const Arguments& arguments);

/// Plans the import for the device, reports its notes, and fails if the device would refuse the array.
Result<ImportPlan> planInput(Invocation& invocation, const ImportRequest& request);

Json descriptorJson(const Descriptor& descriptor);
void reportArray(Report& report, const Descriptor& descriptor, const Tags& tags);

} // namespace tb::cli
