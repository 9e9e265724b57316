#pragma once

#include "base/Error.h"

#include <vector>

// Lists of numbers as people type them and as spreadsheets and scripts print them.

namespace tb {

/// With typographic and full-width digits, signs, spaces and quotes as their ASCII twins, and "×" as "x".
std::string plainAscii(std::string_view text);

enum class DecimalMark : std::uint8_t { Unknown, Point, Comma };

struct Cells {
    std::vector<std::string> texts; ///< Trimmed and unquoted. Empty ones are kept.
    char separator = ' ';
};

/// Splits a line at semicolons, tabs or bars; or else at commas; or else at spaces. Brackets around it are dropped.
/// `most` is the count of numbers that the reader takes. Fails where a comma may as well be part of a number.
Result<Cells> splitCells(std::string_view line, size_t most, DecimalMark mark = DecimalMark::Unknown);

/// True also for "1,5", "1.234,5", "0x7" and "2.0f".
bool isNumber(std::string_view cell);
/// Unknown unless some cell can have only one decimal mark, and none can have only the other.
DecimalMark decimalMarkOf(const std::vector<std::string>& cells);
/// With a decimal point and no thousands marks; what is no number is returned as it is. Fails for "1,024" unless `mark`
/// settles it, and for "1.024" where the mark is the comma.
Result<std::string> plainNumber(std::string_view cell, DecimalMark mark);

/// The plain numbers of one typed list. Fails also where one is left out before another.
Result<std::vector<std::string>> splitNumbers(std::string_view text, size_t most);

} // namespace tb
