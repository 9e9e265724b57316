#include "recovery/JournalWriter.h"

#include "io/StagingFolder.h"
#include "recovery/JournalFiles.h"
#include "recovery/RecoveryFolder.h"

namespace tb {
namespace {

size_t folderBytes(const Path& folder)
{
    size_t sum = 0;
    for (const Path& file : listFolder(folder)) {
        std::error_code error;
        const size_t bytes = file_size(file, error);
        sum += error ? 0 : bytes;
    }
    return sum;
}

} // namespace

JournalWriter::JournalWriter(const FoundJournal& found)
    : m_folder(found.folder), m_header(found.header), m_hasHeader(true)
{
    std::error_code ignored;
    m_hasBase = exists(m_folder / kJournalBaseName, ignored);
    // Latest first, so that a crash leaves none that could pass for the successor of a whole one.
    for (auto lost = found.lostChanges.rbegin(); lost != found.lostChanges.rend(); ++lost)
        remove(*lost, ignored);
    if (const std::vector<Path> files = changeFiles(listFolder(m_folder)); !files.empty()) {
        m_firstChange = changeNumber(files.front());
        m_nextChange = changeNumber(files.back()) + 1;
    }
    StagingFolder::removeAbandoned(m_folder);
    m_heldBytes = folderBytes(m_folder);
}

Result<void> JournalWriter::write(const JournalStep& step, Bytes bytes)
{
    const auto attempt = [&]() -> Result<void> {
        if (!std::exchange(m_hasHeader, true))
            TB_TRY(writeJournalHeader(m_folder, m_header));
        TB_TRY(writeChanges(step, bytes));
        if (!step.baseSlab || m_hasGivenUpBase)
            return {};
        Result<void> written = writeBase(step, bytes);
        m_hasGivenUpBase = !written && (m_hasBase || m_header.fingerprint);
        if (!m_hasGivenUpBase)
            return written;
        m_base.reset();
        return {};
    };
    if (m_failure)
        return Failure(*m_failure);
    Result<void> outcome = attempting(fmt::format("write to {}", m_folder.parent_path().string()), attempt());
    if (!outcome) {
        m_failure = outcome.error();
        abandon();
        if (!m_hasBase && (!m_header.fingerprint || m_nextChange == 0))
            removeJournal(m_folder);
    }
    return outcome;
}

void JournalWriter::abandon()
{
    m_changes.reset();
    m_base.reset();
}

/// A journal may take half of the free space, so that the user can still save.
Result<void> JournalWriter::checkRoom(size_t bytes) const
{
    std::error_code ignored;
    if (const size_t room = space(m_folder, ignored).available + m_heldBytes; room / 2 < m_heldBytes + bytes)
        return fail(ErrorKind::WriteFailed,
                    "It would take {}, which is more than half of the {} that are free without it.",
                    formatBytes(m_heldBytes + bytes), formatBytes(room));
    return {};
}

Result<void> JournalWriter::writeChanges(const JournalStep& step, Bytes& bytes)
{
    if (step.changes.empty())
        return {};
    TB_TRY(checkRoom(bytes.size()));
    if (!m_changes)
        m_changes.emplace(TB_TRY(OutputFile::create(changesPath(m_folder, m_nextChange), IfExists::Refuse)));
    for (const Region& at : step.changes) {
        const size_t length = packedBytes(m_header.stored().format, at.size);
        TB_TRY(m_changes->writeValue(
            RegionRecord{at.level, at.x, at.y, at.z, at.size.width, at.size.height, at.size.depth}));
        TB_TRY(m_changes->write(bytes.first(length)));
        if (length >= kMiB)
            TB_TRY(m_changes->flush());
        bytes = bytes.subspan(length);
        m_heldBytes += length;
    }
    if (step.endsChanges) {
        TB_TRY(m_changes->commit());
        m_changes.reset();
        ++m_nextChange;
    }
    return {};
}

Result<void> JournalWriter::writeBase(const JournalStep& step, Bytes bytes)
{
    if (!m_base) {
        TB_TRY(checkRoom(arrayBytes(m_header.stored())));
        m_base.emplace(TB_TRY(OutputFile::create(m_folder / kJournalBaseName, IfExists::Replace)));
        m_changeAtBaseStart = m_nextChange;
    }
    TB_TRY(m_base->write(bytes));
    // Slab by slab, or the next change would wait for gigabytes to reach the disk.
    if (!step.endsBase)
        return m_base->sync();
    TB_TRY(m_base->commit());
    m_base.reset();
    m_hasBase = true;
    // Oldest first: any run of the latest changes may be replayed over a base that has them already.
    for (std::error_code ignored; m_firstChange < m_changeAtBaseStart; ++m_firstChange)
        remove(changesPath(m_folder, m_firstChange), ignored);
    m_heldBytes = folderBytes(m_folder);
    return {};
}

} // namespace tb
