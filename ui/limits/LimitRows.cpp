#include "ui/limits/LimitRows.h"

#include "base/Text.h"
#include "limits/AttributeNames.h"
#include "model/DriverVersions.h"
#include "model/Layout.h"
#include "model/PublishedProfiles.h"
#include "ui/widgets/QtText.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <QLocale>
#include <algorithm>

namespace tb::ui {
namespace {

struct LimitText {
    Q_DECLARE_TR_FUNCTIONS(LimitRows)
};

/// "MAX_THREADS_PER_BLOCK" as "Max threads per block".
QString attributeAsWords(const QString& attribute)
{
    static const QRegularExpression keptInCapitals(
        "^(\\dD|L\\d|ECC|TCC|GPU|PCI|ID|NUMA|RDMA|IPC|MPS|DMA|CUDA|VMM|CIG|D3D12|KMT|X|Y|Z)$");
    QStringList words = attribute.split('_');
    for (QString& word : words)
        word = keptInCapitals.match(word).hasMatch() ? word : word.toLower();
    return toQt(capitalized(words.join(' ').toStdString()));
}

QString withDigitGroups(std::int64_t value)
{
    return QLocale(QLocale::English).toString(static_cast<qlonglong>(value));
}

LimitRow rowForAttribute(const QString& attribute, std::int64_t value)
{
    static const QRegularExpression extent("^MAXIMUM_(TEXTURE|SURFACE)(.+)$");
    static const QRegularExpression bytes(
        "(SHARED_MEMORY_PER|CONSTANT_MEMORY|CACHE_SIZE|WINDOW_SIZE|PITCH$|ALIGNMENT$)");
    static const QRegularExpression yesOrNo("(_SUPPORTED|_ENABLED|^CAN_.*|_LAUNCH)$");
    LimitRow row{LimitText::tr("Other attributes"), attributeAsWords(attribute), withDigitGroups(value), attribute};
    if (bytes.match(attribute).hasMatch() && value >= 0) {
        row.group = attribute.contains("PITCH") || attribute.contains("ALIGN") ? LimitText::tr("Alignments and pitches")
                                                                               : LimitText::tr("Memory");
        row.value = LimitText::tr("%1 bytes").arg(row.value);
    } else if (attribute.endsWith("CLOCK_RATE")) {
        row.value = LimitText::tr("%1 MHz").arg(withDigitGroups(value / 1000));
    } else if (yesOrNo.match(attribute).hasMatch()) {
        row.value = value != 0 ? LimitText::tr("yes") : LimitText::tr("no");
    }
    if (attribute.startsWith("CL_DEVICE_"))
        return {LimitText::tr("OpenCL"), attributeAsWords(attribute.mid(10)).replace("2d", " 2D").replace("3d", " 3D"),
                withDigitGroups(value), attribute};
    if (const auto match = extent.match(attribute); match.hasMatch()) {
        row.group = match.captured(1) == "TEXTURE" ? LimitText::tr("Textures") : LimitText::tr("Surfaces");
        row.title = attributeAsWords(match.captured(2));
        if (attribute.endsWith("CUBEMAP_LAYERED_LAYERS"))
            row.title = LimitText::tr("Cubemap layered faces (%1 cubes)").arg(value / 6);
    }
    return row;
}

void setUse(LimitRow& row, size_t used, size_t limit, const QString& text)
{
    row.used = static_cast<double>(used) / static_cast<double>(std::max<size_t>(limit, 1));
    const double percent = *row.used * 100;
    row.usedText = QStringLiteral("%1 (%2%)")
                       .arg(text, percent < 0.1 ? "<0.1" : QString::number(percent, 'f', percent < 10 ? 1 : 0));
}

std::vector<LimitRow> rowsOf(const Limits& limits, const Descriptor* array)
{
    std::vector<LimitRow> rows{{LimitText::tr("Memory"), LimitText::tr("Total memory"),
                                limits.totalMemory > 0 ? toQt(formatBytes(limits.totalMemory)) : notKnownValue(),
                                toQt(kTotalMemoryName)}};
    if (limits.driverVersion > 0)
        rows.push_back({LimitText::tr("Other attributes"), LimitText::tr("Driver's CUDA version"),
                        toQt(cudaVersionText(limits.driverVersion))});
    if (array != nullptr && limits.totalMemory > 0)
        setUse(rows.front(), arrayBytes(*array), limits.totalMemory, toQt(formatBytes(arrayBytes(*array))));
    const std::vector<ExtentLimit> applying =
        array != nullptr ? extentLimits(*array, limits) : std::vector<ExtentLimit>{};
    for (const auto& [name, value] : limits.attributes) {
        LimitRow& row = rows.emplace_back(rowForAttribute(toQt(name), value));
        if (const auto limit = std::ranges::find(applying, name, &ExtentLimit::attribute); limit != applying.end()) {
            const size_t used = extentAlong(*array, limit->axis);
            setUse(row, used, limit->largest, withDigitGroups(static_cast<std::int64_t>(used)));
        }
    }
    for (const std::string& name : attributesNotKnown(limits))
        rows.emplace_back(rowForAttribute(toQt(name), 0)).value = notKnownValue();
    return rows;
}

} // namespace

QString notKnownValue()
{
    return LimitText::tr("not known");
}

std::vector<LimitRow> limitRows(const Limits& limits, const Descriptor* array, const std::vector<Limits>& compared)
{
    std::vector<LimitRow> rows = rowsOf(limits, array);
    const auto identity = [](const LimitRow& row) { return row.attribute.isEmpty() ? row.title : row.attribute; };
    for (int column = 0; column < std::ssize(compared); ++column) {
        for (const LimitRow& other : rowsOf(compared[column], nullptr)) {
            auto row = std::ranges::find(rows, identity(other), identity);
            if (row == rows.end())
                row = rows.insert(row, {other.group, other.title, {}, other.attribute});
            row->otherValues.resize(column);
            row->otherValues << other.value;
        }
    }
    for (LimitRow& row : rows) {
        row.otherValues.resize(std::ssize(compared));
        const auto fillGap = [](QString& value, const Limits& of) {
            if (value.isEmpty() && of.isPublished)
                value = notKnownValue();
        };
        fillGap(row.value, limits);
        for (int column = 0; column < std::ssize(compared); ++column)
            fillGap(row.otherValues[column], compared[column]);
        QStringList known = row.otherValues + QStringList{row.value};
        known.removeAll(notKnownValue());
        known.removeDuplicates();
        row.differs = known.size() > 1;
    }

    const QStringList groups{LimitText::tr("Limits that apply to the current array"),
                             LimitText::tr("OpenCL"),
                             LimitText::tr("Textures"),
                             LimitText::tr("Surfaces"),
                             LimitText::tr("Alignments and pitches"),
                             LimitText::tr("Memory"),
                             LimitText::tr("Other attributes")};
    // Within a shape, width comes before height and depth, which the alphabet has the other way round.
    const auto sortKey = [&](const LimitRow& row) {
        QString key = row.attribute == toQt(kTotalMemoryName) ? QString() : row.attribute;
        key.replace("_WIDTH", "_0").replace("_HEIGHT", "_1").replace("_DEPTH", "_2").replace("_LAYERS", "_2");
        return std::tuple(groups.indexOf(row.group), key.contains("ALTERNATE") ? key.replace("3D_", "3D_A") : key);
    };
    std::ranges::stable_sort(rows, {}, sortKey);
    std::vector<LimitRow> first;
    for (LimitRow row : rows) {
        if (!row.used)
            continue;
        if (row.attribute != toQt(kTotalMemoryName))
            row.title = QStringLiteral("%1: %2").arg(row.group, row.title);
        row.group = groups.front();
        first.push_back(row);
    }
    rows.insert(rows.begin(), first.begin(), first.end());
    return rows;
}

} // namespace tb::ui
