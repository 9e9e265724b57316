#pragma once

#include "io/InputFile.h"

namespace tb {

/// Gives an open file the owner, group, mode, access control list and extended attributes of `old`, if that exists.
/// Only root can keep another's ownership. Where the group cannot be kept, the new group and all others get only the
/// rights that both had, so that nobody gains any.
Result<void> copyAccess(const Path& old, int file);

} // namespace tb
