#pragma once

#include "io/OutputFile.h"
#include "recovery/Journal.h"
#include "recovery/JournalPlan.h"

namespace tb {

/// Writes the steps of one JournalPlan, in order. After a failure it takes no more, and the folder stays valid, or goes
/// if it never held the array.
class JournalWriter {
public:
    JournalWriter(Path folder, JournalHeader header) : m_folder(std::move(folder)), m_header(std::move(header)) {}
    /// Goes on with the journal that an array was recovered from, without its lost changes.
    explicit JournalWriter(const FoundJournal& found);

    Result<void> write(const JournalStep& step, Bytes bytes);
    /// Drops the files that are not whole yet, which can take a while. Nothing may be written afterwards.
    void abandon();
    /// True once the disk has been found too full for a base that the journal can do without.
    bool hasGivenUpBase() const { return m_hasGivenUpBase; }

private:
    Result<void> writeChanges(const JournalStep& step, Bytes& bytes);
    Result<void> writeBase(const JournalStep& step, Bytes bytes);
    Result<void> checkRoom(size_t bytes) const;

    Path m_folder;
    JournalHeader m_header;
    std::optional<Error> m_failure;
    std::optional<OutputFile> m_changes;
    std::optional<OutputFile> m_base;
    size_t m_heldBytes = 0;
    size_t m_firstChange = 0;
    size_t m_nextChange = 0;
    size_t m_changeAtBaseStart = 0;
    bool m_hasHeader = false;
    bool m_hasBase = false;
    bool m_hasGivenUpBase = false;
};

} // namespace tb
