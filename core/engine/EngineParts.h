#pragma once

#include "engine/FileWatcher.h"
#include "engine/LiveRun.h"
#include "engine/OpenDocument.h"
#include "engine/RecoveryStore.h"

namespace tb {

/// What the engine owns. In this order, arrays go before their devices, and threads end before what they deliver to.
struct EngineParts {
    EngineParts(Engine& owner, Backends backends, std::shared_ptr<SpillStore> spillStore, Path recoveryRoot);

    /// Fails where one of the arrays has been closed, or is not on the first one's device.
    Result<std::vector<Texture>> textures(const std::vector<ArrayId>& arrays) const;
    /// The work that gives a job its context, or fails as textures() does.
    JobRunner::Work withContext(const JobTarget& target, std::function<Result<void>(JobContext&)> work);
    DeviceWorker& workerOf(const JobTarget& target);
    /// Null unless the files of this origin are being read ahead.
    std::shared_ptr<ReadAhead> takeReadAhead(const ArrayOrigin& origin);
    void dropReadAhead();
    /// Leads to Engine::reported(). Any thread may call the result.
    std::function<void(const std::any&)> reporter();

    Engine& engine;
    std::shared_ptr<SpillStore> store;
    JobRunner jobs;
    DevicePool devices;
    RecoveryStore recovery;
    FileWatcher watcher;
    std::map<ArrayId, std::unique_ptr<OpenDocument>> documents;
    LiveRun live{*this};
    std::shared_ptr<ReadAhead> readAhead;
    std::uint32_t lastArrayId = 0;
};

} // namespace tb
