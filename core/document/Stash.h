#pragma once

#include "base/Error.h"
#include "base/HostBuffer.h"

#include <filesystem>
#include <list>
#include <memory>
#include <mutex>

namespace tb {

class StashStore;

/// Bytes that were put aside, in memory or on the disk. They are freed with the last pointer to them.
class Stash {
public:
    Stash(std::shared_ptr<StashStore> store, HostBuffer bytes);
    ~Stash();
    Stash(const Stash&) = delete;
    Stash& operator=(const Stash&) = delete;

    size_t size() const { return m_size; }
    Result<std::shared_ptr<const HostBuffer>> read() const;

private:
    friend class StashStore;

    std::shared_ptr<StashStore> m_store;
    size_t m_size;
    std::shared_ptr<const HostBuffer> m_memory; ///< Null once the bytes are in the file.
    std::list<Stash*>::iterator m_place;
    size_t m_fileOffset = 0;
};

using StashPtr = std::shared_ptr<const Stash>;

/// Keeps stashes in memory up to a budget, and moves the oldest to a file beyond it. The file has no name, so nothing
/// is left behind by a crash. Any thread may use it.
class StashStore : public std::enable_shared_from_this<StashStore> {
public:
    StashStore(size_t memoryBudget, std::filesystem::path folder);
    ~StashStore();
    StashStore(const StashStore&) = delete;
    StashStore& operator=(const StashStore&) = delete;

    /// With a quarter of the free memory, at most 2 GiB, and the user's cache folder.
    static std::shared_ptr<StashStore> forThisMachine();

    /// Fails with ErrorKind::HistoryFull if the disk cannot take what the memory may not.
    Result<StashPtr> keep(HostBuffer bytes);
    size_t bytesInMemory() const;

private:
    friend class Stash;

    Result<void> spillOldest();

    mutable std::mutex m_mutex;
    size_t m_memoryBudget;
    std::filesystem::path m_folder;
    std::list<Stash*> m_inMemory; ///< Oldest first.
    size_t m_bytesInMemory = 0;
    int m_file = -1;
    size_t m_fileEnd = 0;
};

} // namespace tb
