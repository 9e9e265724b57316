#pragma once

#include "import/ArraySource.h"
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

/// The latest journal of each array in these folders of runs, which must be locked. Those that a later one replaces,
/// and those that never got as far as an edit, are removed. One that cannot be read stays, and gets a note.
std::vector<FoundJournal> findJournals(const std::vector<Path>& runs, Notes& notes);
/// Makes the array as it was, but in another format where the driver lacks its own. The journal stays.
Result<LoadedArray> replayJournal(const FoundJournal& journal, Device& device, Progress& progress);
void removeJournal(const Path& folder);

} // namespace tb
