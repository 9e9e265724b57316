#pragma once

// Making the folder of a capture, for the agent, for a listener, and for a run that the window saves.

#include "base/ChildProcess.h"
#include "io/CaptureFormat.h"
#include "io/OutputSet.h"

namespace tb {

struct CaptureRequest;

/// Refuses a folder with a capture unless the request has leave, and makes the folder. Returns the files to replace.
Result<std::vector<Path>> prepareCaptureFolder(const CaptureRequest& request);
/// Puts the index in the place of an old capture. Of two captures that start in one folder without leave, one fails.
Result<void> beginCapture(const CaptureRequest& request, const CaptureRecord& index);
/// Adds the program's status to the index. With a full disk the first index stands, since the status matters more.
void endCapture(const Path& folder, CaptureRecord index, const Exit& exit);

Result<void> addPrivateFile(OutputSet& files, const Path& path, std::string_view text);
/// With the end of the line. Bytes that are not UTF-8 become U+FFFD.
std::string recordText(const CaptureRecord& record, int indent = -1);
/// That of the log which this process writes.
std::string ownLogName();

} // namespace tb
