#include "ui/widgets/PlotData.h"

#include "base/Csv.h"
#include "base/Text.h"

#include <array>
#include <functional>

namespace tb::ui {
namespace {

struct CsvColumn {
    QString title;
    size_t rows = 0;
    std::function<long double(size_t)> valueAt;
};

std::vector<CsvColumn> csvColumnsOf(const PlotData& data)
{
    std::vector<CsvColumn> columns;
    const std::vector<double>* before = nullptr;
    for (const PlotGroup& group : data.groups) {
        const std::vector<double>& places = group.places;
        const auto placeAt = [&places](size_t row) { return places[row]; };
        if (data.isHistogram) {
            columns.push_back({"from", places.size() - 1, placeAt});
            columns.push_back({"to", places.size() - 1, [&places](size_t row) { return places[row + 1]; }});
        } else if (before == nullptr || *before != places) {
            columns.push_back({data.xTitle, places.size(), placeAt});
        }
        before = &places;
        for (const PlotCurve& curve : group.curves) {
            QString title = curve.name.isEmpty() ? data.yTitle : curve.name;
            if (data.groups.size() > 1)
                title = curve.name.isEmpty() ? group.name : group.name + ' ' + curve.name;
            columns.push_back({title, curve.values.size(), [&curve](size_t row) { return curve.values[row]; }});
        }
    }
    return columns;
}

} // namespace

QColor plotColor(size_t index)
{
    constexpr std::array<QRgb, 8> kColors{0x56b4e9, 0xf5a623, 0x3cc79a, 0xe88bc4,
                                          0xe8dc50, 0xff7a55, 0xa898ff, 0xb8b8b8};
    return {kColors[index % kColors.size()]};
}

QColor channelPlotColor(const QString& name, size_t index)
{
    constexpr std::array<QRgb, 4> kColors{0xff6a5a, 0x58d068, 0x62a4ff, 0xb8b8b8};
    const qsizetype letter = name.size() == 1 ? QStringLiteral("RGBA").indexOf(name) : -1;
    return letter >= 0 ? QColor(kColors[letter]) : plotColor(index);
}

std::string plotAsCsv(const PlotData& data)
{
    const std::vector<CsvColumn> columns = csvColumnsOf(data);
    std::vector<std::string> cells;
    size_t rows = 0;
    for (const CsvColumn& column : columns) {
        cells.push_back(csvText(column.title.toStdString()));
        rows = std::max(rows, column.rows);
    }
    std::string csv = join(cells, ",") + '\n';
    for (size_t row = 0; row < rows; ++row) {
        for (size_t index = 0; index < columns.size(); ++index)
            cells[index] = row < columns[index].rows ? csvNumber(columns[index].valueAt(row)) : "";
        csv += join(cells, ",") + '\n';
    }
    return csv;
}

} // namespace tb::ui
