#pragma once

// What users type, and what Texelbench itself has stored.

#include <string_view>

namespace tb::test {

/// The input is taken as a step, a table of coordinates, and the value of each kind of option in turn.
void fuzzTypedText(std::string_view input);
/// The input is the log of a capture.
void fuzzCapture(std::string_view input);
/// The input is a journal's header, a zero byte and its changes; or a workspace, a saved run or an array description.
void fuzzStoredData(std::string_view input);

} // namespace tb::test
