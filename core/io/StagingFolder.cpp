#include "io/StagingFolder.h"

#include "io/Folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

namespace tb {
namespace {

constexpr const char* kStagingLockName = "lock";

int openStagingLock(const Path& folder)
{
    return open((folder / kStagingLockName).c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
}

/// False once whoever held the lock before has removed its file.
bool isLockOf(const Path& folder, int lock)
{
    struct stat held{};
    struct stat named{};
    return fstat(lock, &held) == 0 && stat((folder / kStagingLockName).c_str(), &named) == 0 &&
           held.st_ino == named.st_ino;
}

/// Closes the lock. Its file goes last, so that nobody takes the folder while files are being removed from it.
void removeStagingFolder(const Path& folder, int lock)
{
    for (const Path& file : entriesMatching(folder, "[0-9]*"))
        unlink(file.c_str());
    unlink((folder / kStagingLockName).c_str());
    close(lock);
    rmdir(folder.c_str());
}

} // namespace

void StagingFolder::removeAbandoned(const Path& parent)
{
    for (const Path& folder : entriesMatching(parent, ".texelbench-+([0-9a-f]).tmp")) {
        struct stat status{};
        if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
            continue;
        const int lock = openStagingLock(folder);
        if (lock < 0)
            continue;
        if (flock(lock, LOCK_EX | LOCK_NB) == 0 && isLockOf(folder, lock))
            removeStagingFolder(folder, lock);
        else
            close(lock);
    }
}

StagingFolder::~StagingFolder()
{
    if (m_lock >= 0)
        removeStagingFolder(m_path, m_lock);
}

Result<void> StagingFolder::make()
{
    // Until it is locked, another save may take it for abandoned and remove it.
    for (std::random_device random; m_lock < 0;) {
        m_path = m_parent / fmt::format(".texelbench-{:08x}{:08x}.tmp", random(), random());
        if (mkdir(m_path.c_str(), 0700) != 0)
            return writeFailure();
        const int lock = openStagingLock(m_path);
        if (lock < 0 && errno == ENOENT)
            continue;
        if (lock < 0) {
            Failure failure = writeFailure();
            rmdir(m_path.c_str());
            return failure;
        }
        // On a file system without locks, no other save gets this one either.
        const bool isTaken = flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!isTaken && isLockOf(m_path, lock))
            m_lock = lock;
        else
            close(lock);
    }
    return {};
}

Result<Path> StagingFolder::newName()
{
    if (m_lock < 0)
        TB_TRY(make());
    return m_path / std::to_string(m_names++);
}

} // namespace tb
