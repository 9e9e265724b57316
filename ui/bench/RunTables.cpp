#include "ui/bench/RunTables.h"

#include "model/DescriptorText.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

#include <QCoreApplication>

#include <cmath>

namespace tb::ui {
namespace {

struct RunText {
    Q_DECLARE_TR_FUNCTIONS(RunTables)
};

QStringList endTitles(const std::set<CopyEnd>& ends, const QString& pattern)
{
    QStringList titles;
    for (const CopyEnd end : ends)
        titles << pattern.arg(toQt(copyEndName(end)));
    return titles;
}

QString rateText(size_t bytes, double seconds)
{
    const double rate = gigabytesPerSecond(bytes, seconds);
    return QString::number(rate, 'f', rate < 10 ? 2 : 1);
}

QString overlayText(const CopyRun& overlay, const CopyResult& r, bool byEvents)
{
    const CopyResult* other = overlay.matching(r);
    if (other == nullptr || (byEvents && !other->events))
        return {};
    return QStringLiteral(" (%1)").arg(rateText(other->bytes, byEvents ? other->events->median : other->wall.median));
}

/// The data of a cell that stands for a copy: its index in the run's results or chains.
constexpr int kResultRole = Qt::UserRole;
constexpr int kChainRole = Qt::UserRole + 1;

void addCopyRow(Grid& grid, const QStringList& cells, int role, qlonglong index)
{
    grid.addRow(cells);
    for (int column = 0; column < cells.size(); ++column)
        grid.item(grid.rowCount() - 1, column)->setData(role, index);
}

QString timedArrayText(const CopyResult& r)
{
    return toQt(fmt::format("{} {}", shapeName(r.shape), r.format.name()));
}

QString dataText(bool verified)
{
    return verified ? RunText::tr("verified") : RunText::tr("WRONG");
}

} // namespace

void showCopyMatrix(Grid& grid, const CopyRun& run, const CopyRun& overlay, bool byEvents)
{
    const auto [sources, destinations] = matrixEnds(run);
    grid.start(endTitles(destinations, RunText::tr("GB/s to\n%1")), endTitles(sources, RunText::tr("from %1")));
    for (const CopyResult& r : run.results) {
        if (!r.isFocus || (byEvents && !r.events))
            continue;
        const Timing& timing = byEvents ? *r.events : r.wall;
        const double decades = std::log10(gigabytesPerSecond(r.bytes, timing.median));
        QTableWidgetItem* cell = grid.put(
            static_cast<int>(std::distance(sources.begin(), sources.find(r.route.source))),
            static_cast<int>(std::distance(destinations.begin(), destinations.find(r.route.destination))),
            rateText(r.bytes, timing.median) + overlayText(overlay, r, byEvents),
            RunText::tr("%1, %2: %3").arg(toQt(r.route.name()), toQt(run.focus), toQt(formatSeconds(timing.median))),
            severityTint(r.verified ? Severity::Success : Severity::Error,
                         static_cast<int>(std::clamp(decades * 45, 8.0, 150.0))));
        cell->setData(kResultRole, static_cast<qlonglong>(&r - run.results.data()));
    }
    grid.resizeColumnsToContents();
}

void showStreamGains(Grid& grid, const CopyRun& run)
{
    grid.start({RunText::tr("Direction"), RunText::tr("Streams"), RunText::tr("Median"), RunText::tr("GB/s"),
                RunText::tr("Gain over one stream"), RunText::tr("Data")});
    const QStringList directions{RunText::tr("Upload"), RunText::tr("Readback"), RunText::tr("Both at once")};
    for (const StreamsResult& r : run.concurrency)
        grid.addRow({directions[static_cast<int>(r.traffic)], QString::number(r.streams),
                     toQt(formatSeconds(r.seconds)), rateText(r.bytes, r.seconds),
                     QStringLiteral("%1×").arg(r.gain, 0, 'f', 2), dataText(r.verified)});
    grid.resizeColumnsToContents();
}

void showAllCopies(Grid& grid, const CopyRun& run, const CopyRun& overlay)
{
    grid.start({RunText::tr("Path"), RunText::tr("Array"), RunText::tr("Size"), RunText::tr("Median"),
                RunText::tr("Spread"), RunText::tr("GB/s"), RunText::tr("By events"), RunText::tr("Data")});
    for (const CopyResult& r : run.results)
        addCopyRow(grid,
                   {toQt(r.route.name()), timedArrayText(r), toQt(formatBytes(r.bytes)),
                    toQt(formatSeconds(r.wall.median)), QStringLiteral("%1%").arg(r.wall.spread * 100, 0, 'f', 1),
                    rateText(r.bytes, r.wall.median) + overlayText(overlay, r, false),
                    r.events ? toQt(formatSeconds(r.events->median)) : QStringLiteral("–"), dataText(r.verified)},
                   kResultRole, &r - run.results.data());
    grid.resizeColumnsToContents();
}

void showMipChains(Grid& grid, const CopyRun& run, const CopyRun& overlay)
{
    grid.start({RunText::tr("Path"), RunText::tr("Array"), RunText::tr("Level 0\nsize"), RunText::tr("Level 0\nmedian"),
                RunText::tr("Level 0\nGB/s"), RunText::tr("Levels"), RunText::tr("Chain\nsize"),
                RunText::tr("Chain\nmedian"), RunText::tr("Chain\nGB/s"), RunText::tr("Data")});
    const auto figures = [&](const CopyResult* r) {
        return r != nullptr ? QStringList{toQt(formatBytes(r->bytes)), toQt(formatSeconds(r->wall.median)),
                                          rateText(r->bytes, r->wall.median) + overlayText(overlay, *r, false)}
                            : QStringList(3, QStringLiteral("–"));
    };
    for (const CopyResult& r : run.chains) {
        QStringList cells{toQt(r.route.name()), timedArrayText(r)};
        cells << figures(run.levelZeroOf(r)) << QString::number(r.levels) << figures(&r) << dataText(r.verified);
        addCopyRow(grid, cells, kChainRole, &r - run.chains.data());
    }
    grid.resizeColumnsToContents();
}

const CopyResult* selectedCopy(const Grid& grid, const CopyRun& run)
{
    const QTableWidgetItem* cell = grid.currentItem();
    if (cell == nullptr || !cell->isSelected())
        return nullptr;
    const bool isChain = cell->data(kChainRole).isValid();
    const QVariant index = cell->data(isChain ? kChainRole : kResultRole);
    const std::vector<CopyResult>& copies = isChain ? run.chains : run.results;
    return index.isValid() && index.toULongLong() < copies.size() ? &copies[index.toULongLong()] : nullptr;
}

} // namespace tb::ui
