#include "capture/Recording.h"

#include "base/Text.h"
#include "capture/CaptureFolder.h"
#include "capture/KernelPattern.h"
#include "capture/LayoutChoices.h"

namespace tb {
namespace {

constexpr const char* kAgentName = "libtexelbench-agent.so";
constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";
constexpr const char* kNvtxVariable = "NVTX_INJECTION64_PATH";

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
    TB_TRY(KernelPattern::compile(request.settings.kernels));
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
    // Before an old capture goes.
    TB_TRY(checkProgramExists(request.command.front(), request.workingFolder));
    const Path folder = absolute(request.folder);
    const std::string cupti = TB_TRY(findCupti());
    const std::string programId = programIdOf(request.command, request.workingFolder);
    CaptureRecord index{{"texelbench_capture", kCaptureVersion},
                        {"command", request.command},
                        {"settings", settingsRecord(request.settings)},
                        {"cupti", cupti},
                        {"program_id", programId}};
    TB_TRY(beginCapture(request, index));
    inheritLayouts(programId, folder);

    Launch launch{.arguments = request.command,
                  .environment = {{kInjectionVariable, findCompanion(kAgentName)}, {kCaptureVariable, folder}},
                  .folder = request.workingFolder,
                  .output = request.keepsOutput ? folder / kCaptureOutputName : Path(),
                  .isAskedToEnd = true};
    if (std::getenv(kNvtxVariable) == nullptr)
        launch.environment.emplace(kNvtxVariable, findCompanion(kAgentName));
    const Exit exit = TB_TRY(runChildProcess(launch, progress));
    endCapture(folder, index, exit);
    std::error_code ignored;
    std::filesystem::remove(folder / kCaptureUsageName, ignored);
    return exit;
}

} // namespace tb
