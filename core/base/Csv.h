#pragma once

#include <string>
#include <string_view>

namespace tb {

/// A cell for a name. It is quoted where it has to be, and gets an apostrophe in front where a spreadsheet would take
/// it for a formula.
std::string csvText(std::string_view text);

/// A cell that reads back as the same number: whole ones of up to 64 bits in full, and others as doubles.
std::string csvNumber(long double value);

} // namespace tb
