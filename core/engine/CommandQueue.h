#pragma once

#include "document/Document.h"
#include "engine/DevicePool.h"
#include "engine/JobContext.h"

#include <deque>

namespace tb {

class OpenDocument;

/// Runs the commands of one document in order, on whichever device the array is on by then. None is dropped.
class CommandQueue : public QObject {
public:
    CommandQueue(OpenDocument& owner, Texture texture, Derivation origin, DeviceWorker& worker);
    ~CommandQueue() override;

    /// As of the last command that has ended.
    const DocumentState& state() const { return m_state; }
    DeviceWorker& worker() const { return *m_worker; }
    bool isIdle() const { return m_commands.empty(); }
    /// True while a command that does more than show another slice or version is running or waiting.
    bool isEditing() const;
    bool isReloading() const { return !isIdle() && std::holds_alternative<Reload>(m_commands.front().command); }

    void add(Command command, ReplyTo<Notes> reply);

    using DocumentJob = std::function<Result<void>(Document&, Device&, Progress&)>;
    /// For work that changes no texel, while the queue is idle. It ends before any later command starts.
    JobId post(const std::string& title, DocumentJob job, std::function<void(const Result<void>&)> done = {});
    /// In the background, where the document lacks them.
    void takeChecksums();
    /// Another array has written to bytes that this one shares.
    void noteForeignWrite();

private:
    using Work = std::function<Result<Notes>(Document&, Device&, Progress&)>;

    struct Queued {
        Command command;
        ReplyTo<Notes> reply;
    };

    // Each of these leads to exactly one call of run().
    void start(const ApplyEdit& apply);
    void start(const RunKernel& kernel);
    void start(const Reload& reload);
    void start(const ShowVersion& show);
    void start(const Reslice& reslice);
    void start(const GoToStep& goTo);
    void start(Undo);
    void start(Redo);
    void start(const MoveToDevice& moveTo);
    void move(const std::string& device, Document::Move move);
    void giveUp(const Error& error);

    void startNext();
    /// `succeeded` is called before the owner hears of the end.
    void run(DeviceWorker& worker, const std::string& title, Work work, std::function<void()> succeeded = {});
    void finish(const DocumentState& before, const Regions& written, const Result<Notes>& outcome);

    OpenDocument& m_owner;
    std::shared_ptr<Document> m_document;
    DocumentState m_state;
    DeviceWorker* m_worker;
    std::deque<Queued> m_commands; ///< The first is running.
    JobId m_job = JobId::None;
    JobId m_checksumJob = JobId::None;
    bool m_hasForeignWrite = false; ///< The document has yet to hear of it.
};

} // namespace tb
