#include "engine/RecoveryStore.h"

#include <algorithm>

namespace tb {

RecoveryStore::RecoveryStore(Engine& engine, JobRunner& jobs, Path root) : m_jobs(jobs), m_root(std::move(root))
{
    m_disk.setMaxThreadCount(1);
    const auto left = std::make_shared<Leftovers>();
    post([this, left] { *left = findLeftovers(); }, [&engine, left] { Q_EMIT engine.leftoversFound(*left); });
}

void RecoveryStore::post(std::function<void()> work, std::function<void()> done)
{
    m_disk.start([this, work = std::move(work), done = std::move(done)]() mutable {
        work();
        if (done)
            m_jobs.deliver(std::move(done));
    });
}

Leftovers RecoveryStore::findLeftovers()
{
    Leftovers left;
    m_abandoned = RecoveryFolder::claimAbandoned(m_root);
    std::vector<Path> runs;
    std::ranges::transform(m_abandoned, std::back_inserter(runs), &RecoveryFolder::path);
    left.journals = findJournals(runs, left.notes);

    const auto hasJournal = [&](const Workspace::Entry& entry) {
        return std::ranges::any_of(left.journals,
                                   [&](const FoundJournal& each) { return each.header.key == entry.key; });
    };
    std::error_code ignored;
    std::ranges::sort(runs, std::greater(),
                      [&](const Path& run) { return last_write_time(run / kWorkspaceName, ignored); });
    for (const Path& run : runs) {
        const Result<Workspace> workspace = readWorkspace(run / kWorkspaceName);
        if (!workspace)
            continue;
        for (const Workspace::Entry& entry : workspace->arrays)
            left.views.try_emplace(entry.key, entry.view);
        if (left.last.arrays.empty())
            left.last = *workspace;
        else if (std::ranges::any_of(workspace->arrays, hasJournal))
            std::ranges::copy(workspace->arrays, std::back_inserter(left.last.arrays));
        else
            remove(run / kWorkspaceName, ignored);
    }
    // The others are left to any window that starts meanwhile.
    std::erase_if(m_abandoned, [&](const std::unique_ptr<RecoveryFolder>& run) {
        return std::ranges::none_of(left.journals,
                                    [&](const FoundJournal& each) { return each.folder.parent_path() == run->path(); });
    });
    return left;
}

Result<Path> RecoveryStore::runFolder()
{
    if (!m_folder)
        m_folder = TB_TRY(attempting("make a folder for recovery data", RecoveryFolder::create(m_root)));
    return m_folder->path();
}

/// A failure is not told: it loses no work, and the journals, which go to the same folder, tell of theirs.
void RecoveryStore::saveWorkspace(const Workspace& workspace)
{
    if ((workspace.arrays.empty() && !m_folder) || !runFolder())
        return;
    post([workspace, path = m_folder->path() / kWorkspaceName] {
        if (std::error_code ignored; workspace.arrays.empty())
            remove(path, ignored);
        else
            static_cast<void>(writeWorkspace(path, workspace));
    });
}

} // namespace tb
