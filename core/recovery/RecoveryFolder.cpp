#include "recovery/RecoveryFolder.h"

#include "base/Text.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tb {
namespace {

constexpr const char* kLockName = "lock";

/// A descriptor that holds the lock, or -1.
int takeLock(const Path& file, int moreFlags)
{
    const int lock = open(file.c_str(), O_RDWR | O_CLOEXEC | moreFlags, 0600);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        return -1;
    }
    return lock;
}

} // namespace

std::vector<Path> listFolder(const Path& folder)
{
    std::vector<Path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        entries.push_back(entry->path());
    if (error)
        return {};
    std::ranges::sort(entries, naturalLess, [](const Path& path) -> std::string_view { return path.native(); });
    return entries;
}

Path RecoveryFolder::defaultRoot()
{
    if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state == '/')
        return Path(state) / "texelbench";
    const char* home = std::getenv("HOME");
    return home != nullptr ? Path(home) / ".local/state/texelbench"
                           : Path(fmt::format("/var/tmp/texelbench-{}", getuid()));
}

Result<std::unique_ptr<RecoveryFolder>> RecoveryFolder::create(const Path& root)
{
    std::error_code error;
    create_directories(root, error);
    std::string name = root / "run-XXXXXX";
    if (error || mkdtemp(name.data()) == nullptr)
        return fail(ErrorKind::WriteFailed, "{}: {}.", root.string(), error ? error.message() : std::strerror(errno));
    // The file gets its name only once it is locked, so that no other run finds this one abandoned.
    const Path unnamed = Path(name) / "new-lock";
    const int lock = takeLock(unnamed, O_CREAT);
    if (lock < 0)
        return fail(ErrorKind::WriteFailed, "{} cannot be locked: {}.", name, std::strerror(errno));
    auto folder = std::make_unique<RecoveryFolder>(name, lock);
    if (rename(unnamed, Path(name) / kLockName, error); error)
        return fail(ErrorKind::WriteFailed, "{}: {}.", name, error.message());
    return folder;
}

std::vector<std::unique_ptr<RecoveryFolder>> RecoveryFolder::claimAbandoned(const Path& root)
{
    std::vector<std::unique_ptr<RecoveryFolder>> claimed;
    for (const Path& folder : listFolder(root)) {
        if (!folder.filename().native().starts_with("run-"))
            continue;
        if (const int lock = takeLock(folder / kLockName, 0); lock >= 0)
            claimed.push_back(std::make_unique<RecoveryFolder>(folder, lock));
    }
    return claimed;
}

RecoveryFolder::~RecoveryFolder()
{
    const auto isLeftover = [](const Path& entry) {
        return entry.filename() == kLockName || entry.extension() == ".tmp";
    };
    const std::vector<Path> entries = listFolder(m_path);
    if (std::error_code ignored; !entries.empty() && std::ranges::all_of(entries, isLeftover))
        remove_all(m_path, ignored);
    close(m_lock);
}

} // namespace tb
