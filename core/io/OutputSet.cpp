#include "io/OutputSet.h"

#include "io/Folders.h"
#include "io/StagingFolder.h"

#include <fcntl.h>
#include <unistd.h>

namespace tb {
namespace {

Result<void> whileWriting(const Path& path, Result<void> result)
{
    return attempting(fmt::format("write {}", path.string()), std::move(result));
}

/// Not every file system can do this, and the files are whole either way.
void syncFolder(const Path& path)
{
    if (const int folder = open(path.c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

} // namespace

std::shared_ptr<StagingFolder> OutputSet::stagingBeside(const Path& file)
{
    std::shared_ptr<StagingFolder>& staging = m_stagings[file.parent_path()];
    if (!staging) {
        StagingFolder::removeAbandoned(file.parent_path());
        staging = std::make_shared<StagingFolder>(file.parent_path());
    }
    return staging;
}

Result<void> OutputSet::add(const Path& path, const Writer& write)
{
    const auto attempt = [&]() -> Result<void> {
        const Path destination = TB_TRY(resolveDestination(path));
        if (!m_destinations.insert(destination).second)
            return fail(ErrorKind::WriteFailed, "It leads to {}, as another file of this save does.",
                        destination.string());
        OutputFile file(destination, m_ifExists, stagingBeside(destination));
        TB_TRY(file.begin());
        TB_TRY(write(file));
        TB_TRY(file.flush());
        // Only now, so that the disk takes each file while the next is made.
        TB_TRY(finishLast());
        m_members.push_back({path, std::move(file)});
        return {};
    };
    TB_TRY(checkDestination(path, m_ifExists));
    return whileWriting(path, attempt());
}

Result<void> OutputSet::addText(const Path& path, std::string_view text)
{
    return add(path, [text](OutputFile& file) { return file.write(text); });
}

Result<void> OutputSet::addRemoval(const Path& path)
{
    TB_TRY(checkDestination(path, m_ifExists));
    m_removals.push_back(absolute(path));
    return {};
}

Result<void> OutputSet::finishLast()
{
    return m_members.empty() ? Result<void>() : whileWriting(m_members.back().path, m_members.back().file.finish());
}

Result<void> OutputSet::place(OutputFile& file, std::vector<Undo>& undo)
{
    Undo step{file.m_destination, {}};
    bool isUndoable = true;
    if (m_ifExists == IfExists::Replace) {
        // A second name keeps the old file without its own ever being vacant. Not every file system has those.
        const Path old = TB_TRY(file.m_staging->newName());
        if (link(step.name.c_str(), old.c_str()) == 0)
            step.old = old;
        else
            isUndoable = errno == ENOENT;
    }
    TB_TRY(file.commit());
    if (isUndoable)
        undo.push_back(std::move(step));
    return {};
}

Result<void> OutputSet::setAside(const Path& path, std::vector<Undo>& undo)
{
    // A link among the new files may lead here.
    if (std::error_code ignored;
        m_destinations.contains(weakly_canonical(path.parent_path(), ignored) / path.filename()))
        return {};
    const Path old = TB_TRY(stagingBeside(path)->newName());
    if (std::rename(path.c_str(), old.c_str()) != 0)
        return errno == ENOENT ? Result<void>() : writeFailure();
    undo.push_back({path, old});
    return {};
}

Result<void> OutputSet::land(std::vector<Undo>& undo)
{
    for (Member& member : m_members)
        TB_TRY(whileWriting(member.path, place(member.file, undo)));
    for (const Path& path : m_removals)
        TB_TRY(attempting(fmt::format("remove {}", path.string()), setAside(path, undo)));
    return {};
}

Result<void> OutputSet::commit()
{
    TB_TRY(finishLast());
    std::vector<Undo> undo;
    Result<void> landed = land(undo);
    for (; !landed && !undo.empty(); undo.pop_back()) {
        if (const auto& [name, old] = undo.back(); old.empty())
            unlink(name.c_str());
        else
            std::rename(old.c_str(), name.c_str());
    }
    for (const auto& [folder, staging] : m_stagings)
        syncFolder(folder);
    return landed;
}

Result<void> writeTextFile(const Path& path, std::string_view text, IfExists ifExists)
{
    OutputSet files(ifExists);
    TB_TRY(files.addText(path, text));
    return files.commit();
}

} // namespace tb
