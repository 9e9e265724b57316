#pragma once

#include "engine/State.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace tb {

/// Tells when an array's files, or those in its folders, have been written or replaced and have then come to rest. One
/// serves all arrays, because the system allows a user only about a hundred.
class FileWatcher {
public:
    explicit FileWatcher(std::function<void(ArrayId)> changed);

    /// Replaces what was watched for the array, and takes the files as they are now for known.
    void watch(ArrayId array, std::vector<Path> inputs);
    void forget(ArrayId array);

private:
    /// Name, size and time of change of each file; nothing while one is missing.
    using Stamps = std::vector<std::tuple<Path, std::uintmax_t, std::filesystem::file_time_type>>;

    struct Watch {
        std::vector<Path> inputs;
        QStringList paths; ///< That are watched for it.
        Stamps known;
        QTimer rest;
    };

    Stamps look(Watch& watch);
    void setPaths(Watch& watch, const QStringList& paths);

    std::function<void(ArrayId)> m_changed;
    std::map<ArrayId, Watch> m_watches;
    QFileSystemWatcher m_system;
};

} // namespace tb
