#include "workflows/capture/Recording.h"

#include "io/CaptureFormat.h"
#include "io/OutputFile.h"
#include "workflows/capture/Capture.h"

#include <cstring>
#include <regex.h>

namespace tb {
namespace {

constexpr const char* kAgentName = "libtexelbench-agent.so";
constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";

/// Removes only what a capture consists of.
Result<void> prepareCaptureFolder(const Path& folder)
{
    std::error_code error;
    std::vector<Path> old;
    for (const Path& place :
         isCaptureFolder(folder) ? std::vector{folder, folder / kCaptureArraysName} : std::vector<Path>()) {
        for (std::filesystem::directory_iterator entry(place, error), end; entry != end; entry.increment(error)) {
            const std::string name = entry->path().filename();
            if (place == folder ? name.starts_with(kCaptureLogPrefix) || name == kCaptureUsageName
                                : name.find_first_not_of("0123456789abcdef") == 32)
                old.push_back(entry->path());
        }
    }
    for (const Path& file : old)
        std::filesystem::remove(file, error);
    if (create_directories(folder / kCaptureArraysName, error); error)
        return fail(ErrorKind::WriteFailed, "The folder {} cannot be made: {}.", folder.string(), error.message());
    return {};
}

Result<void> writeIndex(const Path& folder, const CaptureRecord& index)
{
    return writeTextFile(folder / kCaptureIndexName,
                         index.dump(2, ' ', false, CaptureRecord::error_handler_t::replace) + "\n");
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

Result<Exit> recordCapture(const CaptureRequest& request, Progress& progress)
{
    TB_TRY(checkCaptureRequest(request));
    if (isCaptureFolder(request.folder) && !request.replace)
        return fail(ErrorKind::WriteFailed,
                    "{} holds a capture already. Choose another folder, or replace it with --force.",
                    request.folder.string());
    // Before an old capture goes.
    TB_TRY(checkProgramExists(request.command.front(), request.workingFolder));
    const Path folder = absolute(request.folder);
    TB_TRY(prepareCaptureFolder(folder));
    const std::string cupti = TB_TRY(findCupti());
    CaptureRecord index{{"texelbench_capture", kCaptureVersion},
                        {"command", request.command},
                        {"settings", settingsRecord(request.settings)},
                        {"cupti", cupti}};
    TB_TRY(writeIndex(folder, index));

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
    std::ignore = writeIndex(folder, index);
    std::error_code ignored;
    std::filesystem::remove(folder / kCaptureUsageName, ignored);
    return exit;
}

} // namespace tb
