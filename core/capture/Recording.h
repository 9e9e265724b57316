#pragma once

#include "base/ChildProcess.h"
#include "io/CaptureSettings.h"
#include "io/InputFile.h"

namespace tb {

struct CaptureRequest {
    std::vector<std::string> command;
    Path folder;
    CaptureSettings settings;
    Path workingFolder;       ///< Empty for ours.
    bool replace = false;     ///< Leave to replace what filesReplacedBy() lists.
    bool keepsOutput = false; ///< The program's output goes to a file in the folder, instead of to ours.
};

constexpr const char* kCaptureOutputName = "output.txt";

/// "off", or any of "uploads,kernels,end".
Result<void> parseSnapshotPoints(std::string_view text, CaptureSettings& settings);
/// "A:B" from A up to but without B, where either may be left out; or one number.
Result<void> parseLaunchRange(std::string_view text, CaptureSettings& settings);
/// Fails for what can be known to go wrong beforehand.
Result<void> checkCaptureRequest(const CaptureRequest& request);
/// The files of an earlier capture in the folder, and any other that has a name which this one needs.
std::vector<Path> filesReplacedBy(const CaptureRequest& request);
/// Runs the program with the agent. Cancelling ends the program, and keeps what was recorded.
Result<Exit> recordCapture(const CaptureRequest& request, Progress& progress);

/// The library of the toolkit that the agent was built for. TEXELBENCH_CUPTI names another.
Result<std::string> findCupti();

} // namespace tb
