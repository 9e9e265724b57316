#pragma once

// The layouts that the user has chosen for a program's buffers.

#include "capture/Capture.h"

namespace tb {

/// Gives the buffers the layouts that are stored in the capture's folder.
void takeChoices(Capture& capture);
/// Stores a layout for a buffer, or without one goes back to the guess. It holds for this capture once that is read
/// again, and for later captures of the same program.
Result<void> chooseLayout(const Capture& capture, size_t resource, const std::optional<BufferLayout>& layout);

/// Tells a program from others, and holds none of its arguments.
std::string programIdOf(const std::vector<std::string>& command, const Path& workingFolder);
/// Gives a new capture the choices that were made for its program.
void inheritLayouts(const std::string& programId, const Path& folder);

} // namespace tb
