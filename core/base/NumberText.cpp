#include "base/NumberText.h"

#include "base/Text.h"

#include <algorithm>
#include <array>

namespace tb {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool isDigits(std::string_view text)
{
    return !text.empty() && text.find_first_not_of("0123456789") == kNowhere;
}

/// "-1,234.5e3" has the parts "-", "1,234.5" and "e3".
struct NumberParts {
    explicit NumberParts(std::string_view cell)
        : sign(cell.substr(0, cell.starts_with('-') || cell.starts_with('+') ? 1 : 0)),
          body(cell.substr(sign.size(), cell.find_first_not_of("0123456789.,' ", sign.size()) - sign.size())),
          tail(cell.substr(sign.size() + body.size()))
    {
    }

    /// As in 1,024 and 1.024.
    bool markMayGroup() const
    {
        const size_t at = body.find_first_of(".,");
        return tail.empty() && at <= 3 && body.size() == at + 4 && body[0] != '0' && isDigits(body.substr(0, at)) &&
               isDigits(body.substr(at + 1));
    }

    /// The last comma or point, unless it repeats.
    size_t decimalPlace() const
    {
        const size_t last = body.find_last_of(".,");
        return last != kNowhere && body.find(body[last]) == last ? last : kNowhere;
    }

    std::string_view sign, body, tail;
};

/// Empty unless the marks part the digits into thousands.
std::optional<std::string> withoutThousandsMarks(std::string_view whole)
{
    const size_t first = whole.find_first_of(".,' ");
    if (first == kNowhere)
        return std::string(whole);
    const std::vector<std::string> groups = split(whole, whole.substr(first, 1));
    const auto isGroup = [](const std::string& group) { return group.size() == 3 && isDigits(group); };
    if (first == 0 || first > 3 || whole[0] == '0' || !std::all_of(groups.begin() + 1, groups.end(), isGroup))
        return std::nullopt;
    return join(groups, "");
}

std::string_view withoutBrackets(std::string_view line)
{
    if (const size_t first = line.find_first_not_of(" \t"); first != kNowhere && line.find_first_of("[({") == first)
        line.remove_prefix(std::min(line.find_first_not_of("[({ \t"), line.size()));
    if (const size_t last = line.find_last_not_of(",; \t"); last != kNowhere && line.find_last_of("])}") == last)
        line = line.substr(0, line.substr(0, last).find_last_not_of("])} \t") + 1);
    return line;
}

/// Separators within double quotes do not count.
std::vector<std::string> splitOutsideQuotes(std::string_view line, char separator)
{
    std::vector<std::string> cells(1);
    bool isQuoted = false;
    for (const char c : line) {
        if (c == '"')
            isQuoted = !isQuoted;
        else if (c == separator && !isQuoted)
            cells.emplace_back();
        else
            cells.back() += c;
    }
    for (std::string& cell : cells) {
        const std::string_view text = trimmed(cell);
        const bool hasSingleQuotes = text.size() > 1 && text.starts_with('\'') && text.ends_with('\'');
        cell = std::string(hasSingleQuotes ? text.substr(1, text.size() - 2) : text);
    }
    if (separator == ' ')
        std::erase(cells, "");
    return cells;
}

/// Typed lists mix their separators, as in "1.5, 2; 3".
std::vector<std::string> withInnerListsSplit(std::vector<std::string> cells)
{
    std::vector<std::string> all;
    for (std::string& cell : cells) {
        std::vector<std::string> inner;
        if (cell.find_first_of(", ") != kNowhere && !isNumber(cell) && !cell.starts_with(',') &&
            cell.find(",,") == kNowhere)
            inner = split(cell, ", ");
        std::erase(inner, "");
        if (!inner.empty() && std::ranges::all_of(inner, isNumber))
            all.insert(all.end(), inner.begin(), inner.end());
        else
            all.push_back(std::move(cell));
    }
    return all;
}

Failure ambiguousComma(std::string_view text)
{
    return fail(ErrorKind::BadArgument,
                "\"{}\" is ambiguous: a comma may part two numbers or belong to one. Write numbers as 1024 or 1.5, "
                "with a comma and a space between them.",
                trimmed(text).substr(0, 40));
}

/// For a line whose only separators are commas and spaces.
Result<Cells> splitAtCommas(std::string_view line, size_t most, DecimalMark mark)
{
    const std::vector<std::string> cells = splitOutsideQuotes(line, ',');
    const std::vector<std::string> all = withInnerListsSplit(cells);

    // "1,5 2,5" and "1,5, 2,5" may have decimal commas.
    std::vector<std::string> words = splitOutsideQuotes(line, ' ');
    const bool partsAtCommas = std::ranges::any_of(words, [](const std::string& word) { return word.ends_with(','); });
    for (std::string& word : words) {
        if (word.ends_with(','))
            word.pop_back();
    }
    const auto hasNoPoint = [](const std::string& word) { return word.find('.') == kNowhere && isNumber(word); };
    if (words.size() < all.size() && std::ranges::all_of(words, hasNoPoint) && line.find('"') == kNowhere) {
        if (mark == DecimalMark::Comma || (words.size() > 1 && all.size() > most))
            return Cells{words, ' '};
        if (words.size() > 1 && !partsAtCommas)
            return ambiguousComma(line);
    }

    // The 024 of 1,024 and the 05 of 1,05 are no numbers of their own, unless the one before has leading zeros too.
    const auto isPadded = [](std::string_view n) { return n.size() > 1 && n[0] == '0' && isDigits(n.substr(1, 1)); };
    for (size_t i = 1; i < all.size(); ++i) {
        const std::string_view before = NumberParts(all[i - 1]).body;
        if (isPadded(all[i]) && isDigits(before) && !isPadded(before) &&
            line.find(all[i - 1] + "," + all[i]) != kNowhere)
            return ambiguousComma(all[i - 1] + "," + all[i]);
    }
    return Cells{all, ','};
}

} // namespace

