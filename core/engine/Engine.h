#pragma once

#include "device/Backend.h"
#include "engine/Commands.h"
#include "engine/Leftovers.h"
#include "engine/LoggedTransfer.h"

#include <QObject>
#include <QPointer>
#include <any>

namespace tb {

struct EngineParts;
struct ExportPlan;
struct JobContext;
class LiveRun;
struct Verification;

/// Where a job runs: on the device of the arrays that it reads, or on an open device, or else on a thread that holds up
/// no device.
struct JobTarget {
    std::vector<ArrayId> arrays;
    std::string device;
};

/// Gets the reply to a request, unless `receiver` is gone by then.
template <class T>
struct ReplyTo {
    QPointer<QObject> receiver;
    std::function<void(const Result<T>&)> done;

    void operator()(const Result<T>& reply) const
    {
        if (receiver)
            done(reply);
    }
};

/// Owns the devices, the open arrays, their journals and the watches on their files, and does what the window asks.
/// Call it on the thread that made it. No call waits, and replies and signals come on that thread.
///
/// A job's request is a struct with a function `Result<Reply> run(JobContext&) const`; engine/jobs has them.
class Engine : public QObject {
    Q_OBJECT

public:
    /// `recoveryRoot` holds the journals and workspaces of all runs.
    Engine(Backends backends, std::shared_ptr<SpillStore> store, Path recoveryRoot);
    ~Engine() override;

    const DeviceList& devices() const;
    /// Takes what --device does. The reply comes at once for a device that is open.
    void openDevice(const std::string& id, const ReplyTo<const DeviceState*>& reply);
    /// memoryChanged() follows. It also follows each job.
    void refreshMemory();

    /// Jobs run in order on their device. One with a title is shown in the status bar. One without is cancelled when
    /// an array that it reads gets a command or is closed.
    template <class Request, class Done>
    JobId run(const JobTarget& target, Request request, const std::string& title, QObject* receiver, Done done)
    {
        return post(target, title, package(std::move(request), receiver, std::move(done)));
    }
    /// For a short read. It runs ahead of the jobs or inside a long one, and replaces a waiting one of this receiver.
    template <class Request, class Done>
    void peek(const JobTarget& target, Request request, QObject* receiver, Done done)
    {
        postUrgent(target, receiver, package(std::move(request), receiver, std::move(done)));
    }
    /// Does nothing for a job that has ended.
    void cancel(JobId job);
    /// The oldest job that has a title.
    std::optional<JobStatus> shownJob() const;
    bool isIdle() const;

    /// Begins to decode files that will be opened once the device has started. What no open() has taken a few seconds
    /// after that start is dropped.
    void readAhead(const ImportRequest& request);
    JobId open(const OpenArrayRequest& request, const ReplyTo<OpenedArray>& reply);
    /// An array's commands run one after another, on whichever device it is on by then. arrayChanged() comes before
    /// the reply.
    void send(ArrayId array, Command command, const ReplyTo<Notes>& reply);
    /// Files that keep all of the array become its source.
    void save(ArrayId array, const ExportPlan& plan, const ReplyTo<Notes>& reply);
    /// Replays how an idle array came about on the CPU device, and compares the result with what its device returns.
    void verify(ArrayId array, const ReplyTo<Verification>& reply);
    /// For a name that follows from what it shows. It gives way to the user's.
    void suggestName(ArrayId array, const std::string& name);
    /// Gives it a name of the user's, which saving does not replace.
    void rename(ArrayId array, const std::string& name);
    /// Its unsaved changes and its journals are gone.
    void close(ArrayId array);

    /// What running programs show.
    LiveRun& live();

    /// Of the array that is worst off.
    Protection protection() const;
    /// Removes a journal that leftoversFound() has offered.
    void discard(const FoundJournal& journal);
    void saveWorkspace(const Workspace& workspace);
    /// Removes the journals, except those of arrays on a lost device, which the user had no way to save. Without this
    /// call, everything stays as a crash would leave it.
    void quit();

Q_SIGNALS:
    void devicesChanged();
    void memoryChanged();
    void deviceLost(const std::string& device, const std::string& cause);
    /// The copies of one job, after its reply.
    void transferred(const std::vector<tb::LoggedTransfer>& transfers);
    void noted(const tb::Notes& notes);
    void jobsChanged();
    /// A job with a title has been posted.
    void jobBegun();
    /// What a job tells before its reply: a KernelReport, a CopyRun so far, or a PartlyLoaded.
    void reported(const std::any& report);
    void arrayChanged(const tb::ArrayState& array);
    /// The files of an array with edits have changed. An array without any is reloaded instead.
    void sourceChanged(tb::ArrayId array);
    /// It is tried again when the files next change.
    void reloadFailed(tb::ArrayId array, const tb::Error& error);
    void protectionChanged();
    /// The first failure since the array was last protected.
    void protectionFailed(tb::ArrayId array, const std::string& cause);
    /// Once, soon after the start.
    void leftoversFound(const tb::Leftovers& leftovers);

private:
    /// A request with its reply's place. `work` runs on the device's thread, and `finish` here.
    struct Job {
        std::function<Result<void>(JobContext&)> work;
        std::function<void(const Result<void>&)> finish;
    };

    template <class Request, class Done>
    static Job package(Request request, QObject* receiver, Done done)
    {
        const auto reply = std::make_shared<decltype(request.run(std::declval<JobContext&>()))>();
        return {[reply, request = std::move(request)](JobContext& context) -> Result<void> {
                    *reply = request.run(context);
                    return *reply ? Result<void>() : Failure(reply->error());
                },
                [reply, guard = QPointer(receiver), done = std::move(done)](const Result<void>& outcome) {
                    if (!outcome)
                        *reply = Failure(outcome.error());
                    if (guard)
                        done(*reply);
                }};
    }

    JobId post(const JobTarget& target, const std::string& title, Job job);
    void postUrgent(const JobTarget& target, const QObject* receiver, Job job);

    std::unique_ptr<EngineParts> m_parts;
};

} // namespace tb
