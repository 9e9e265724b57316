#include "io/FileNames.h"

#include "base/Text.h"

#include <set>

namespace tb {
namespace {

Path wholePathOf(const Path& file)
{
    std::error_code error;
    const Path whole = std::filesystem::absolute(file, error);
    const Path normal = (error ? file : whole).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

/// From the name alone to the whole path.
std::vector<Path> endingsOf(const Path& whole)
{
    std::vector<Path> endings;
    for (auto part = whole.end(); part != whole.begin();) {
        --part;
        endings.push_back(endings.empty() ? *part : *part / endings.back());
    }
    return endings;
}

} // namespace

FileNames::FileNames(const std::vector<Path>& files)
{
    std::set<Path> seen;
    for (const Path& file : files) {
        const Path whole = wholePathOf(file);
        if (file.empty() || !seen.insert(whole).second)
            continue;
        for (const Path& ending : endingsOf(whole))
            ++m_filesEndingIn[ending];
    }
}

std::string FileNames::of(const Path& file) const
{
    const Path whole = wholePathOf(file);
    const size_t itself = m_filesEndingIn.contains(whole) ? 1 : 0;
    for (const Path& ending : endingsOf(whole)) {
        const auto found = m_filesEndingIn.find(ending);
        if (found == m_filesEndingIn.end() || found->second <= itself)
            return ending.string();
    }
    return file.string();
}

std::string FileNames::list(const std::vector<Path>& files, size_t limit) const
{
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const Path& file : files)
        names.push_back(of(file));
    return joinAsSentence(names, limit);
}

std::string fileNames(const std::vector<Path>& files, size_t limit)
{
    return FileNames(files).list(files, limit);
}

} // namespace tb
