#include "document/SpillStore.h"

#include "base/Checked.h"
#include "base/SystemMemory.h"
#include "base/Text.h"

#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace tb {
namespace {

/// Repeats pread or pwrite until all is done. Returns an errno, or 0.
template <class Transfer, class Byte>
int transferAll(Transfer transfer, int file, Byte* data, size_t size, size_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = transfer(file, data + done, size - done, static_cast<off_t>(offset + done));
        if (count <= 0 && (count == 0 || errno != EINTR))
            return count == 0 ? EIO : errno;
        done += static_cast<size_t>(std::max<ssize_t>(count, 0));
    }
    return 0;
}

/// Not the temporary folder, which is often in memory itself.
std::filesystem::path cacheFolder()
{
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/')
        return std::filesystem::path(cache) / "texelbench";
    const char* home = std::getenv("HOME");
    return home != nullptr ? std::filesystem::path(home) / ".cache/texelbench" : "/var/tmp";
}

} // namespace

SpillBuffer::SpillBuffer(std::shared_ptr<SpillStore> store, HostBuffer bytes)
    : m_store(std::move(store)), m_size(bytes.size()), m_memory(std::make_shared<HostBuffer>(std::move(bytes)))
{
    const std::scoped_lock lock(m_store->m_mutex);
    m_place = m_store->m_inMemory.insert(m_store->m_inMemory.end(), this);
    m_store->m_bytesInMemory += m_size;
}

SpillBuffer::~SpillBuffer()
{
    const std::scoped_lock lock(m_store->m_mutex);
    if (m_memory) {
        m_store->m_inMemory.erase(m_place);
        m_store->m_bytesInMemory -= m_size;
    } else {
        // Where the file system cannot do this, the space comes back when the program ends.
        static_cast<void>(fallocate(m_store->m_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                                    static_cast<off_t>(m_fileOffset), static_cast<off_t>(m_size)));
    }
}

Result<std::shared_ptr<const HostBuffer>> SpillBuffer::read() const
{
    const std::scoped_lock lock(m_store->m_mutex);
    if (m_memory)
        return m_memory;
    HostBuffer bytes = TB_TRY(HostBuffer::allocate(m_size));
    if (const int error = transferAll(pread, m_store->m_file, bytes.data(), m_size, m_fileOffset))
        return fail(ErrorKind::UnreadableFile, "The history could not be read from {}: {}.", m_store->m_folder.string(),
                    std::strerror(error));
    return std::make_shared<const HostBuffer>(std::move(bytes));
}

SpillStore::SpillStore(size_t memoryBudget, std::filesystem::path folder)
    : m_memoryBudget(memoryBudget), m_folder(std::move(folder))
{
}

SpillStore::~SpillStore()
{
    if (m_file >= 0)
        close(m_file);
}

std::shared_ptr<SpillStore> SpillStore::forThisMachine()
{
    return std::make_shared<SpillStore>(std::min(availableHostMemory() / 4, 2 * kGiB), cacheFolder());
}

Result<SpillBufferPtr> SpillStore::keep(HostBuffer bytes)
{
    SpillBufferPtr buffer = std::make_shared<SpillBuffer>(shared_from_this(), std::move(bytes));
    const std::scoped_lock lock(m_mutex);
    while (m_bytesInMemory > m_memoryBudget)
        TB_TRY(spillOldest());
    return buffer;
}

size_t SpillStore::bytesInMemory() const
{
    const std::scoped_lock lock(m_mutex);
    return m_bytesInMemory;
}

Result<void> SpillStore::spillOldest()
{
    const auto refusal = [&](int error) {
        return fail(ErrorKind::HistoryFull, "The history has used its {} of memory, and {} takes no more: {}.",
                    formatBytes(m_memoryBudget), m_folder.string(), std::strerror(error));
    };
    std::error_code ignored;
    if (m_file < 0) {
        create_directories(m_folder, ignored);
        std::string name = m_folder / "history-XXXXXX";
        m_file = mkostemp(name.data(), O_CLOEXEC);
        if (m_file < 0)
            return refusal(errno);
        unlink(name.c_str());
    }
    // The user must still be able to save.
    constexpr size_t kLeftFree = kGiB;
    SpillBuffer& oldest = *m_inMemory.front();
    if (space(m_folder, ignored).available < oldest.m_size + kLeftFree)
        return refusal(ENOSPC);
    if (const int error = transferAll(pwrite, m_file, oldest.m_memory->data(), oldest.m_size, m_fileEnd))
        return refusal(error);
    oldest.m_fileOffset = std::exchange(m_fileEnd, m_fileEnd + roundUp(oldest.m_size, 4 * kKiB));
    oldest.m_memory.reset();
    m_inMemory.pop_front();
    m_bytesInMemory -= oldest.m_size;
    return {};
}

} // namespace tb
