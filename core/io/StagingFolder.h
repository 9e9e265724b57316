#pragma once

#include "base/PendingCleanup.h"
#include "io/InputFile.h"

namespace tb {

/// A hidden folder that only the user can enter, in which a save keeps its files until they get their names. It is made
/// when it is first needed, and goes with its contents. Meanwhile it is locked; the system lifts the lock however the
/// program ends, which is how a later save knows that it is abandoned.
class StagingFolder {
public:
    /// Removes those that killed saves have left in `parent`.
    static void removeAbandoned(const Path& parent);

    explicit StagingFolder(Path parent) : m_parent(std::move(parent)) {}
    ~StagingFolder();
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;

    /// A name in it that has not been given out before.
    Result<Path> newName();

private:
    Result<void> make();

    Path m_parent;
    Path m_path;
    int m_lock = -1;
    size_t m_names = 0;
    PendingCleanup m_cleanup;
};

} // namespace tb
