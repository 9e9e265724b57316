#pragma once

// The files through which a capture's buffers open as tensors, and the layouts that the user has chosen for them.

#include "capture/Capture.h"

namespace tb {

/// Gives the buffers the layouts that are stored in the capture's folder.
void takeChoices(Capture& capture);
/// Gives each snapshot of a buffer its layout, its counts and its file. It writes the views that are missing. Where it
/// cannot, a snapshot's file is that of its bytes, and a note says so.
void applyLayouts(Capture& capture);

/// Stores a layout for a buffer, or without one goes back to the guess. It holds for this capture once that is read
/// again, and for later captures of the same program.
Result<void> chooseLayout(const Capture& capture, size_t resource, const std::optional<BufferLayout>& layout);

/// Tells a program from others, and holds none of its arguments.
std::string programIdOf(const std::vector<std::string>& command, const Path& workingFolder);
/// Gives a new capture the choices that were made for its program.
void inheritLayouts(const std::string& programId, const Path& folder);

} // namespace tb
