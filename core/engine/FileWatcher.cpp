#include "engine/FileWatcher.h"

#include "base/Stopwatch.h"

#include <QFileSystemWatcher>
#include <QThread>
#include <QTimer>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace tb {
namespace {

constexpr std::chrono::milliseconds kRestAfterEvent(300);
/// The system allows a user only so many watches. The other files are still looked at.
constexpr size_t kMostWatches = 512;

double threadSeconds()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

/// Folders too: a file that is replaced by renaming loses its own watch, and only its folder hears of the new one.
QStringList pathsToWatch(const std::vector<Path>& inputs)
{
    std::error_code error;
    std::set<Path> paths;
    const auto addFile = [&](const Path& file) {
        if (paths.size() < kMostWatches && is_regular_file(file, error))
            paths.insert(file);
    };
    for (const Path& input : inputs) {
        paths.insert(is_directory(input, error) ? input : absolute(input, error).parent_path());
        addFile(input);
        for (std::filesystem::directory_iterator entry(input, error), end; !error && entry != end;
             entry.increment(error))
            addFile(entry->path());
    }
    QStringList names;
    // Qt knows a file by one name only, so every array must give the same.
    for (const Path& path : paths)
        names << QString::fromStdString(weakly_canonical(path, error).string());
    return names;
}

} // namespace

/// The side of the watcher that touches files. All but disconnectOwner() runs in its thread.
class FileWatcher::Poller : public QObject {
public:
    using Tell = std::function<void(ArrayId, size_t number, std::uint64_t fingerprint)>;

    explicit Poller(Tell tell) : m_tell(std::move(tell))
    {
        connect(m_system, &QFileSystemWatcher::fileChanged, this, [this](const QString& path) { notice(path, false); });
        connect(m_system, &QFileSystemWatcher::directoryChanged, this,
                [this](const QString& path) { notice(path, true); });
    }

    void add(ArrayId array, size_t number, const ArraySource& source, std::optional<std::uint64_t> known)
    {
        Watch& watch = m_watches[array];
        watch.source = source;
        // In this order, so that no change can fall between the two.
        watch.known = watchedStampOf(source);
        if (known && *known != fingerprintOf(source))
            watch.known.reset();
        watch.timer.setSingleShot(true);
        connect(&watch.timer, &QTimer::timeout, this, [this, array, number, &watch] {
            if (!look(watch))
                return;
            const std::uint64_t fingerprint = fingerprintOf(watch.source);
            const std::scoped_lock lock(m_mutex);
            if (m_tell)
                m_tell(array, number, fingerprint);
        });
        setPaths(watch, pathsToWatch(inputsOf(source)));
        watch.timer.start(kRestAfterEvent);
    }

    void remove(ArrayId array)
    {
        if (const auto found = m_watches.find(array); found != m_watches.end()) {
            setPaths(found->second, {});
            m_watches.erase(found);
        }
    }

    void disconnectOwner()
    {
        const std::scoped_lock lock(m_mutex);
        m_tell = nullptr;
    }

private:
    struct Watch {
        ArraySource source;
        QStringList paths;                  ///< That the system watches for it.
        std::optional<std::uint64_t> known; ///< Empty if the files changed before the watch began.
        std::optional<std::uint64_t> seen;  ///< At the last look.
        bool hasEvent = false;              ///< Since the last look.
        QTimer timer;                       ///< Until the next.
    };

    void notice(const QString& path, bool isFolder)
    {
        for (auto& [array, watch] : m_watches) {
            // Other files in a busy folder must not put the look off for ever.
            if (watch.paths.contains(path) && !(isFolder && watch.hasEvent)) {
                watch.hasEvent = true;
                watch.timer.start(kRestAfterEvent);
            }
        }
    }

    /// Returns whether there is a change to tell. The files are at rest once their events have stopped or, without
    /// events, once two looks have found the same.
    bool look(Watch& watch)
    {
        const Stopwatch waited;
        const double before = threadSeconds();
        const std::uint64_t now = watchedStampOf(watch.source);
        // Looking takes at most a two-hundredth of a core, and keeps a slow mount busy for a tenth of the time.
        const double pause = std::max({1.0, 200 * (threadSeconds() - before), 10 * waited.seconds()});

        const bool hadEvent = std::exchange(watch.hasEvent, false);
        const bool isAsBefore = std::exchange(watch.seen, now) == now;
        const bool isChange = now != watch.known && (hadEvent || isAsBefore) && isWhole(watch);
        if (hadEvent || isChange)
            setPaths(watch, pathsToWatch(inputsOf(watch.source)));
        if (isChange)
            watch.known = now;
        const bool looksAgainSoon = now != watch.known && !isAsBefore;
        watch.timer.start(static_cast<int>(1000 * std::min(looksAgainSoon ? std::max(1.0, pause / 10) : pause, 600.0)));
        return isChange;
    }

    static bool isWhole(const Watch& watch)
    {
        std::error_code ignored;
        return std::ranges::all_of(inputsOf(watch.source), [&](const Path& input) { return exists(input, ignored); });
    }

    void setPaths(Watch& watch, const QStringList& paths)
    {
        for (const QString& path : std::exchange(watch.paths, paths)) {
            if (std::ranges::none_of(m_watches, [&](const auto& each) { return each.second.paths.contains(path); }))
                m_system->removePath(path);
        }
        if (!paths.isEmpty())
            m_system->addPaths(paths);
    }

    std::mutex m_mutex; ///< Guards m_tell.
    Tell m_tell;
    std::map<ArrayId, Watch> m_watches;
    QFileSystemWatcher* m_system = new QFileSystemWatcher(this);
};

FileWatcher::FileWatcher(Changed changed)
    : m_changed(std::move(changed)), m_poller(new Poller([this](ArrayId array, size_t number, std::uint64_t now) {
          QMetaObject::invokeMethod(&m_receiver, [=, this] {
              if (const auto found = m_numbers.find(array); found != m_numbers.end() && found->second == number)
                  m_changed(array, now);
          });
      }))
{
    auto* thread = new QThread;
    m_poller->moveToThread(thread);
    QObject::connect(thread, &QThread::finished, m_poller, &QObject::deleteLater);
    thread->start();
}

FileWatcher::~FileWatcher()
{
    m_poller->disconnectOwner();
    QThread* thread = m_poller->thread();
    thread->quit();
    // A mount that does not answer must not keep the program from ending, so its thread is left behind.
    if (thread->wait(2000))
        delete thread;
}

void FileWatcher::watch(ArrayId array, const std::optional<ArraySource>& source, std::optional<std::uint64_t> known)
{
    forget(array);
    if (!source || inputsOf(source).empty())
        return;
    const size_t number = m_numbers[array] = ++m_lastNumber;
    QMetaObject::invokeMethod(m_poller, [=, poller = m_poller] { poller->add(array, number, *source, known); });
}

void FileWatcher::forget(ArrayId array)
{
    if (m_numbers.erase(array) > 0)
        QMetaObject::invokeMethod(m_poller, [array, poller = m_poller] { poller->remove(array); });
}

} // namespace tb
