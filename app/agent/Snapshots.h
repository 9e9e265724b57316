#pragma once

#include "model/HostImage.h"

#include <filesystem>

namespace tb {
class OutputFile;
}

namespace tb::agent {

/// The capture's snapshot files, named by their contents so that each is stored once. The errors complete "because".
class SnapshotStore {
public:
    SnapshotStore(std::filesystem::path folder, size_t budget) : m_folder(std::move(folder)), m_budget(budget) {}

    size_t budget() const { return m_budget; }
    bool isDiskFull() const { return m_isDiskFull; }
    /// From now on buffers leave the last quarter of the budget, since one that changes often could take all.
    void keepRoomForArrays() { m_keptForArrays = m_budget / 4; }
    /// Fails where a buffer's bytes are already known not to fit, so that they need not be read.
    Result<void> checkRoomForBuffer(size_t bytes) const { return checkRoom(bytes, m_budget - m_keptForArrays); }

    // Both return the file's name.
    Result<std::string> addArray(const HostImage& image);
    Result<std::string> addBytes(Bytes bytes);

private:
    Result<void> checkRoom(size_t bytes, size_t budget) const;
    /// Of the budget that all processes share, and of the disk.
    Result<void> claim(size_t bytes);
    Result<std::string> add(const std::string& name, size_t bytes,
                            const std::function<Result<void>(OutputFile&)>& write);

    std::filesystem::path m_folder;
    size_t m_budget;
    size_t m_keptForArrays = 0;
    size_t m_used = 0;
    bool m_isDiskFull = false;
};

} // namespace tb::agent
