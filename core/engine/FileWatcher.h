#pragma once

#include "engine/State.h"

#include <QObject>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

namespace tb {

/// Tells when an array's files, or those in its folders, have been written or replaced and have then come to rest. Some
/// mounts send no events, so it also looks every second, or less often where looking takes long. No call waits for a
/// file: a thread does the looking. One serves all arrays, because the system allows a user only about a hundred.
class FileWatcher {
public:
    /// Is called on the thread that owns the watcher, with the new fingerprintOf().
    using Changed = std::function<void(ArrayId, std::uint64_t)>;

    explicit FileWatcher(Changed changed);
    ~FileWatcher();
    FileWatcher(const FileWatcher&) = delete;
    FileWatcher& operator=(const FileWatcher&) = delete;

    /// Replaces what was watched for the array. Without a `known` fingerprint, the first look gives one.
    void watch(ArrayId array, const std::optional<ArraySource>& source, std::optional<std::uint64_t> known);
    void forget(ArrayId array);

private:
    class Poller;

    Changed m_changed;
    /// A watch has a number, so that late news of one that has been replaced is dropped.
    std::map<ArrayId, size_t> m_numbers;
    size_t m_lastNumber = 0;
    Poller* m_poller; ///< Lives in its own thread, and is deleted with that.
    QObject m_receiver;
};

} // namespace tb
