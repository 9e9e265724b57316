#include "sampler/PointTable.h"

#include "base/NumberText.h"
#include "sampler/FetchText.h"

#include <algorithm>
#include <map>

namespace tb {
namespace {

struct TableRow {
    size_t line;
    std::string_view text;
    Result<Cells> cells;
};

/// For each number of a point, the column that holds it.
using ColumnsByPlace = std::map<size_t, size_t>;

/// "#N/A", "#DIV/0!" and their twins in other languages, or the "###" of a narrow column.
bool startsWithErrorCell(std::string_view text)
{
    const std::string_view cell = text.substr(0, text.find_first_of(",;\t| \""));
    if (!cell.starts_with('#') || cell.size() < 3 || cell.find_first_of("abcdefghijklmnopqrstuvwxyz") != cell.npos)
        return false;
    if (cell.find_first_not_of('#') == cell.npos)
        return text.size() > cell.size() && text[cell.size()] != ' ';
    return cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N/") || cell == "#NV";
}

std::string_view withoutComment(std::string_view line)
{
    for (size_t at = line.find('#'); at != line.npos; at = line.find('#', line.find_first_not_of('#', at))) {
        const bool isQuoted = std::ranges::count(line.substr(0, at), '"') % 2 == 1;
        if (!isQuoted && !startsWithErrorCell(line.substr(at)))
            return line.substr(0, line.substr(0, at).find_last_not_of(" \t") + 1);
    }
    return line;
}

/// Removes the first row from a line, which has several where it is a list of lists: "[[1, 2], [3, 4]]".
std::string_view takeRow(std::string_view& line, bool isList)
{
    const size_t next = isList ? line.find_first_of("[(", line.find_first_of("])")) : line.npos;
    const std::string_view row = line.substr(0, next);
    line.remove_prefix(row.size());
    return row;
}

std::vector<TableRow> filledRows(std::string_view text, size_t most)
{
    std::vector<TableRow> rows;
    for (size_t number = 1; !text.empty(); ++number) {
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        std::string_view line = withoutComment(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        const bool isList = trimmed(line).starts_with('[');
        while (!line.empty() && !line.starts_with("```")) {
            const std::string_view row = takeRow(line, isList);
            Result<Cells> cells = splitCells(row, most);
            if (!cells || !std::ranges::all_of(cells->texts, &std::string::empty))
                rows.push_back({number, row, std::move(cells)});
        }
    }
    return rows;
}

/// Words alone. A row of failed or missing values, or of numbers with units, is data and gets its error.
bool isHeading(const TableRow& row)
{
    const auto isData = [](const std::string& cell) {
        const std::array missing{"n/a", "na", "null", "none", "?"};
        const size_t digit = cell.find_first_of("0123456789");
        return isNumber(cell) || startsWithErrorCell(cell) || std::ranges::count(missing, toLower(cell)) > 0 ||
               (digit != cell.npos && digit == cell.find_first_not_of("+-.("));
    };
    return row.cells && std::ranges::none_of(row.cells->texts, isData);
}

/// The place in a point that a column's title stands for, and its rank: "x" beats "u", and both beat "pos_x".
std::optional<std::pair<size_t, size_t>> placeOfTitle(Shape shape, const std::string& title)
{
    const size_t layer = isLayered(shape) ? pointNumberCount(shape) - 1 : 3;
    std::vector<std::pair<std::string, size_t>> names{
        {"layer", layer}, {"cube", layer}, {"x", 0},     {"y", 1},   {"z", 2},      {"u", 0},  {"v", 1},
        {"w", 2},         {"face", 2},     {"slice", 2}, {"col", 0}, {"column", 0}, {"row", 1}};
    if (shape == Shape::Linear)
        names.emplace_back("index", 0);
    std::string spaced;
    for (const char c : title) {
        const bool startsWord = c >= 'A' && c <= 'Z' && !spaced.empty() && spaced.back() >= 'a';
        spaced.append(startsWord ? " " : "").push_back(c);
    }
    const std::vector<std::string> words = split(toLower(spaced), " _-.:/([");
    for (size_t rank = 0; rank < names.size(); ++rank) {
        // "Column 1" is no name for x.
        const bool isPart = names[rank].first.size() == 1 && std::ranges::count(words, names[rank].first) > 0;
        if (toLower(title) == names[rank].first || isPart)
            return std::pair(names[rank].second, rank + (words.size() > 1 ? names.size() : 0));
    }
    return std::nullopt;
}

Result<ColumnsByPlace> namedColumns(Shape shape, const std::vector<std::string>& titles)
{
    std::map<std::pair<size_t, size_t>, std::vector<size_t>> byPlaceAndRank;
    for (size_t column = 0; column < titles.size(); ++column) {
        if (const auto place = placeOfTitle(shape, titles[column]))
            byPlaceAndRank[*place].push_back(column);
    }
    ColumnsByPlace columns;
    for (const auto& [place, found] : byPlaceAndRank) {
        if (columns.emplace(place.first, found[0]).second && found.size() > 1)
            return fail(ErrorKind::BadArgument, "The columns \"{}\" and \"{}\" name the same axis. Rename one.",
                        titles[found[0]], titles[found[1]]);
    }
    return columns;
}

/// Empty where the columns are to be taken in their order.
Result<ColumnsByPlace> columnsOfHeader(Shape shape, const std::vector<std::string>& titles, Notes& notes)
{
    ColumnsByPlace columns = TB_TRY(namedColumns(shape, titles));
    const size_t axes = shape == Shape::Linear ? 1 : coordinateCount(shape);
    if (static_cast<size_t>(std::distance(columns.begin(), columns.lower_bound(axes))) < axes) {
        const bool hasOthers = titles.size() - std::ranges::count(titles, "") > columns.size();
        if (hasOthers && std::ranges::all_of(columns, [](const auto& named) { return named.first == named.second; }))
            return ColumnsByPlace();
        return fail(ErrorKind::BadArgument, "The header does not name a column for each of {}.",
                    pointLegend(shape, FetchCall::Plain));
    }
    std::vector<std::string> unread = titles;
    for (const auto& [place, column] : columns)
        unread[column].clear();
    std::erase(unread, "");
    if (!unread.empty())
        notes.push_back(fmt::format("These columns are no coordinates, and are not read: {}.", joinAsSentence(unread)));
    return columns;
}

/// The first row of numbers ends the search.
const TableRow* findHeader(Shape shape, std::span<const TableRow> rows)
{
    const auto numbers = std::ranges::find_if(
        rows, [](const TableRow& row) { return !row.cells || isNumber(row.cells->texts.front()); });
    const bool isWide =
        numbers == rows.end() || !numbers->cells || std::ranges::count_if(numbers->cells->texts, isNumber) > 1;
    const auto isNamed = [&](const std::string& title) { return placeOfTitle(shape, title).has_value(); };
    const TableRow* header = nullptr;
    for (const TableRow& row : std::span(rows.begin(), numbers)) {
        const std::vector<std::string>& titles = row.cells->texts;
        const bool isTitle = isWide && std::ssize(titles) - std::ranges::count(titles, "") == 1;
        if (isHeading(row) && !isTitle && std::ranges::any_of(titles, isNamed))
            header = &row;
    }
    return header;
}

DecimalMark decimalMarkOfRows(std::span<const TableRow> rows)
{
    DecimalMark mark = DecimalMark::Unknown;
    for (const TableRow& row : rows) {
        const DecimalMark own = row.cells ? decimalMarkOf(row.cells->texts) : DecimalMark::Unknown;
        if (own != DecimalMark::Unknown && mark != DecimalMark::Unknown && own != mark)
            return DecimalMark::Unknown;
        mark = own != DecimalMark::Unknown ? own : mark;
    }
    return mark;
}

/// The cells that hold a point's numbers, in its order.
Result<std::vector<std::string>> pointCells(Cells cells, size_t count, const ColumnsByPlace& columns)
{
    std::vector<std::string>& texts = cells.texts;
    if (!columns.empty()) {
        std::vector<std::string> picked(columns.rbegin()->first + 1, "0");
        for (const auto& [place, column] : columns) {
            if (column >= texts.size() || texts[column].empty())
                return fail(ErrorKind::BadArgument, "Column {} is empty.", column + 1);
            picked[place] = texts[column];
        }
        return picked;
    }
    // Tabs also indent and align.
    if (cells.separator == '\t' && texts.size() - std::ranges::count(texts, "") == count)
        std::erase(texts, "");
    while (texts.size() > count && texts.back().empty())
        texts.pop_back();
    if (const auto empty = std::ranges::find(texts, ""); empty != texts.end())
        return fail(ErrorKind::BadArgument, "Column {} is empty.", empty - texts.begin() + 1);
    return texts;
}

template <class T>
Result<T> inLineOf(const TableRow& row, Result<T> result)
{
    if (!result)
        result.error().cause = fmt::format("Line {}: {}", row.line, result.error().cause);
    return result;
}

} // namespace

Result<std::vector<FetchPoint>> parsePointTable(Shape shape, std::string_view text, const FetchPoint& common,
                                                Notes& notes)
{
    if (text.find('\0') != text.npos)
        return fail(ErrorKind::UnreadableFile,
                    "It is not text with one coordinate on each line. Save it as CSV in UTF-8.");
    const size_t count = pointNumberCount(shape);
    const std::vector<TableRow> all = filledRows(text, count);
    const TableRow* header = findHeader(shape, all);
    const auto first =
        std::find_if_not(all.begin() + (header != nullptr ? header - all.data() : 0), all.end(), isHeading);
    const std::span rows(first, all.end());
    if (rows.empty() && !all.empty())
        return fail(ErrorKind::BadArgument, "Line {}: \"{}\" is not a coordinate, and none follows.", all.back().line,
                    all.back().text.substr(0, 40));
    if (first != all.begin() && &first[-1] != header)
        notes.push_back(fmt::format("The coordinates begin in line {}, below the headings.", first->line));
    ColumnsByPlace columns;
    if (header != nullptr)
        columns = TB_TRY(inLineOf(*header, columnsOfHeader(shape, header->cells->texts, notes)));

    const DecimalMark mark = decimalMarkOfRows(rows);
    const auto width = [](const TableRow& row) {
        return row.cells ? std::ranges::count_if(row.cells->texts, isNumber) : 0;
    };
    const bool isWide = std::ranges::any_of(rows, [&](const TableRow& row) { return width(row) > 1; });
    const auto pointOf = [&](const TableRow& row) -> Result<FetchPoint> {
        const bool splitsAnew = mark == DecimalMark::Comma;
        Cells cells = TB_TRY(splitsAnew ? splitCells(row.text, count, mark) : row.cells);
        if (!columns.empty() && cells.texts.size() > header->cells->texts.size() && !cells.texts.back().empty())
            return fail(ErrorKind::BadArgument, "It has {} columns, and the header has {}.", cells.texts.size(),
                        header->cells->texts.size());
        std::vector<std::string> numbers = TB_TRY(pointCells(std::move(cells), count, columns));
        for (std::string& number : numbers)
            number = TB_TRY(plainNumber(number, mark));
        if (numbers.size() == 1 && isWide && count > 1 && mark != DecimalMark::Comma)
            return fail(ErrorKind::BadArgument, "It has one number, where other lines have more.");
        return pointFromNumbers(shape, numbers, common);
    };
    std::vector<FetchPoint> points;
    points.reserve(rows.size());
    for (const TableRow& row : rows)
        points.push_back(TB_TRY(inLineOf(row, pointOf(row))));
    return points;
}

} // namespace tb
