#pragma once

#include "io/OutputFile.h"

#include <functional>
#include <map>
#include <set>

namespace tb {

/// The files of one save, which land together: none gets its name until all are on the disk, and if one then cannot,
/// those before it are taken back. It also clears away what killed saves have left in the folders that it writes to.
class OutputSet {
public:
    using Writer = std::function<Result<void>(OutputFile&)>;

    explicit OutputSet(IfExists ifExists) : m_ifExists(ifExists) {}

    /// Has `write` fill a new file. An error names the path.
    Result<void> add(const Path& path, const Writer& write);
    Result<void> addText(const Path& path, std::string_view text);
    /// A file that goes when the others land, which takes the same leave as replacing it.
    Result<void> addRemoval(const Path& path);
    /// Returns once the names would outlast a power cut.
    Result<void> commit();

private:
    struct Member {
        Path path; ///< As it was given.
        OutputFile file;
    };
    /// A name that the save has changed, and where the file that had it is. That is empty if there was none.
    struct Undo {
        Path name;
        Path old;
    };

    std::shared_ptr<StagingFolder> stagingBeside(const Path& file);
    Result<void> finishLast();
    Result<void> place(OutputFile& file, std::vector<Undo>& undo);
    Result<void> setAside(const Path& path, std::vector<Undo>& undo);
    Result<void> land(std::vector<Undo>& undo);

    IfExists m_ifExists;
    std::map<Path, std::shared_ptr<StagingFolder>> m_stagings; ///< By the folder that each is in.
    std::vector<Member> m_members;
    std::set<Path> m_destinations;
    std::vector<Path> m_removals;
};

/// Saves one file.
Result<void> writeTextFile(const Path& path, std::string_view text, IfExists ifExists);

} // namespace tb
