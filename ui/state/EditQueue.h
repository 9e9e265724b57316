#pragma once

#include "document/Document.h"
#include "ui/state/Devices.h"

#include <deque>

namespace tb::ui {

/// The UI thread's handle on a document. Its commands run one after another on whichever device the array is on by
/// then, and none is dropped. Errors go to Jobs::failed().
class EditQueue : public QObject {
    Q_OBJECT

public:
    enum class Manner : std::uint8_t {
        Shown,  ///< In the status bar, where it can be cancelled.
        Quiet,  ///< For small, frequent edits.
        ForGood ///< Shown, and without history.
    };

    EditQueue(Texture texture, std::shared_ptr<SpillStore> store, DeviceWorker& worker, Devices& devices, Jobs& jobs);
    ~EditQueue() override;

    /// As of the last command that has ended.
    const DocumentState& state() const { return m_state; }
    DeviceWorker& worker() const { return *m_worker; }
    bool isIdle() const { return !m_running; }

    /// `done` is called only if the edit succeeds.
    void apply(const Edit& edit, Manner manner = Manner::Shown, const std::function<void()>& done = {});
    /// Undoes or redoes steps until `position` of them are done.
    void goTo(size_t position);
    void undo();
    void redo();
    void moveTo(const std::string& deviceId);

Q_SIGNALS:
    void queued();
    /// A command has ended, well or not.
    /// `written` is what it may have changed, where it has not replaced the array.
    void ended(const tb::DocumentState& before, const tb::Regions& written);
    void noted(const tb::Notes& notes);
    /// The edit changed nothing, and would work with Manner::ForGood.
    void refusedForRoom(const tb::Edit& edit, const tb::Error& error);

private:
    using Work = std::function<Result<Notes>(Document&, Device&, Progress&)>;
    using Ending = std::function<void(const Result<Notes>&)>;

    void enqueue(std::function<void()> command);
    void runNext();
    void run(DeviceWorker& worker, const QString& title, const Work& work, const Ending& ending = {});
    void stepToward(size_t position);
    void move(const std::string& deviceId, Document::Move move, const Ending& ending);
    /// Frees it on the device's thread, since that can take a while.
    void release(DeviceWorker& worker, std::shared_ptr<void> held);

    std::shared_ptr<Document> m_document;
    DocumentState m_state;
    DeviceWorker* m_worker;
    Devices& m_devices;
    Jobs& m_jobs;
    std::deque<std::function<void()>> m_waiting;
    std::shared_ptr<Progress> m_progress;
    bool m_running = false;
};

} // namespace tb::ui
