#pragma once

#include "base/Error.h"
#include "base/HostBuffer.h"

#include <filesystem>
#include <list>
#include <memory>
#include <mutex>

namespace tb {

class SpillStore;

/// Bytes that were put aside, in memory or on the disk. They are freed with the last pointer to them.
class SpillBuffer {
public:
    SpillBuffer(std::shared_ptr<SpillStore> store, HostBuffer bytes);
    ~SpillBuffer();
    SpillBuffer(const SpillBuffer&) = delete;
    SpillBuffer& operator=(const SpillBuffer&) = delete;

    size_t size() const { return m_size; }
    Result<std::shared_ptr<const HostBuffer>> read() const;

private:
    friend class SpillStore;

    std::shared_ptr<SpillStore> m_store;
    size_t m_size;
    std::shared_ptr<const HostBuffer> m_memory; ///< Null once the bytes are in the file.
    std::list<SpillBuffer*>::iterator m_place;
    size_t m_fileOffset = 0;
};

using SpillBufferPtr = std::shared_ptr<const SpillBuffer>;

/// Keeps buffers in memory up to a budget, and moves the oldest to a file beyond it. The file has no name, so nothing
/// is left behind by a crash. Any thread may use it.
class SpillStore : public std::enable_shared_from_this<SpillStore> {
public:
    SpillStore(size_t memoryBudget, std::filesystem::path folder);
    ~SpillStore();
    SpillStore(const SpillStore&) = delete;
    SpillStore& operator=(const SpillStore&) = delete;

    /// With a quarter of the free memory, at most 2 GiB, and the user's cache folder.
    static std::shared_ptr<SpillStore> forThisMachine();

    /// Fails with ErrorKind::HistoryFull if the disk cannot take what the memory may not.
    Result<SpillBufferPtr> keep(HostBuffer bytes);
    size_t bytesInMemory() const;

private:
    friend class SpillBuffer;

    Result<void> spillOldest();

    mutable std::mutex m_mutex;
    size_t m_memoryBudget;
    std::filesystem::path m_folder;
    std::list<SpillBuffer*> m_inMemory; ///< Oldest first.
    size_t m_bytesInMemory = 0;
    int m_file = -1;
    size_t m_fileEnd = 0;
};

} // namespace tb
