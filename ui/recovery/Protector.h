#pragma once

#include "recovery/Journal.h"
#include "ui/recovery/DiskQueue.h"
#include "ui/state/OpenArray.h"

#include <QTimer>

namespace tb::ui {

/// Keeps a journal of one array for as long as that has unsaved changes. Destroying it leaves the journal.
class Protector : public QObject {
    Q_OBJECT

public:
    /// From best to worst.
    enum class State : std::uint8_t { NothingUnsaved, Protected, NotYet, Failed };

    /// `runFolder` is asked for when the first journal begins.
    Protector(OpenArray& array, Jobs& jobs, DiskQueue& disk, std::function<Result<Path>()> runFolder);

    State state() const;
    QString whyFailed() const { return m_failure; }
    const std::string& key() const { return m_key; }
    /// For an array that has just been made from this journal.
    void resume(const FoundJournal& journal);
    /// Removes the array's journals.
    void discard();

Q_SIGNALS:
    void changed();
    /// The first failure since the array was last protected.
    void failed();

private:
    struct Running;

    void startAfresh();
    /// Again and again while the journal depends on the source's files, which anybody may change.
    void checkSource();
    void adoptEdit(const DocumentState& before, const Regions& written);
    void begin(bool startsFromSource);
    /// `hasStart` is true where the journal gives the array even before a new base is taken.
    void follow(const Path& folder, const JournalHeader& header, bool hasStart, std::shared_ptr<JournalWriter> writer);
    /// Leaves the journal on the disk until another has the array.
    void retire();
    void removeRetired();
    void stepIfIdle();
    /// No edit may be on its way to the device.
    void step();
    void write(const JournalStep& step, const std::shared_ptr<HostBuffer>& bytes, bool wasNeeded);
    void giveUp(const Error& error);

    OpenArray& m_array;
    Jobs& m_jobs;
    DiskQueue& m_disk;
    std::function<Result<Path>()> m_runFolder;
    std::string m_key;
    size_t m_generation = 0;
    std::shared_ptr<Running> m_journal;
    std::vector<Path> m_retired;
    QString m_failure;
    QTimer m_pause; ///< Between the steps of a stroke, and before another try.
    QTimer m_sourceCheck;
};

} // namespace tb::ui
