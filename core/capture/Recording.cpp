#include "capture/Recording.h"

#include "base/Text.h"
#include "io/CaptureFormat.h"
#include "io/Folders.h"
#include "io/OutputSet.h"
#include "io/StagingFolder.h"

#include <sys/stat.h>

#include <cstring>
#include <regex.h>

namespace tb {
namespace {

constexpr const char* kAgentName = "libtexelbench-agent.so";
constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";

/// A program's arguments and data may be secret. A folder that holds other things too keeps its access, and what the
/// capture puts there is private by itself.
Result<void> makePrivateFolder(const Path& folder, const std::vector<Path>& replaced)
{
    const Path arrays = folder / kCaptureArraysName;
    if (std::error_code error; create_directories(arrays, error), error)
        return fail(ErrorKind::WriteFailed, "The folder {} cannot be made: {}.", folder.string(), error.message());
    const auto isOurs = [&](const Path& entry) { return entry == arrays || std::ranges::count(replaced, entry) > 0; };
    for (const Path& place : {arrays, folder}) {
        StagingFolder::removeAbandoned(place);
        if (place == arrays || std::ranges::all_of(entriesMatching(place, "*"), isOurs))
            chmod(place.c_str(), 0700);
    }
    return {};
}

Result<void> addPrivateFile(OutputSet& files, const Path& path, std::string_view text)
{
    return files.add(path, [text](OutputFile& file) {
        file.makePrivate();
        return file.write(text);
    });
}

Result<void> addIndex(OutputSet& files, const Path& folder, const CaptureRecord& index)
{
    return addPrivateFile(files, folder / kCaptureIndexName,
                          index.dump(2, ' ', false, CaptureRecord::error_handler_t::replace) + "\n");
}

/// Puts the index in the place of an old capture. Of two captures that start in one folder without leave, one fails.
Result<void> beginCapture(const CaptureRequest& request, const CaptureRecord& index)
{
    const std::vector<Path> old = filesReplacedBy(request);
    TB_TRY(makePrivateFolder(request.folder, old));
    OutputSet files(replaceIf(request.replace));
    TB_TRY(addIndex(files, request.folder, index));
    if (request.keepsOutput)
        TB_TRY(addPrivateFile(files, request.folder / kCaptureOutputName, {}));
    for (const Path& file : old) {
        if (file.filename() != kCaptureIndexName && file.filename() != kCaptureOutputName)
            TB_TRY(files.addRemoval(file));
    }
    return files.commit();
}

} // namespace

Result<void> parseSnapshotPoints(std::string_view text, CaptureSettings& settings)
{
    constexpr std::array kNames{"uploads", "kernels", "end", "off"};
    std::array<bool, kNames.size()> isChosen{};
    for (const std::string& name : split(text, ","))
        isChosen[TB_TRY(parseChoice(name, kNames))] = true;
    std::tie(settings.afterUploads, settings.afterKernels, settings.beforeDestruction) =
        std::tie(isChosen[0], isChosen[1], isChosen[2]);
    return {};
}

Result<void> parseLaunchRange(std::string_view text, CaptureSettings& settings)
{
    const std::vector<std::string> ends = split(text, ":");
    const std::optional<size_t> first = ends.front().empty() ? 0 : parseUnsigned(ends.front());
    const std::optional<size_t> last = ends.back().empty() ? kOverflowedSize : parseUnsigned(ends.back());
    if (ends.size() > 2 || !first || !last || (ends.size() == 2 && *last <= *first))
        return fail(ErrorKind::BadArgument,
                    "\"{}\" is no range of launches. Give FIRST:END, as in 100:200 or 500:, or one number.", text);
    settings.firstLaunch = *first;
    settings.endLaunch = ends.size() == 2 ? *last : checkedAdd(*last, 1);
    return {};
}

Result<void> checkCaptureRequest(const CaptureRequest& request)
{
    if (request.command.empty() || request.command.front().empty())
        return fail(ErrorKind::BadArgument, "Name the program to run.");
    if (request.folder.empty())
        return fail(ErrorKind::BadArgument, "Name a folder for the capture.");
    regex_t pattern{};
    if (const int code = regcomp(&pattern, request.settings.kernels.c_str(), REG_EXTENDED | REG_NOSUB); code != 0) {
        std::array<char, 128> reason{};
        regerror(code, &pattern, reason.data(), reason.size());
        return fail(ErrorKind::BadArgument, "The kernel pattern is no regular expression: {}.", reason.data());
    }
    regfree(&pattern);
    if (const char* other = std::getenv(kInjectionVariable); other != nullptr && *other != '\0')
        return fail(ErrorKind::DeviceError,
                    "Another profiler is injected already: {} names {}. CUPTI serves one tool at a time.",
                    kInjectionVariable, other);
    TB_TRY(findCupti());
    if (findCompanion(kAgentName).empty())
        return fail(ErrorKind::MissingDevice, "The agent {} is missing from this installation.", kAgentName);
    return {};
}

std::vector<Path> filesReplacedBy(const CaptureRequest& request)
{
    constexpr size_t kHashDigits = 32;
    std::vector<Path> files = entriesMatching(request.folder / kCaptureArraysName, kCaptureSnapshotPattern);
    std::erase_if(files, [](const Path& file) { return file.filename().native().find('.') != kHashDigits; });
    for (const char* pattern :
         {kCaptureIndexName, kCaptureLogPattern, kCaptureUsageName, request.keepsOutput ? kCaptureOutputName : ""})
        std::ranges::copy(entriesMatching(request.folder, pattern), std::back_inserter(files));
    return files;
}

Result<Exit> recordCapture(const CaptureRequest& request, Progress& progress)
{
    TB_TRY(checkCaptureRequest(request));
    if (!request.replace && !filesReplacedBy(request).empty())
        return fail(ErrorKind::WriteFailed, Remedy{Setting::Replace},
                    "{} holds a capture already. Choose another folder, or replace it.", request.folder.string());
    // Before an old capture goes.
    TB_TRY(checkProgramExists(request.command.front(), request.workingFolder));
    const Path folder = absolute(request.folder);
    const std::string cupti = TB_TRY(findCupti());
    CaptureRecord index{{"texelbench_capture", kCaptureVersion},
                        {"command", request.command},
                        {"settings", settingsRecord(request.settings)},
                        {"cupti", cupti}};
    TB_TRY(beginCapture(request, index));

    const Launch launch{.arguments = request.command,
                        .environment = {{kInjectionVariable, findCompanion(kAgentName)}, {kCaptureVariable, folder}},
                        .folder = request.workingFolder,
                        .output = request.keepsOutput ? folder / kCaptureOutputName : Path(),
                        .isAskedToEnd = true};
    const Exit exit = TB_TRY(runChildProcess(launch, progress));
    index.update({{"status", exit.status}, {"signal", exit.signal}});
    if (exit.signal != 0)
        index["signal_name"] = strsignal(exit.signal);
    // With a full disk the first index stands, and the program's status matters more than this one.
    OutputSet ended(IfExists::Replace);
    std::ignore = addIndex(ended, folder, index).and_then([&] { return ended.commit(); });
    std::error_code ignored;
    std::filesystem::remove(folder / kCaptureUsageName, ignored);
    return exit;
}

} // namespace tb
