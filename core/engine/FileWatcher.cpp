#include "engine/FileWatcher.h"

#include <algorithm>

namespace tb {

FileWatcher::FileWatcher(std::function<void(ArrayId)> changed) : m_changed(std::move(changed))
{
    const auto notice = [this](bool isFolder, const QString& path) {
        for (auto& [array, watch] : m_watches) {
            // Other files in a busy folder must not put the look off for ever.
            if (watch.paths.contains(path) && !(isFolder && watch.rest.isActive()))
                watch.rest.start();
        }
    };
    QObject::connect(&m_system, &QFileSystemWatcher::fileChanged, [=](const QString& path) { notice(false, path); });
    QObject::connect(&m_system, &QFileSystemWatcher::directoryChanged,
                     [=](const QString& path) { notice(true, path); });
}

void FileWatcher::watch(ArrayId array, std::vector<Path> inputs)
{
    forget(array);
    if (inputs.empty())
        return;
    Watch& watch = m_watches[array];
    watch.inputs = std::move(inputs);
    watch.rest.setSingleShot(true);
    watch.rest.setInterval(300);
    QObject::connect(&watch.rest, &QTimer::timeout, [this, array, &watch] {
        if (Stamps now = look(watch); !now.empty() && now != watch.known) {
            watch.known = std::move(now);
            m_changed(array);
        }
    });
    watch.known = look(watch);
}

void FileWatcher::forget(ArrayId array)
{
    if (const auto found = m_watches.find(array); found != m_watches.end()) {
        setPaths(found->second, {});
        m_watches.erase(found);
    }
}

void FileWatcher::setPaths(Watch& watch, const QStringList& paths)
{
    for (const QString& path : std::exchange(watch.paths, paths)) {
        if (std::ranges::none_of(m_watches, [&](const auto& each) { return each.second.paths.contains(path); }))
            m_system.removePath(path);
    }
    if (!paths.isEmpty())
        m_system.addPaths(paths);
}

/// Also renews the watches: a file that is replaced by renaming loses its own, and only its folder hears of the new
/// one.
FileWatcher::Stamps FileWatcher::look(Watch& watch)
{
    std::error_code error;
    std::vector<Path> files;
    std::set<Path> watched;
    for (const Path& input : watch.inputs) {
        const bool isFolder = is_directory(input, error);
        watched.insert(isFolder ? input : absolute(input, error).parent_path());
        if (!isFolder)
            files.push_back(input);
        for (std::filesystem::directory_iterator entry(input, error), end; !error && entry != end;
             entry.increment(error))
            files.push_back(entry->path());
    }
    std::ranges::sort(files);

    Stamps stamps;
    bool isWhole = true;
    for (const Path& file : files) {
        // The system also allows a user only so many watches.
        constexpr size_t kMostWatches = 512;
        if (watched.size() < kMostWatches && is_regular_file(file, error))
            watched.insert(file);
        stamps.emplace_back(file, file_size(file, error), last_write_time(file, error));
        isWhole = isWhole && (exists(file, error) || std::ranges::count(watch.inputs, file) == 0);
    }

    QStringList names;
    for (const Path& path : watched) {
        // Qt knows a file by one name only, so every array must give the same.
        const std::string name = weakly_canonical(path, error).string();
        names << QString::fromStdString(name);
        // Qt cannot watch a name that is not UTF-8, so such files are looked at again and again.
        if (names.back().toStdString() != name)
            watch.rest.start();
    }
    setPaths(watch, names);
    return isWhole ? stamps : Stamps();
}

} // namespace tb
