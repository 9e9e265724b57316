#pragma once

#include "import/ArraySource.h"
#include "io/OutputFile.h"
#include "recovery/JournalPlan.h"
#include "recovery/TensorJournal.h"

// An array's unsaved state as a folder. docs/recovery.md has the format. Every file in it appears whole or not at all.

namespace tb {

constexpr int kJournalVersion = 2;

struct JournalHeader {
    std::string name;
    ArrayDescription array;
    /// The same for the journals that one array has had, of which the one with the latest `generation` counts.
    std::string key;
    size_t generation = 0;
    std::optional<ArraySource> source;
    /// Set where the changes apply to the source, as long as that has this fingerprint.
    std::optional<std::uint64_t> fingerprint;
    std::optional<SliceInfo> tensor; ///< Where the array shows one. The journal then holds the tensor's bytes.

    /// What the base and the changes are of.
    Descriptor stored() const { return tensor ? pagesAsRows(tensor->tensor) : array.descriptor; }
};

struct FoundJournal {
    Path folder;
    JournalHeader header;
    std::filesystem::file_time_type written;
    /// The files of changes from the first that is damaged on. The array comes back as it was before them.
    std::vector<Path> lostChanges;
};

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

/// The latest journal of each array in these folders of runs, which must be locked. Those that a later one replaces,
/// and those that never got as far as an edit, are removed. One that cannot be read stays, and gets a note.
std::vector<FoundJournal> findJournals(const std::vector<Path>& runs, Notes& notes);
/// Makes the array as it was, but in another format where the driver lacks its own. The journal stays.
Result<LoadedArray> replayJournal(const FoundJournal& journal, Device& device, Progress& progress);
void removeJournal(const Path& folder);

} // namespace tb
