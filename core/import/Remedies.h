#pragma once

// What a front end needs to offer a remedy of loading as a button. Those of saving are fields of the Save dialog.

#include "base/Remedy.h"

#include <optional>

namespace tb {

struct ImportRequest;

/// The request with the remedy's setting changed. Empty where the user has to choose the value, and for a setting of
/// saving.
std::optional<ImportRequest> applyRemedy(ImportRequest request, const Remedy& remedy);

/// True for a setting of an ImportRequest. A save can be refused with one, since it is loading that left something out.
bool isImportRemedy(const Remedy& remedy);

/// A few words for a button: "Load the First Frame". They end in an ellipsis where the user has to choose.
std::string remedyLabel(const Remedy& remedy);

} // namespace tb
