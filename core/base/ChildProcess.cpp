#include "base/ChildProcess.h"

#include "base/Stopwatch.h"
#include "base/SystemMemory.h"
#include "base/Text.h"

#include <QProcess>

#include <fcntl.h>

#include <sys/mman.h>
#include <sys/stat.h>

#include <unistd.h>

#include <csignal>

#include <utility>

namespace tb {
namespace {

std::string describeErrno(int number)
{
    return std::generic_category().message(number);
}

size_t sizeOfFile(int descriptor)
{
    struct stat status{};
    return fstat(descriptor, &status) == 0 ? static_cast<size_t>(status.st_size) : 0;
}

std::vector<char*> asPointers(std::vector<std::string>& words)
{
    std::vector<char*> pointers(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i)
        pointers[i] = words[i].data();
    return pointers;
}

std::vector<std::string> environmentFor(const Launch& launch)
{
    std::vector<std::string> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!launch.environment.contains(std::string(*entry, std::string_view(*entry).find('='))))
            environment.emplace_back(*entry);
    }
    for (const auto& [name, value] : launch.environment)
        environment.push_back(fmt::format("{}={}", name, value));

    return environment;
}

/// Runs between fork and exec, where nothing may be allocated. QProcess takes names and arguments as Unicode, which
/// would change those that are not UTF-8, so this function starts the program from their bytes. Where that fails it
/// returns, and QProcess reports the same failure of its own attempt.
void becomeProgram(const Launch& launch, char* const* arguments, char* const* environment)
{
    constexpr int kCannotStart = 127;
    // We ignore this signal, and the child must not inherit that.
    std::signal(SIGXFSZ, SIG_DFL);
    for (const auto& [theirs, ours] : launch.descriptors)
        dup2(ours, theirs);
    if (!launch.output.empty()) {
        const int output = open(launch.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0)
            _exit(kCannotStart);
    }
    if (!launch.folder.empty() && chdir(launch.folder.c_str()) != 0)
        _exit(kCannotStart);
    execvpe(arguments[0], arguments, environment);
}

} // namespace

Result<MemoryFile> MemoryFile::create(size_t size)
{
    if (size > availableHostMemory())
        return fail(ErrorKind::OutOfMemory, "It needs {} of host memory, and {} are free.", formatBytes(size),
                    formatBytes(availableHostMemory()));
    // Moved above the low numbers that a child gets, so that handing over one descriptor cannot overwrite another.
    constexpr int kLowestDescriptor = 16;
    const MemoryFile first(memfd_create("texelbench", MFD_CLOEXEC));
    MemoryFile file(fcntl(first.m_descriptor, F_DUPFD_CLOEXEC, kLowestDescriptor));
    if (file.m_descriptor < 0 || ftruncate(file.m_descriptor, static_cast<off_t>(size)) != 0)
        return fail(ErrorKind::OutOfMemory, "No shared memory could be had: {}.", describeErrno(errno));
    return file;
}

MemoryFile::MemoryFile(MemoryFile&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}

MemoryFile::~MemoryFile()
{
    if (m_descriptor >= 0)
        close(m_descriptor);
}

Result<HostBuffer> MemoryFile::map() const
{
    const size_t size = sizeOfFile(m_descriptor);
    if (size == 0)
        return HostBuffer();
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, m_descriptor, 0);
    if (memory == MAP_FAILED)
        return fail(ErrorKind::OutOfMemory, "{} of shared memory could not be mapped: {}.", formatBytes(size),
                    describeErrno(errno));
    return HostBuffer(static_cast<std::byte*>(memory), size, [size](std::byte* mapped) { munmap(mapped, size); });
}

std::string MemoryFile::text(size_t longest) const
{
    std::string text(std::min(sizeOfFile(m_descriptor), longest), '\0');
    text.resize(std::max<ssize_t>(pread(m_descriptor, text.data(), text.size(), 0), 0));
    return text;
}

Result<void> MemoryFile::setText(std::string_view text) const
{
    if (ftruncate(m_descriptor, 0) != 0 ||
        pwrite(m_descriptor, text.data(), text.size(), 0) != static_cast<ssize_t>(text.size()))
        return fail(ErrorKind::OutOfMemory, "Shared memory could not be written: {}.", describeErrno(errno));
    return {};
}

Result<Exit> runChildProcess(const Launch& launch, Progress& progress)
{
    constexpr int kPollMilliseconds = 4;
    constexpr double kSecondsToEnd = 5;
    std::vector<std::string> arguments = launch.arguments;
    std::vector<std::string> environment = environmentFor(launch);
    if (std::error_code ignored; !launch.folder.empty() && !is_directory(launch.folder, ignored))
        return fail(ErrorKind::UnreadableFile, "The program {} does not start: {} is no folder.", arguments.front(),
                    launch.folder.string());
    QProcess child;
    child.setInputChannelMode(QProcess::ForwardedInputChannel);
    child.setProcessChannelMode(QProcess::ForwardedChannels);
    child.setChildProcessModifier([&launch, words = asPointers(arguments), variables = asPointers(environment)] {
        becomeProgram(launch, words.data(), variables.data());
    });
    child.start(QString::fromStdString(arguments.front()), {});
    if (!child.waitForStarted(-1))
        return fail(ErrorKind::UnreadableFile, "The program {} does not start: {}.", arguments.front(),
                    child.errorString().section(": ", -1).toStdString());

    std::optional<Stopwatch> sinceAsked;
    while (child.state() != QProcess::NotRunning && !child.waitForFinished(kPollMilliseconds)) {
        const Result<void> going = progress.advance(progress.fraction(), 1);
        if (going)
            continue;
        if (!launch.isAskedToEnd) {
            child.kill();
            child.waitForFinished(-1);
            return Failure(going.error());
        }
        if (!sinceAsked) {
            child.terminate();
            sinceAsked.emplace();
        } else if (sinceAsked->seconds() > kSecondsToEnd) {
            child.kill();
        }
    }
    // For a crash, the code is the signal's number.
    return child.exitStatus() == QProcess::CrashExit ? Exit{0, child.exitCode()} : Exit{child.exitCode(), 0};
}

Result<void> checkProgramExists(const std::string& program, const std::filesystem::path& folder)
{
    const char* path = std::getenv("PATH");
    const bool isBareName = program.find('/') == std::string::npos;
    for (const std::string& place : split(isBareName && path != nullptr ? path : "", ":")) {
        if (access((folder / place / program).c_str(), X_OK) == 0)
            return {};
    }
    return fail(ErrorKind::UnreadableFile, "The program {} does not start: {}.", program,
                isBareName ? "it is not on the PATH; for one in this folder write ./" + program : describeErrno(errno));
}

std::filesystem::path findCompanion(std::string_view name)
{
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
    for (const std::filesystem::path& place : {folder / name, folder.parent_path() / "lib/texelbench" / name}) {
        if (exists(place, error))
            return place;
    }
    return {};
}

} // namespace tb
