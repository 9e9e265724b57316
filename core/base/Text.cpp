#include "base/Text.h"

#include "base/Checked.h"
#include "base/NumberText.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tb {
namespace {

// The <cctype> functions follow the locale, which Qt sets from the user's environment.
char lowerAscii(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool isAsciiDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// Removes the leading run of digits from `text` and returns it without its leading zeros.
std::string_view takeDigits(std::string_view& text)
{
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

std::string withThreeDigits(double value, std::string_view unit)
{
    const int decimals = (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
    return fmt::format("{:.{}f} {}", value, decimals, unit);
}

} // namespace

Note::Note(Tally counted)
    : text(counted.count > 1    ? fmt::format(fmt::runtime(counted.several), counted.count)
           : counted.count == 1 ? counted.one
                                : counted.none),
      tally(std::move(counted))
{
}

void addUp(Notes& total, const Notes& more)
{
    for (const Note& note : more) {
        const auto known = std::ranges::find_if(total, [&](const Note& each) {
            return each.tally && note.tally ? each.tally->several == note.tally->several : each == note;
        });
        if (known == total.end()) {
            total.push_back(note);
        } else if (known->tally && note.tally) {
            Tally sum = *note.tally;
            sum.count += known->tally->count;
            *known = Note(std::move(sum));
        }
    }
}

std::string notesText(const Notes& notes, std::string_view separator)
{
    std::string text;
    for (const Note& note : notes)
        text.append(text.empty() ? "" : separator).append(note.text);
    return text;
}

std::string toLower(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), lowerAscii);
    return lower;
}

std::string printable(std::string_view text)
{
    std::string shown(text);
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, '?');
    return shown;
}

std::string capitalized(std::string_view text)
{
    std::string result(text);
    if (!result.empty() && result[0] >= 'a' && result[0] <= 'z')
        result[0] = static_cast<char>(result[0] - 'a' + 'A');
    return result;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view kSpace = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpace);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string> split(std::string_view text, std::string_view separators)
{
    std::vector<std::string> pieces;
    for (;;) {
        const size_t end = text.find_first_of(separators);
        pieces.emplace_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos)
            return pieces;
        text.remove_prefix(end + 1);
    }
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator)
{
    std::string text;
    for (size_t i = 0; i < pieces.size(); ++i)
        text.append(i == 0 ? "" : separator).append(pieces[i]);
    return text;
}

std::string joinAsSentence(const std::vector<std::string>& items, size_t limit)
{
    if (items.size() < 2)
        return join(items, "");
    const size_t listed = std::min(items.size(), limit) - 1;
    const std::string last = items.size() > limit ? fmt::format("{} more", items.size() - listed) : items.back();
    return join({items.begin(), items.begin() + static_cast<std::ptrdiff_t>(listed)}, ", ") + " and " + last;
}

std::string counted(size_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<size_t> parseUnsigned(std::string_view text)
{
    text = trimmed(text);
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(hexadecimal ? 2 : 0);
    size_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, hexadecimal ? 16 : 10);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> parseReal(std::string_view text)
{
    const std::string plain = plainAscii(text);
    text = trimmed(plain);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

Result<size_t> parseChoice(std::string_view text, std::span<const char* const> names)
{
    const auto found = std::ranges::find(names, toLower(trimmed(text)));
    if (found == names.end())
        return fail(ErrorKind::BadArgument, "\"{}\" is not among {}.", text,
                    joinAsSentence({names.begin(), names.end()}, names.size()));
    return found - names.begin();
}

std::string formatBytes(size_t bytes)
{
    if (bytes == kOverflowedSize)
        return "over 16 EiB";
    constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    size_t unitBytes = 1;
    for (; bytes / unitBytes >= kKiB; ++unit)
        unitBytes *= kKiB;
    if (bytes % unitBytes == 0)
        return fmt::format("{} {}", bytes / unitBytes, kUnits[unit]);
    return withThreeDigits(static_cast<double>(bytes) / static_cast<double>(unitBytes), kUnits[unit]);
}

std::string formatSeconds(double seconds)
{
    if (seconds < 1e-3)
        return withThreeDigits(seconds * 1e6, "µs");
    return seconds < 1 ? withThreeDigits(seconds * 1e3, "ms") : withThreeDigits(seconds, "s");
}

bool naturalLess(std::string_view a, std::string_view b)
{
    const bool tieBreak = a < b;
    while (!a.empty() && !b.empty()) {
        if (isAsciiDigit(a[0]) && isAsciiDigit(b[0])) {
            const std::string_view left = takeDigits(a);
            const std::string_view right = takeDigits(b);
            if (left != right)
                return left.size() != right.size() ? left.size() < right.size() : left < right;
        } else if (lowerAscii(a[0]) != lowerAscii(b[0])) {
            return lowerAscii(a[0]) < lowerAscii(b[0]);
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.size() != b.size() ? a.empty() : tieBreak;
}

Result<size_t> parseByteCount(std::string_view text)
{
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::optional<size_t> number = parseUnsigned(text.substr(0, digits));
    const std::string unit = toLower(trimmed(text.substr(digits)));
    for (const auto& [letter, factor] : {std::pair(std::string(), size_t{1}), {"k", kKiB}, {"m", kMiB}, {"g", kGiB}}) {
        if (number && (unit == letter || unit == letter + "ib" || unit == letter + "b"))
            return checkedProduct(*number, factor);
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a size such as 4096, 64K or 2G.", text);
}

} // namespace tb
