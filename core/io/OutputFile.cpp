#include "io/OutputFile.h"

#include <sys/stat.h>
#include <unistd.h>

#include <fcntl.h>
#include <random>

namespace tb {
namespace {

Failure writeFailure()
{
    return fail(ErrorKind::WriteFailed, "{}.", std::generic_category().message(errno));
}

} // namespace

Result<OutputFile> OutputFile::create(const Path& destination)
{
    OutputFile file;
    // Renaming onto a symbolic link would replace the link instead of the file that it names.
    std::error_code error;
    file.m_destination = std::filesystem::weakly_canonical(std::filesystem::absolute(destination, error), error);
    if (error)
        return fail(ErrorKind::WriteFailed, "{}.", error.message());
    if (!std::filesystem::is_directory(file.m_destination.parent_path(), error))
        return fail(ErrorKind::WriteFailed, "The folder {} does not exist.", file.m_destination.parent_path().string());

    struct stat existing{};
    const bool replacing = stat(file.m_destination.c_str(), &existing) == 0;
    if (replacing && !S_ISREG(existing.st_mode))
        return fail(ErrorKind::WriteFailed, "Something that is not a regular file has this name.");
    if (replacing && access(file.m_destination.c_str(), W_OK) != 0)
        return writeFailure();

    const Path temporary =
        file.m_destination.parent_path() / fmt::format(".texelbench-{:08x}.tmp", std::random_device()());
    // Where the file system allows, the file has no name until it is whole, so that not even a kill leaves it behind.
    const int unnamed = access("/proc/self/fd", X_OK) == 0
                            ? open(temporary.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)
                            : -1;
    file.m_stream = unnamed >= 0 ? fdopen(unnamed, "w+b") : std::fopen(temporary.c_str(), "w+bxe");
    if (file.m_stream == nullptr)
        return writeFailure();
    file.m_temporary = temporary;
    file.m_isUnnamed = unnamed >= 0;
    if (replacing)
        fchmod(fileno(file.m_stream), existing.st_mode & 0777);
    return file;
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : m_destination(std::move(other.m_destination)), m_temporary(std::exchange(other.m_temporary, {})),
      m_stream(std::exchange(other.m_stream, nullptr)), m_isUnnamed(other.m_isUnnamed)
{
}

OutputFile::~OutputFile()
{
    if (m_stream != nullptr)
        std::fclose(m_stream);
    if (!m_temporary.empty() && !m_isUnnamed)
        unlink(m_temporary.c_str());
}

Result<void> OutputFile::write(Bytes bytes)
{
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), m_stream) != bytes.size())
        return writeFailure();
    return {};
}

Result<void> OutputFile::flush()
{
    if (std::fflush(m_stream) != 0)
        return writeFailure();
    sync_file_range(fileno(m_stream), 0, 0, SYNC_FILE_RANGE_WRITE);
    return {};
}

Result<void> OutputFile::sync()
{
    if (std::fflush(m_stream) != 0 || std::ferror(m_stream) != 0 || fdatasync(fileno(m_stream)) != 0)
        return writeFailure();
    return {};
}

Result<void> OutputFile::finish()
{
    if (m_stream == nullptr)
        return {};
    TB_TRY(sync());
    if (m_isUnnamed && linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", fileno(m_stream)).c_str(), AT_FDCWD,
                              m_temporary.c_str(), AT_SYMLINK_FOLLOW) != 0)
        return writeFailure();
    m_isUnnamed = false;
    if (std::fclose(std::exchange(m_stream, nullptr)) != 0)
        return writeFailure();
    return {};
}

Result<void> OutputFile::commit()
{
    TB_TRY(finish());
    if (std::rename(m_temporary.c_str(), m_destination.c_str()) != 0)
        return writeFailure();
    m_temporary.clear();
    return {};
}

void syncFolderOf(const Path& file)
{
    std::error_code ignored;
    // Not every file system can do this, and the file is whole either way.
    if (const int folder =
            open(weakly_canonical(absolute(file, ignored), ignored).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
        folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

Result<void> checkDoesNotExist(const Path& path)
{
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored))
        return fail(ErrorKind::WriteFailed, "{} exists already. Give --force to replace it.", path.string());
    return {};
}

Result<void> writeTextFile(const Path& path, std::string_view text)
{
    const auto write = [&]() -> Result<void> {
        OutputFile file = TB_TRY(OutputFile::create(path));
        TB_TRY(file.write(text));
        return file.commit();
    };
    return attempting(fmt::format("write {}", path.string()), write());
}

} // namespace tb
