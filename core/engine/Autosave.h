#pragma once

#include "document/Document.h"
#include "engine/State.h"
#include "recovery/Journal.h"
#include "recovery/JournalWriter.h"

#include <QTimer>

namespace tb {

class OpenDocument;

/// Keeps a journal of one array for as long as that has unsaved changes. Destroying it leaves the journal.
class Autosave : public QObject {
public:
    explicit Autosave(OpenDocument& document);

    Protection protection() const;
    const std::string& key() const { return m_key; }

    /// Quiet edits come in quick succession, so they are written together about once a second.
    void noteCommandEnded(const DocumentState& before, const Regions& written, bool wasQuiet);
    /// For an array that has changed without a command of its own.
    void startAfresh();
    /// For an array that has just been made from this journal.
    void resume(const FoundJournal& journal);
    /// Removes the array's journals.
    void discard();
    /// No journal begins from now on.
    void stop() { m_isStopped = true; }

private:
    struct Running;

    /// Runs again and again while the journal depends on the source's files, which anybody may change.
    void checkSource();
    void begin(bool startsFromSource);
    /// `hasStart` is true where the journal gives the array even before its own copy of every texel is written.
    void follow(const Path& folder, const JournalHeader& header, bool hasStart, std::shared_ptr<JournalWriter> writer);
    /// Stops writing the journal, and leaves it on the disk until another has the array.
    void retire();
    void removeRetired();
    void stepIfIdle();
    /// Reads what the journal lacks next, and writes it. No edit may be on its way to the device.
    void step();
    void write(const JournalStep& step, const std::shared_ptr<HostBuffer>& bytes, bool wasNeeded);
    void giveUp(const Error& error);
    void announce() const;

    OpenDocument& m_document;
    std::string m_key;
    size_t m_generation = 0;
    std::shared_ptr<Running> m_journal;
    std::vector<Path> m_retired;
    std::string m_failure;
    bool m_isPaced = false; ///< A quiet edit has ended during the pause.
    bool m_isStopped = false;
    QTimer m_pause; ///< Between the steps of quiet edits, and before another try.
    QTimer m_sourceCheck;
};

} // namespace tb
