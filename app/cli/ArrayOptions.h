#pragma once

// The options that several verbs share.

#include "app/cli/Invocation.h"
#include "document/Texture.h"
#include "export/ExportPlan.h"
#include "import/ImportPlan.h"

namespace tb::cli {

Result<double> parseFinite(std::string_view text);
/// From `least` to `most` finite numbers, separated by commas.
Result<std::vector<double>> parseFinites(std::string_view text, size_t least, size_t most);
Result<size_t> parseMipCount(std::string_view text);

/// --shape, --size, --layers, --format, --channels, --flags, --mips and --pitch.
Options descriptorOptions();
/// Reads those into the fields of the same names.
Result<void> readDescriptorOptions(const Arguments& arguments, ImportRequest& request);

/// The inputs and everything that says what they become.
Options inputOptions();
Result<ImportRequest> readInputOptions(const Arguments& arguments);
bool namesInput(const Arguments& arguments);

/// --level, --layer and --face.
Options partOptions();
Result<void> readPartOptions(const Arguments& arguments, ArrayPart& part);

/// Narrows whole images to the rectangle "X,Y,W,H", which must lie within them.
Result<Region> withRectangle(const Descriptor& descriptor, Region images, std::string_view text);

/// The texel "X", "X,Y" or, counted from the first of `images`, "X,Y,Z".
Result<Region> withTexel(const Descriptor& descriptor, const Region& images, std::string_view text);

Options outputOptions();
Result<ExportRequest> readOutputOptions(const Arguments& arguments);

} // namespace tb::cli
