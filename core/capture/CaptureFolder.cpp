#include "capture/CaptureFolder.h"

#include "capture/Capture.h"
#include "capture/Recording.h"
#include "io/Folders.h"
#include "io/StagingFolder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace tb {

std::string recordText(const CaptureRecord& record, int indent)
{
    return record.dump(indent, ' ', false, CaptureRecord::error_handler_t::replace) + "\n";
}

std::string ownLogName()
{
    return fmt::format("{}{}-0.jsonl", kCaptureLogPrefix, getpid());
}

Result<void> addPrivateFile(OutputSet& files, const Path& path, std::string_view text)
{
    return files.add(path, [text](OutputFile& file) {
        file.makePrivate();
        return file.write(text);
    });
}

std::vector<Path> filesReplacedBy(const CaptureRequest& request)
{
    constexpr size_t kHashDigits = 32;
    std::vector<Path> files = entriesMatching(request.folder / kCaptureArraysName, kCaptureSnapshotPattern);
    std::erase_if(files, [](const Path& file) { return file.filename().native().find('.') != kHashDigits; });
    for (const char* pattern : {kCaptureIndexName, kCaptureLogPattern, kCaptureUsageName, kCaptureLayoutsName,
                                request.keepsOutput ? kCaptureOutputName : ""})
        std::ranges::copy(entriesMatching(request.folder, pattern), std::back_inserter(files));
    // Without a capture beside it, a file of that name is someone else's.
    if (!isCaptureFolder(request.folder))
        std::erase(files, request.folder / kCaptureLayoutsName);
    return files;
}

Result<std::vector<Path>> prepareCaptureFolder(const CaptureRequest& request)
{
    const Path& folder = request.folder;
    std::vector<Path> replaced = filesReplacedBy(request);
    if (!request.replace && !replaced.empty())
        return fail(ErrorKind::WriteFailed, Remedy{Setting::Replace},
                    "{} holds a capture already. Choose another folder, or replace it.", folder.string());
    const Path arrays = folder / kCaptureArraysName;
    if (std::error_code error; create_directories(arrays, error), error)
        return fail(ErrorKind::WriteFailed, "The folder {} cannot be made: {}.", folder.string(), error.message());
    // A program's arguments and data may be secret. A folder that holds other things too keeps its access, and what the
    // capture puts there is private by itself.
    const auto isOurs = [&](const Path& entry) { return entry == arrays || std::ranges::count(replaced, entry) > 0; };
    for (const Path& place : {arrays, folder}) {
        StagingFolder::removeAbandoned(place);
        if (place == arrays || std::ranges::all_of(entriesMatching(place, "*"), isOurs))
            chmod(place.c_str(), 0700);
    }
    return replaced;
}

Result<void> beginCapture(const CaptureRequest& request, const CaptureRecord& index)
{
    const std::vector<Path> old = TB_TRY(prepareCaptureFolder(request));
    OutputSet files(replaceIf(request.replace));
    TB_TRY(addPrivateFile(files, request.folder / kCaptureIndexName, recordText(index, 2)));
    if (request.keepsOutput)
        TB_TRY(addPrivateFile(files, request.folder / kCaptureOutputName, {}));
    for (const Path& file : old) {
        if (file.filename() != kCaptureIndexName && file.filename() != kCaptureOutputName)
            TB_TRY(files.addRemoval(file));
    }
    return files.commit();
}

void endCapture(const Path& folder, CaptureRecord index, const Exit& exit)
{
    index.update({{"status", exit.status}, {"signal", exit.signal}});
    if (exit.signal != 0)
        index["signal_name"] = strsignal(exit.signal);
    OutputSet ended(IfExists::Replace);
    std::ignore = addPrivateFile(ended, folder / kCaptureIndexName, recordText(index, 2)).and_then([&] {
        return ended.commit();
    });
}

} // namespace tb