std::string plainAscii(std::string_view text)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kTwins{{{"\u00a0", " "},
                                                                                    {"\u2009", " "},
                                                                                    {"\u202f", " "},
                                                                                    {"\u3000", " "},
                                                                                    {"\u200b", ""},
                                                                                    {"\ufeff", ""},
                                                                                    {"\u2212", "-"},
                                                                                    {"\u2013", "-"},
                                                                                    {"\u2011", "-"},
                                                                                    {"\u00d7", "x"},
                                                                                    {"\u2715", "x"},
                                                                                    {"\u201c", "\""},
                                                                                    {"\u201d", "\""},
                                                                                    {"\u2018", "'"},
                                                                                    {"\u2019", "'"}}};
    std::string plain;
    while (!text.empty()) {
        const auto byte = [&](size_t at) { return static_cast<unsigned char>(text[at]); };
        const auto starts = [&](const auto& twin) { return text.starts_with(twin.first); };
        const auto* twin = byte(0) < 0x80 ? kTwins.end() : std::ranges::find_if(kTwins, starts);
        if (twin != kTwins.end()) {
            plain += twin->second;
            text.remove_prefix(twin->first.size());
        } else if (text.size() >= 3 && text.substr(0, 3) >= "\uff01" && text.substr(0, 3) <= "\uff5e") {
            // The full-width forms are in ASCII's order.
            plain += static_cast<char>(' ' + (byte(1) & 1) * 64 + (byte(2) & 63));
            text.remove_prefix(3);
        } else {
            plain += text.front();
            text.remove_prefix(1);
        }
    }
    return plain;
}

Result<Cells> splitCells(std::string_view line, size_t most, DecimalMark mark)
{
    const std::string plain = plainAscii(line);
    const std::string_view text = withoutBrackets(plain);
    const auto parts = [&](char c) { return text.find(c) != kNowhere && splitOutsideQuotes(text, c).size() > 1; };
    const std::string_view separators = ";\t|,";
    const auto* found = std::ranges::find_if(separators, parts);
    const char separator = found == separators.end() ? ' ' : *found;
    if (separator == ',')
        return splitAtCommas(text, most, mark);

    Cells cells{withInnerListsSplit(splitOutsideQuotes(text, separator)), separator};
    const auto filled = std::ssize(cells.texts) - std::ranges::count(cells.texts, "");
    if (filled == 1 && most > 1 && mark != DecimalMark::Comma && decimalMarkOf(cells.texts) == DecimalMark::Comma)
        return ambiguousComma(text);
    return cells;
}

bool isNumber(std::string_view cell)
{
    const Result<std::string> plain = plainNumber(cell, DecimalMark::Unknown);
    return !plain || parseReal(*plain) || parseUnsigned(*plain) ||
           (plain->ends_with('f') && parseReal(plain->substr(0, plain->size() - 1)));
}

DecimalMark decimalMarkOf(const std::vector<std::string>& cells)
{
    bool hasPoint = false;
    bool hasComma = false;
    for (const std::string& cell : cells) {
        const NumberParts number(cell);
        if (const size_t at = number.decimalPlace(); at != kNowhere && !number.markMayGroup() && isNumber(cell))
            (number.body[at] == '.' ? hasPoint : hasComma) = true;
    }
    if (hasPoint == hasComma)
        return DecimalMark::Unknown;
    return hasPoint ? DecimalMark::Point : DecimalMark::Comma;
}

Result<std::string> plainNumber(std::string_view cell, DecimalMark mark)
{
    const NumberParts number(cell);
    size_t at = number.decimalPlace();
    if (number.markMayGroup()) {
        const bool isComma = number.body[at] == ',';
        if (mark == (isComma ? DecimalMark::Unknown : DecimalMark::Comma))
            return fail(ErrorKind::BadArgument,
                        "\"{0}\" is ambiguous: it may be {1}{2}{3} or {1}{2}.{3}. Write it without a thousands mark, "
                        "or with one more decimal.",
                        cell, number.sign, number.body.substr(0, at), number.body.substr(at + 1));
        at = isComma && mark == DecimalMark::Point ? kNowhere : at;
    }
    const std::optional<std::string> whole = withoutThousandsMarks(number.body.substr(0, at));
    if (!whole)
        return std::string(cell);
    std::string plain = std::string(number.sign) + *whole;
    if (at != kNowhere)
        plain.append(".").append(number.body.substr(at + 1));
    return plain.append(number.tail);
}

Result<std::vector<std::string>> splitNumbers(std::string_view text, size_t most)
{
    std::vector<std::string> numbers = TB_TRY(splitCells(trimmed(text), most)).texts;
    while (!numbers.empty() && numbers.back().empty())
        numbers.pop_back();
    const DecimalMark mark = decimalMarkOf(numbers);
    for (std::string& number : numbers) {
        if (number.empty())
            return fail(ErrorKind::BadArgument, "\"{}\" leaves a number out.", text.substr(0, 40));
        number = TB_TRY(plainNumber(number, mark));
    }
    return numbers;
}

} // namespace tb
