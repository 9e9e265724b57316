#include "io/codecs/TiffSeries.h"

#include "base/Checked.h"
#include "base/JsonReader.h"
#include "base/Text.h"

#include <QXmlStreamReader>

#include <algorithm>

namespace tb {
namespace {

size_t pagesOf(const TiffSeries& series)
{
    return TensorInfo{{}, series.shape}.count();
}

/// Gives the planes that a TiffData element names their pages.
void placeOmePlanes(const QXmlStreamAttributes& data, size_t pageCount, TiffSeries& series)
{
    size_t plane = 0;
    for (size_t axis = 0; axis < series.shape.size(); ++axis)
        plane = plane * series.shape[axis] + data.value(QString("First") + series.axes[axis]).toUInt();
    const size_t page = data.value("IFD").toUInt();
    const size_t unsaid = data.hasAttribute("IFD") ? 1 : pageCount;
    const size_t count = data.hasAttribute("PlaneCount") ? data.value("PlaneCount").toUInt() : unsaid;
    series.pages.resize(pagesOf(series), kOverflowedSize);
    for (size_t index = 0; index < count && plane + index < series.pages.size(); ++index)
        series.pages[plane + index] = page + index;
}

TiffSeries omeSeries(const QXmlStreamAttributes& pixels, std::string name)
{
    // The order lists the fastest axis first, and always begins with XY.
    TiffSeries series{std::move(name), {}, pixels.value("DimensionOrder").toString().mid(2, 3).toStdString()};
    std::ranges::reverse(series.axes);
    for (const char axis : series.axes)
        series.shape.push_back(pixels.value(QString("Size") + axis).toUInt());
    return series;
}

/// The samples of a page are among the channels that OME counts.
void addOmeChannel(const QXmlStreamAttributes& channel, TiffSeries& series)
{
    if (const size_t axis = series.axes.find('C'); series.channelNames.empty() && axis != std::string::npos)
        series.shape[axis] /= std::max(channel.value("SamplesPerPixel").toUInt(), 1U);
    const std::string name = channel.value("Name").toString().toStdString();
    series.channelNames.push_back(name.empty() ? std::to_string(series.channelNames.size()) : name);
}

std::vector<TiffSeries> findOmeSeries(const std::string& description, size_t pageCount)
{
    std::vector<TiffSeries> all;
    QXmlStreamReader xml(QByteArray::fromStdString(description));
    QString image;
    QString ownId;
    size_t planes = 0;
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        const QXmlStreamAttributes attributes = xml.attributes();
        if (xml.name() == u"OME") {
            ownId = attributes.value("UUID").toString();
        } else if (xml.name() == u"Image") {
            image = attributes.value(attributes.hasAttribute("Name") ? "Name" : "ID").toString();
        } else if (xml.name() == u"Pixels") {
            planes = checkedAdd(planes, all.empty() ? 0 : pagesOf(all.back()));
            all.push_back(omeSeries(attributes, image.toStdString()));
        } else if (xml.name() == u"Channel" && !all.empty() && all.back().pages.empty()) {
            addOmeChannel(attributes, all.back());
        } else if (xml.name() == u"TiffData" && !all.empty() && checkedAdd(planes, pagesOf(all.back())) <= pageCount) {
            placeOmePlanes(attributes, pageCount, all.back());
        } else if (xml.name() == u"UUID" && !ownId.isEmpty() && xml.readElementText().trimmed() != ownId) {
            // Those planes lie in another file, which is not followed.
            return {};
        }
    }
    const auto isPlaced = [&](const TiffSeries& series) {
        return pagesOf(series) > 0 &&
               (series.pages.empty() ? all.size() == 1 : std::ranges::max(series.pages) < pageCount);
    };
    return std::ranges::all_of(all, isPlaced) ? all : std::vector<TiffSeries>();
}

std::vector<TiffSeries> findImageJSeries(const std::string& description)
{
    TiffSeries series{.axes = "TZC"};
    for (const char* name : {"frames", "slices", "channels"})
        series.shape.push_back(parseUnsigned(imageJValue(description, name)).value_or(1));
    return {series};
}

std::vector<TiffSeries> findShapedSeries(const std::string& description, size_t pageAxes)
{
    TiffSeries series;
    const Result<void> read = visitJson(description, [&](const JsonField& root) {
        for (const JsonField& length : root.at("shape").items())
            series.shape.push_back(length.get<size_t>());
        series.axes = root.contains("axes") ? root.at("axes").get<std::string>() : "";
    });
    if (!read || series.shape.size() < pageAxes || series.shape.size() > kMostAxes)
        return {};
    if (series.axes.size() != series.shape.size())
        series.axes.assign(series.shape.size(), 'Q');
    series.shape.resize(series.shape.size() - pageAxes);
    series.axes.resize(series.shape.size());
    return {series};
}

} // namespace

std::string imageJValue(const std::string& description, std::string_view name)
{
    for (const std::string& line : split(description.starts_with("ImageJ=") ? description : "", "\n")) {
        if (line.starts_with(name) && line[name.size()] == '=')
            return line.substr(name.size() + 1);
    }
    return {};
}

std::vector<TiffSeries> findTiffSeries(const std::string& description, size_t pageCount, size_t pageAxes)
{
    std::vector<TiffSeries> all;
    if (description.starts_with('<'))
        all = findOmeSeries(description, pageCount);
    else if (description.starts_with("ImageJ="))
        all = findImageJSeries(description);
    else if (description.starts_with('{'))
        all = findShapedSeries(description, pageAxes);
    size_t pages = 0;
    for (const TiffSeries& series : all)
        pages = checkedAdd(pages, pagesOf(series));
    return pages == pageCount ? all : std::vector<TiffSeries>();
}

} // namespace tb
