#include "capture/SavedRun.h"

#include "capture/CaptureFolder.h"
#include "capture/ShownRecords.h"

#include <set>

namespace tb {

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
        for (const StepStatistics& figures : capture.resources[resource].figures)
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
