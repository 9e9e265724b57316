#pragma once

#include "io/InputFile.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace tb::ui {

/// Tells when files, or those in folders, have been written or replaced and have then come to rest.
class SourceWatcher : public QObject {
    Q_OBJECT

public:
    SourceWatcher(std::vector<Path> inputs, QObject* parent);

    /// Takes the files as they are now for known, as after saving over one.
    void acknowledge() { m_known = look(); }

Q_SIGNALS:
    void changed();

private:
    /// Name, size and time of change of each file; nothing while one is missing.
    using Stamps = std::vector<std::tuple<Path, std::uintmax_t, std::filesystem::file_time_type>>;

    Stamps look();

    std::vector<Path> m_inputs;
    QFileSystemWatcher m_watcher;
    QTimer m_rest;
    Stamps m_known;
};

} // namespace tb::ui
