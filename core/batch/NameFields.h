#pragma once

// The fields by which a batch names other files after each input. For maps/brick_ao.png, {name} is "brick_ao", {base}
// is "brick", and {folder} is "maps". "{{name}}" is the text "{name}", and all other braces are text.

#include "document/Edit.h"
#include "io/InputFile.h"

#include <functional>
#include <string>
#include <string_view>

namespace tb {

/// What is filled in is not searched for fields again.
std::string fillFields(std::string_view pattern, const Path& input);
/// The pattern that gives this text for every input.
std::string escapeFields(std::string_view text);
bool hasFields(std::string_view pattern);

using WordChange = std::function<std::string(const std::string&)>;
/// The edit with each word of its parameters changed. Fails for a word that its parameter does not take.
Result<Edit> withChangedWords(const Edit& edit, const WordChange& change);
/// The existing file or folder that a step's word names, as FILE or FILE:SOMETHING. Empty if it names none.
Path fileNamedBy(const std::string& word);

/// Turns a step on `source` into one for any input: a file beside the source that shares its name or base becomes the
/// input's own sibling. Other files get absolute paths.
Result<Edit> withSiblingFields(const Edit& edit, const Path& source);

} // namespace tb
