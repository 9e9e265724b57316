#include "capture/Timeline.h"

#include "capture/CaptureFolder.h"
#include "capture/ShownRecords.h"

namespace tb {

const CaptureEvent& Timeline::add(const ShownPtr& shown)
{
    m_capture.addShown(shown, shown->resource).number = ++m_lastNumber;
    m_latest.resize(m_capture.resources.size());
    m_latest[shown->resource] = m_lastNumber;
    m_bytes += shown->bytes();
    if (++m_figures > kMostFigures)
        thinOutFigures();
    return m_capture.events.back();
}

/// Drops the older half of the plots that have more than their share.
void Timeline::thinOutFigures()
{
    m_figures = 0;
    for (CapturedResource& resource : m_capture.resources) {
        std::vector<Figures>& figures = resource.figures;
        if (figures.size() > kMostFigures / 2 / m_capture.resources.size())
            figures.erase(figures.begin(), figures.begin() + static_cast<std::ptrdiff_t>(figures.size() / 2));
        m_figures += figures.size();
    }
}

void Timeline::trim(const std::vector<size_t>& kept)
{
    std::vector<CaptureEvent>& events = m_capture.events;
    // A tenth at a time, so that a stream of small tensors does not move all events for each one.
    const size_t mostEvents = events.size() > kMostEvents ? kMostEvents / 10 * 9 : kMostEvents;
    size_t count = events.size();
    const auto dropWhere = [&](const auto& mayGo) {
        if (m_bytes <= m_budget && count <= mostEvents)
            return;
        std::erase_if(events, [&](const CaptureEvent& event) {
            const Shown& shown = *event.snapshots.front().shown;
            if ((m_bytes <= m_budget && count <= mostEvents) || event.number == m_lastNumber ||
                std::ranges::count(kept, event.number) > 0 || !mayGo(event.number, m_latest[shown.resource]))
                return false;
            m_bytes -= shown.bytes();
            --count;
            return true;
        });
    };
    const auto isBesideKept = [&](size_t number) {
        return std::ranges::any_of(
            kept, [&](size_t each) { return std::max(each, number) - std::min(each, number) < m_latest.size(); });
    };
    dropWhere([&](size_t number, size_t latest) {
        return number != latest && number > m_pausedAfter && !isBesideKept(number);
    });
    dropWhere([&](size_t number, size_t latest) { return number != latest && !isBesideKept(number); });
    dropWhere([&](size_t number, size_t) { return !isBesideKept(number); });
    dropWhere([](size_t, size_t) { return true; });
}

Result<void> saveRun(const Capture& capture, const CaptureRequest& request, Progress& progress)
{
    const std::vector<Path> old = TB_TRY(prepareCaptureFolder(request));
    OutputSet files(replaceIf(request.replace));
    std::set<Path> written{request.folder / kCaptureIndexName, request.folder / ownLogName()};
    std::string log;
    for (const CaptureEvent& event : capture.events) {
        TB_TRY(progress.advance(static_cast<double>(&event - capture.events.data()),
                                static_cast<double>(capture.events.size())));
        const Shown& shown = *event.snapshots.front().shown;
        Progress unseen;
        const SnapshotFile file = shown.elements ? TB_TRY(snapshotFileOf(shown, unseen)) : SnapshotFile();
        const Path path = request.folder / kCaptureArraysName / file.name;
        if (file.write && written.insert(path).second)
            TB_TRY(files.add(path, file.write));
        CaptureRecord record = shownRecord(shown, file.name);
        record["plotted"] = false;
        log += recordText(record);
    }
    // The plots reach further back than the events, and so have lines of their own.
    for (size_t resource = 0; resource < capture.resources.size(); ++resource) {
        for (const Figures& figures : capture.resources[resource].figures)
            log += recordText(figuresRecord(resource, capture.resources[resource].name, figures));
    }
    TB_TRY(addPrivateFile(files, request.folder / ownLogName(), log));
    const CaptureRecord index{
        {"texelbench_capture", kCaptureVersion}, {"command", CaptureRecord::array()}, {"shown", true}};
    TB_TRY(addPrivateFile(files, request.folder / kCaptureIndexName, recordText(index, 2)));
    for (const Path& file : old) {
        if (!written.contains(file))
            TB_TRY(files.addRemoval(file));
    }
    return files.commit();
}

} // namespace tb
