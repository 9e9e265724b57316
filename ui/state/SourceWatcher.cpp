#include "ui/state/SourceWatcher.h"

#include "ui/widgets/QtText.h"

namespace tb::ui {

SourceWatcher::SourceWatcher(std::vector<Path> inputs, QObject* parent) : QObject(parent), m_inputs(std::move(inputs))
{
    m_rest.setSingleShot(true);
    m_rest.setInterval(300);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_rest, qOverload<>(&QTimer::start));
    // Other files in a busy folder must not put the look off for ever.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_rest.isActive())
            m_rest.start();
    });
    connect(&m_rest, &QTimer::timeout, this, [this] {
        if (Stamps now = look(); !now.empty() && now != m_known) {
            m_known = std::move(now);
            Q_EMIT changed();
        }
    });
    acknowledge();
}

/// Also renews the watches: a file that is replaced by renaming loses its own, and only its folder hears of the new
/// one.
SourceWatcher::Stamps SourceWatcher::look()
{
    std::error_code error;
    std::vector<Path> files;
    QStringList watched;
    for (const Path& input : m_inputs) {
        const bool isFolder = is_directory(input, error);
        watched << fromPath(isFolder ? input : absolute(input, error).parent_path());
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
        // The system allows a user only so many watches.
        constexpr qsizetype kMostWatches = 512;
        if (watched.size() < kMostWatches && is_regular_file(file, error))
            watched << fromPath(file);
        stamps.emplace_back(file, file_size(file, error), last_write_time(file, error));
        isWhole = isWhole && (exists(file, error) || std::ranges::count(m_inputs, file) == 0);
    }
    watched.removeDuplicates();
    m_watcher.addPaths(watched);
    // Qt cannot watch a name that is not UTF-8, so such files are looked at again and again.
    if (std::ranges::any_of(watched, [](const QString& name) { return toPath(name) != name.toStdString(); }))
        m_rest.start();
    return isWhole ? stamps : Stamps();
}

} // namespace tb::ui
