#pragma once

#include "engine/JobRunner.h"
#include "recovery/RecoveryFolder.h"

#include <QThreadPool>

namespace tb {

/// This run's folder of journals, those of earlier runs, and the one thread that works on their files. The destructor
/// waits for that work.
class RecoveryStore {
public:
    /// Looks for leftovers at once.
    RecoveryStore(Engine& engine, JobRunner& jobs, Path root);

    /// Made on first use.
    Result<Path> runFolder();
    /// Work runs in order, and `done` then on the engine's thread.
    void post(std::function<void()> work, std::function<void()> done = {});
    void saveWorkspace(const Workspace& workspace);

private:
    /// Keeps the folders with journals locked.
    Leftovers findLeftovers();

    JobRunner& m_jobs;
    Path m_root;
    std::unique_ptr<RecoveryFolder> m_folder;
    std::vector<std::unique_ptr<RecoveryFolder>> m_abandoned; ///< Used on the disk's thread only.
    QThreadPool m_disk; ///< After the folders, so that it finishes while they are locked.
};

} // namespace tb
