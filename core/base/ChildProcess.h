#pragma once

#include "base/Error.h"
#include "base/HostBuffer.h"
#include "base/Progress.h"

#include <filesystem>
#include <map>
#include <vector>

namespace tb {

/// A file that lives in memory, for sharing with a child process. Move-only.
class MemoryFile {
public:
    /// Zeroed. Fails where the machine has too little memory for it.
    static Result<MemoryFile> create(size_t size = 0);
    /// Takes over one that was inherited.
    explicit MemoryFile(int descriptor) : m_descriptor(descriptor) {}
    MemoryFile(MemoryFile&& other) noexcept;
    MemoryFile& operator=(MemoryFile&&) = delete;
    ~MemoryFile();

    int descriptor() const { return m_descriptor; }
    /// All of it, shared with every process that maps it.
    Result<HostBuffer> map() const;
    std::string text(size_t longest) const;
    Result<void> setText(std::string_view text) const;

private:
    int m_descriptor;
};

struct Launch {
    std::vector<std::string> arguments;             ///< The first is the program, which is looked for on the PATH.
    std::map<std::string, std::string> environment; ///< Added to this process's.
    std::map<int, int> descriptors;                 ///< For a descriptor of the child, the one of ours that it becomes.
    std::filesystem::path folder;                   ///< Empty for ours.
    std::filesystem::path output;                   ///< A file for its standard output and error. Empty for ours.
    bool isAskedToEnd = false; ///< Cancelling sends SIGTERM some seconds before SIGKILL, and is no failure.
};

struct Exit {
    int status = 0;
    int signal = 0; ///< That ended the process, or 0 where it ended by itself.
};

/// Runs a program to its end. Meanwhile `progress` keeps advancing, and cancelling it kills the program.
Result<Exit> runChildProcess(const Launch& launch, Progress& progress);

/// Fails unless the name, or a file of that name on the PATH, can be executed.
Result<void> checkProgramExists(const std::string& program, const std::filesystem::path& folder);

/// A file that was built or installed with this program, or empty where it is missing.
std::filesystem::path findCompanion(std::string_view name);

} // namespace tb
