#pragma once

#include "document/Edit.h"

// Edits as text. A step is a name, values and NAME=VALUE settings, separated by spaces. A word in double quotes may
// hold spaces, and within it a backslash makes the next character plain.

namespace tb {

struct EditKind;

/// Checks the step's form and its words. What depends on the array is checked when the edit is applied.
Result<Edit> parseStep(const std::string& text);

/// The text that parseStep() reads back as an edit with the same effect. It is not quoted for a shell. Fails, naming
/// the edit, where it has no step.
Result<std::string> stepText(const Edit& edit);

/// "scale SCALE [BIAS] PART".
std::string stepUsage(const EditKind& kind);
/// Every step with its usage and what it does.
std::string stepsHelp();

} // namespace tb
