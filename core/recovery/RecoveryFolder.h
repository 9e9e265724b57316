#pragma once

#include "io/InputFile.h"

#include <memory>

namespace tb {

/// The folder of one run of the window, with its workspace and its journals. It is locked for as long as this object
/// lives; the system lifts the lock however the program ends, which is how another run knows that it is abandoned.
class RecoveryFolder {
public:
    /// In the user's state folder.
    static Path defaultRoot();
    static Result<std::unique_ptr<RecoveryFolder>> create(const Path& root);
    /// Locks every folder that nobody else holds.
    static std::vector<std::unique_ptr<RecoveryFolder>> claimAbandoned(const Path& root);

    RecoveryFolder(Path path, int lock) : m_path(std::move(path)), m_lock(lock) {}
    /// Removes the folder if nothing is left in it.
    ~RecoveryFolder();
    RecoveryFolder(const RecoveryFolder&) = delete;
    RecoveryFolder& operator=(const RecoveryFolder&) = delete;

    const Path& path() const { return m_path; }

private:
    Path m_path;
    int m_lock;
};

/// The entries of a folder in natural order; none if it cannot be read.
std::vector<Path> listFolder(const Path& folder);

} // namespace tb
