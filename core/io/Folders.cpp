#include "io/Folders.h"

#include <fnmatch.h>
#include <sys/stat.h>

namespace tb {

Failure writeFailure()
{
    return fail(ErrorKind::WriteFailed, "{}.", std::generic_category().message(errno));
}

std::vector<Path> entriesMatching(const Path& folder, const char* pattern)
{
    std::vector<Path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? Path(".") : folder, error), end;
         !error && entry != end; entry.increment(error)) {
        if (const Path name = entry->path().filename(); fnmatch(pattern, name.c_str(), FNM_EXTMATCH) == 0)
            entries.push_back(folder / name);
    }
    return entries;
}

Result<Path> resolveDestination(const Path& path)
{
    // The system refuses a loop of links, and a link that another user has planted in a shared folder.
    if (struct stat status{}; stat(path.c_str(), &status) != 0 && errno != ENOENT)
        return writeFailure();
    std::error_code error;
    Path resolved = absolute(path, error);
    // weakly_canonical() stops at a link whose target is missing.
    constexpr int kMostLinks = 40;
    std::error_code ignored;
    for (int links = 0; !error && links < kMostLinks && is_symlink(resolved, ignored); ++links)
        resolved = resolved.parent_path() / read_symlink(resolved, error);
    if (!error)
        resolved = weakly_canonical(resolved, error);
    if (error)
        return fail(ErrorKind::WriteFailed, "{}.", error.message());
    return resolved;
}

bool isSameFile(const Path& a, const Path& b)
{
    if (std::error_code ignored; exists(a, ignored) || exists(b, ignored))
        return equivalent(a, b, ignored);
    const Result<Path> first = resolveDestination(a);
    const Result<Path> second = resolveDestination(b);
    return first && second && *first == *second;
}

} // namespace tb
