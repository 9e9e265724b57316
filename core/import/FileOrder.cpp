#include "import/FileOrder.h"

#include "base/Text.h"
#include "io/FileNames.h"

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

namespace tb {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";

bool isDigitAt(std::string_view text, size_t position)
{
    return position < text.size() && text[position] >= '0' && text[position] <= '9';
}

/// Digits, with any points between them, and an exponent if that has a sign.
struct NumberInName {
    std::string digits;
    size_t dashes = 0; ///< Before it. One may be a minus sign.
    std::string lead;  ///< The text before those, back to the last number.

    size_t points() const { return std::ranges::count(digits, '.'); }
    std::string fraction() const { return points() == 1 ? digits.substr(digits.find('.') + 1) : ""; }
    double magnitude() const { return parseReal(digits).value_or(0); }
};

struct SplitName {
    std::string pattern; ///< With a null character for each number.
    std::vector<NumberInName> numbers;
};

SplitName splitAtNumbers(const Path& path)
{
    const std::string name = toLower(withoutExtension(path).native());
    SplitName parts;
    size_t end = 0;
    for (size_t start = 0; (start = name.find_first_of(kDecimalDigits, end)) != std::string::npos;) {
        NumberInName& number = parts.numbers.emplace_back();
        number.lead = name.substr(end, start - end);
        if (number.lead.ends_with('+'))
            number.lead.pop_back();
        for (; number.lead.ends_with('-'); ++number.dashes)
            number.lead.pop_back();
        for (end = start; isDigitAt(name, end) || (name[end] == '.' && isDigitAt(name, end + 1));)
            ++end;
        if (name[end] == 'e' && (name[end + 1] == '-' || name[end + 1] == '+') && isDigitAt(name, end + 2))
            end = std::min(name.find_first_not_of(kDecimalDigits, end + 2), name.size());
        number.digits = name.substr(start, end - start);
        parts.pattern += number.lead + '\0';
    }
    parts.pattern += name.substr(end);
    return parts;
}

/// The numbers at one place in the names of a series.
using NumberColumn = std::vector<NumberInName>;

/// Dashes that all names have are separators, as in "slice-1", unless there is a separator already, as in "z_-1".
std::vector<bool> minusSigns(const NumberColumn& column)
{
    const auto [fewest, most] = std::ranges::minmax(column, {}, &NumberInName::dashes);
    const bool countsUp = std::ranges::any_of(column, [](const NumberInName& number) {
        return number.digits == "0" || (number.digits.starts_with('0') && isDigitAt(number.digits, 1));
    });
    const bool isSeparated =
        !most.lead.empty() && std::string_view("_ =(/").find(most.lead.back()) != std::string_view::npos;
    const bool allNegative = fewest.dashes == 1 && most.dashes == 1 && isSeparated && !countsUp;
    std::vector<bool> signs;
    for (const NumberInName& number : column)
        signs.push_back(allNegative || number.dashes > fewest.dashes);
    return signs;
}

/// For each item, a number that orders it as `less` does, and that equal items share.
template <class Item, class Less>
std::vector<size_t> ranksOf(const std::vector<Item>& items, Less less)
{
    std::vector<Item> sorted = items;
    std::ranges::sort(sorted, less);
    std::vector<size_t> ranks;
    ranks.reserve(items.size());
    for (const Item& item : items)
        ranks.push_back(std::ranges::lower_bound(sorted, item, less) - sorted.begin());
    return ranks;
}

/// Whether 1.5 and 1.25 are decimals rather than versions, where anything in the names tells.
std::optional<bool> areDecimals(const NumberColumn& column)
{
    const std::string& lead = column.front().lead;
    const size_t wordEnd = lead.find_last_not_of("_ =") + 1;
    const size_t wordStart = wordEnd == 0 ? 0 : lead.find_last_not_of("abcdefghijklmnopqrstuvwxyz", wordEnd - 1) + 1;
    const std::string word = lead.substr(wordStart, wordEnd - wordStart);
    const auto anyFraction = [&](auto holds) { return std::ranges::any_of(column, holds, &NumberInName::fraction); };
    if (word == "v" || word == "ver" || word == "version")
        return false;
    // Nobody writes 0.05 for a version, nor 1.10 beside 1.9 for a decimal.
    if (anyFraction([](const std::string& digits) { return digits.size() > 1 && digits.front() == '0'; }))
        return true;
    if (anyFraction([](const std::string& digits) { return digits.size() > 1 && digits.back() == '0'; }))
        return false;
    std::set<double> values;
    for (const NumberInName& number : column)
        values.insert(number.magnitude());
    const double step = (*values.rbegin() - *values.begin()) / static_cast<double>(values.size() - 1);
    const bool isEven = values.size() > 2 && std::ranges::adjacent_find(values, [&](double a, double b) {
                                                 return std::abs(b - a - step) > 0.05 * step;
                                             }) == values.end();
    if (isEven || word == "x" || word == "y" || word == "z" || word == "t" ||
        anyFraction([](const std::string& digits) { return digits.empty(); }))
        return true;
    return std::nullopt;
}

/// Empty where the numbers have two orders.
std::optional<std::vector<size_t>> ranksInColumn(const NumberColumn& column)
{
    const std::vector<bool> signs = minusSigns(column);
    std::vector<std::string> texts;
    std::vector<double> values;
    for (size_t index = 0; index < column.size(); ++index) {
        const std::string& digits = column[index].digits;
        texts.push_back(
            digits.substr(std::min(digits.find_first_not_of('0'), std::min(digits.find('.'), digits.size()) - 1)));
        values.push_back(signs[index] ? -column[index].magnitude() : column[index].magnitude());
    }
    std::vector<size_t> asParts = ranksOf(texts, naturalLess);
    std::vector<size_t> asValues = ranksOf(values, std::less<>());
    const size_t points = std::ranges::max(column, {}, &NumberInName::points).points();
    const bool hasExponent = std::ranges::any_of(
        column, [](const NumberInName& number) { return number.digits.find('e') != std::string::npos; });
    if (points <= 1 && (hasExponent || std::ranges::find(signs, true) != signs.end()))
        return asValues;
    if (points != 1 || asParts == asValues)
        return asParts;
    const std::optional<bool> decimals = areDecimals(column);
    return decimals ? std::optional(*decimals ? asValues : asParts) : std::nullopt;
}

/// Sorts the paths at `places` among themselves.
Result<void> sortOneSeries(std::vector<Path>& paths, const std::vector<size_t>& places,
                           const std::vector<SplitName>& names)
{
    std::vector<std::pair<std::vector<size_t>, Path>> ranked;
    ranked.reserve(places.size());
    for (const size_t place : places)
        ranked.emplace_back(std::vector<size_t>(), paths[place]);
    for (size_t field = 0; field < names[places.front()].numbers.size(); ++field) {
        NumberColumn column;
        for (const size_t place : places)
            column.push_back(names[place].numbers[field]);
        const std::optional<std::vector<size_t>> ranks = ranksInColumn(column);
        if (!ranks) {
            return fail(
                ErrorKind::BadArgument,
                "The numbers in {} and the files like it have one order as decimals (1.25 before 1.5) and another as "
                "versions (1.5 before 1.25). Rename them with equally many digits after the point.",
                FileNames(paths).of(paths[places.front()]));
        }
        for (size_t index = 0; index < places.size(); ++index)
            ranked[index].first.push_back((*ranks)[index]);
    }
    std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.first < b.first; });
    for (size_t index = 0; index < places.size(); ++index)
        paths[places[index]] = std::move(ranked[index].second);
    return {};
}

} // namespace

