#pragma once

// Names in the file system, for the code that writes there.

#include "io/InputFile.h"

namespace tb {

/// With errno as its cause.
Failure writeFailure();

/// The entries whose names match a shell's pattern, with its extensions such as +([0-9]). They are in no order.
std::vector<Path> entriesMatching(const Path& folder, const char* pattern);

/// The absolute path, without symbolic links, of the file that writing to `path` reaches. That need not exist.
Result<Path> resolveDestination(const Path& path);
/// Also where the file does not exist yet.
bool isSameFile(const Path& a, const Path& b);

} // namespace tb
