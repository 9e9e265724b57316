#pragma once

#include "device/DeviceWorker.h"
#include "ui/widgets/QtText.h"

#include <QObject>
#include <QPointer>

namespace tb::ui {

/// Sends work to a device's thread and brings its result back to the UI thread. It must outlive the workers.
/// A callback is dropped if its `receiver` is gone by then.
class Jobs : public QObject {
    Q_OBJECT

public:
    struct Running {
        QString title;
        std::shared_ptr<Progress> progress;
    };

    /// Runs work(Device&, Progress&) and hands its Result to `done`. With a title, the status bar shows the job.
    template <class Work, class Done>
    std::shared_ptr<Progress> attempt(DeviceWorker& worker, const QString& title, QObject* receiver, Work work,
                                      Done done)
    {
        const int id = m_nextId++;
        auto progress = worker.post([=, this, guard = QPointer(receiver)](Device& device, Progress& own) mutable {
            auto result = std::make_shared<decltype(work(device, own))>(guarded([&] { return work(device, own); }));
            deliver([=, this]() mutable {
                if (guard)
                    done(std::move(*result));
                finish(id);
            });
        });
        m_running[id] = {title, progress};
        if (!title.isEmpty())
            Q_EMIT begun();
        Q_EMIT changed();
        return progress;
    }

    /// The same, but `done` takes only the value: errors go to failed().
    template <class Work, class Done>
    std::shared_ptr<Progress> run(DeviceWorker& worker, const QString& title, QObject* receiver, Work work, Done done)
    {
        return attempt(worker, title, receiver, std::move(work), [this, done](auto result) mutable {
            if (result)
                done(std::move(*result));
            else
                Q_EMIT failed(result.error());
        });
    }

    /// A short read, work(Device&), which replaces a waiting one with the same tag.
    template <class Work, class Done>
    void request(DeviceWorker& worker, const void* tag, QObject* receiver, Work work, Done done)
    {
        worker.request(tag, [=, this, guard = QPointer(receiver)](Device& device) {
            deliver([=, result = guarded([&] { return work(device); })] {
                if (guard)
                    done(result);
            });
        });
    }

    /// Calls `function` on the UI thread. Any thread may call it.
    void deliver(std::function<void()> function);

    /// The oldest job that has a title.
    const Running* shown() const;
    bool isIdle() const { return m_running.empty(); }

Q_SIGNALS:
    void changed();
    /// A job with a title was posted: the user has moved on.
    void begun();
    void failed(const tb::Error& error);

private:
    template <class Call>
    static auto guarded(const Call& call) -> decltype(call())
    {
        try {
            return call();
        } catch (const std::bad_alloc&) {
            return failWith(ErrorKind::OutOfMemory, tr("The machine ran out of host memory."));
        }
    }

    void finish(int id);

    std::map<int, Running> m_running;
    int m_nextId = 0;
};

} // namespace tb::ui
