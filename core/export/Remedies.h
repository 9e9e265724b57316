#pragma once

// What a front end needs to offer a remedy as a button.

#include "base/Remedy.h"

#include <optional>

namespace tb {

struct ExportRequest;
struct ImportRequest;

/// The request with the remedy's setting changed. Empty where the user has to choose the value, and for a setting that
/// this kind of request lacks.
std::optional<ImportRequest> applyRemedy(ImportRequest request, const Remedy& remedy);
std::optional<ExportRequest> applyRemedy(ExportRequest request, const Remedy& remedy);

/// True for a setting of an ImportRequest. A save can be refused with one, since it is loading that left something out.
bool isImportRemedy(const Remedy& remedy);

/// A few words for a button: "Load the First Frame". They end in an ellipsis where the user has to choose.
std::string remedyLabel(const Remedy& remedy);

} // namespace tb
