#pragma once

#include "base/Error.h"
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tb {

/// A count, with its sentence for one thing, for several and for none.
struct Tally {
    size_t count = 0;
    std::string one;
    std::string several; ///< With {} for the count.
    std::string none;
};

/// A remark that does not stop the work: a guess, clamped values, a skipped file.
struct Note {
    std::string text;           ///< Whole sentences. They name no option or menu.
    Remedy remedy;              ///< May be empty.
    std::optional<Tally> tally; ///< What the text was made from, if it is a count.

    explicit Note(Tally counted);
    Note(std::string sentences, Remedy wayOut = {}) : text(std::move(sentences)), remedy(std::move(wayOut)) {}
    Note(std::string_view sentences) : text(sentences) {}
    Note(const char* sentences) : text(sentences) {}

    bool operator==(const Note& other) const { return text == other.text && remedy == other.remedy; }
};

using Notes = std::vector<Note>;

/// For work that is done piece by piece. Tallies of the same thing are summed, and no note is said twice.
void addUp(Notes& total, const Notes& more);
std::string notesText(const Notes& notes, std::string_view separator = " ");
std::string toLower(std::string_view text);
std::string capitalized(std::string_view text);
std::string_view trimmed(std::string_view text);
/// With a question mark for each control character, so that a name from a file cannot steer a terminal.
std::string printable(std::string_view text);

/// The trimmed pieces between any of `separators`; empty pieces are kept.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
/// "a, b and c". Past `limit` items the rest are counted: "a, b and 7 more".
std::string joinAsSentence(const std::vector<std::string>& items, size_t limit = 8);
/// "1 cube", "2 cubes".
std::string counted(size_t count, std::string_view noun);

/// Decimal, or hexadecimal after 0x. Empty unless all of the text is one number that fits.
std::optional<size_t> parseUnsigned(std::string_view text);
/// Takes "nan" and "inf" too, and does not depend on the locale.
std::optional<double> parseReal(std::string_view text);

/// The index of `text` among `names`, in any letter case.
Result<size_t> parseChoice(std::string_view text, std::span<const char* const> names);
/// The same for an enumeration that `names` lists in order.
template <class Enum>
Result<Enum> parseEnum(std::string_view text, std::span<const char* const> names)
{
    return parseChoice(text, names).map([](size_t index) { return static_cast<Enum>(index); });
}

/// A whole number, which may end in K, M or G for powers of 1024, with or without "iB".
Result<size_t> parseByteCount(std::string_view text);

/// "512 B", "1.5 KiB", "384 MiB".
std::string formatBytes(size_t bytes);
/// "12.3 µs", "4.56 ms", "1.20 s".
std::string formatSeconds(double seconds);

/// Orders runs of digits by value and ignores letter case, so that "slice2" comes before "slice10".
bool naturalLess(std::string_view a, std::string_view b);

} // namespace tb