void sortNaturally(std::vector<Path>& paths)
{
    std::ranges::stable_sort(paths, [](const Path& a, const Path& b) { return naturalLess(a.native(), b.native()); });
}

Result<void> sortAsSeries(std::vector<Path>& paths)
{
    sortNaturally(paths);
    std::vector<SplitName> names;
    std::map<std::string, std::vector<size_t>> series;
    for (size_t place = 0; place < paths.size(); ++place)
        series[names.emplace_back(splitAtNumbers(paths[place])).pattern].push_back(place);
    for (const auto& [pattern, places] : series)
        TB_TRY(sortOneSeries(paths, places, names));
    return {};
}

std::string seriesOf(const Path& path)
{
    const SplitName name = splitAtNumbers(path.filename());
    return name.numbers.empty() ? std::string() : (path.parent_path() / name.pattern).native();
}

Path withoutExtension(const Path& path)
{
    return isDigitAt(path.extension().native(), 1) ? path : Path(path).replace_extension();
}

bool isInShellOrder(std::span<const Path> paths)
{
    const auto rises = [&](auto compare) {
        return std::ranges::adjacent_find(paths, [&](const Path& a, const Path& b) {
                   return compare(a.c_str(), b.c_str()) >= 0;
               }) == paths.end();
    };
    // Null where the locale is not installed, in which case the shell goes by bytes too.
    static const auto kLocale = newlocale(LC_COLLATE_MASK, "", nullptr);
    return rises([](const char* a, const char* b) { return std::strcmp(a, b); }) ||
           (kLocale != nullptr && rises([](const char* a, const char* b) { return strcoll_l(a, b, kLocale); }));
}

std::vector<Path> inShellOrder(std::vector<Path> paths)
{
    std::ranges::sort(paths, [](const Path& a, const Path& b) { return a.native() < b.native(); });
    return paths;
}

} // namespace tb
