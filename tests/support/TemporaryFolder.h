#pragma once

#include <filesystem>
#include <random>

namespace tb::test {

class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directory(m_path); }
    ~TemporaryFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(m_path, ignored);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return m_path / name; }

private:
    /// In memory where there is such a folder, because each save waits for the disk.
    std::filesystem::path m_path =
        (std::filesystem::is_directory("/dev/shm") ? "/dev/shm" : std::filesystem::temp_directory_path()) /
        ("texelbench-test-" + std::to_string(std::random_device()()));
};

} // namespace tb::test
