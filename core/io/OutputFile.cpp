#include "io/OutputFile.h"

#include "io/FileAccess.h"
#include "io/Folders.h"
#include "io/StagingFolder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tb {
namespace {

/// Returns as rename() does, and fails with EEXIST where the name is taken.
int renameWithoutReplacing(const Path& from, const Path& to)
{
    const int renamed = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE);
    if (renamed == 0 || (errno != EINVAL && errno != ENOSYS))
        return renamed;
    // NFS lacks that flag but has links. Where those are lacking too, an empty file reserves the name.
    if (link(from.c_str(), to.c_str()) == 0)
        return 0;
    const int reserved = open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (reserved < 0)
        return -1;
    close(reserved);
    return std::rename(from.c_str(), to.c_str());
}

Result<void> checkWritable(const Path& path)
{
    const Path folder = TB_TRY(resolveDestination(path)).parent_path();
    if (std::error_code ignored; !is_directory(folder, ignored))
        return fail(ErrorKind::WriteFailed, "The folder {} does not exist.", folder.string());
    struct stat existing{};
    const bool isTaken = stat(path.c_str(), &existing) == 0;
    if (isTaken && !S_ISREG(existing.st_mode))
        return fail(ErrorKind::WriteFailed, "Something that is not a regular file has this name.");
    if ((isTaken && access(path.c_str(), W_OK) != 0) || access(folder.c_str(), W_OK) != 0)
        return writeFailure();
    return {};
}

} // namespace

Result<void> checkDestination(const Path& path, IfExists ifExists)
{
    if (std::error_code ignored; ifExists == IfExists::Refuse && exists(path, ignored))
        return fail(ErrorKind::WriteFailed, Remedy{Setting::Replace}, "{} exists already.", path.string());
    return attempting(fmt::format("write {}", path.string()), checkWritable(path));
}

Result<OutputFile> OutputFile::create(const Path& destination, IfExists ifExists)
{
    TB_TRY(checkDestination(destination, ifExists));
    const Path resolved = TB_TRY(resolveDestination(destination));
    OutputFile file(resolved, ifExists, std::make_shared<StagingFolder>(resolved.parent_path()));
    TB_TRY(file.begin());
    return file;
}

OutputFile::OutputFile(Path destination, IfExists ifExists, std::shared_ptr<StagingFolder> staging)
    : m_destination(std::move(destination)), m_ifExists(ifExists), m_staging(std::move(staging))
{
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : m_destination(std::move(other.m_destination)), m_ifExists(other.m_ifExists),
      m_staging(std::move(other.m_staging)), m_staged(std::move(other.m_staged)),
      m_stream(std::exchange(other.m_stream, nullptr)), m_isPrivate(other.m_isPrivate), m_skipsSync(other.m_skipsSync)
{
}

OutputFile::~OutputFile()
{
    if (m_stream != nullptr)
        std::fclose(m_stream);
}

Result<void> OutputFile::begin()
{
    // Where the file system allows, the file has no name until it is whole, so that not even a kill leaves it behind.
    const int unnamed = access("/proc/self/fd", X_OK) == 0
                            ? open(m_destination.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)
                            : -1;
    if (unnamed < 0)
        m_staged = TB_TRY(m_staging->newName());
    m_stream = unnamed >= 0 ? fdopen(unnamed, "w+b") : std::fopen(m_staged.c_str(), "w+bxe");
    if (m_stream == nullptr)
        return writeFailure();
    return {};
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
    if (std::fflush(m_stream) != 0 || std::ferror(m_stream) != 0 || (!m_skipsSync && fdatasync(fileno(m_stream)) != 0))
        return writeFailure();
    return {};
}

Result<void> OutputFile::finish()
{
    if (m_stream == nullptr)
        return {};
    TB_TRY(sync());
    const int file = fileno(m_stream);
    if (m_staged.empty()) {
        m_staged = TB_TRY(m_staging->newName());
        if (linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file).c_str(), AT_FDCWD, m_staged.c_str(),
                   AT_SYMLINK_FOLLOW) != 0)
            return writeFailure();
    }
    if (m_isPrivate)
        fchmod(file, 0600);
    else if (m_ifExists == IfExists::Replace)
        TB_TRY(copyAccess(m_destination, file));
    if (std::fclose(std::exchange(m_stream, nullptr)) != 0)
        return writeFailure();
    return {};
}

Result<void> OutputFile::commit()
{
    TB_TRY(finish());
    if ((m_ifExists == IfExists::Replace ? std::rename(m_staged.c_str(), m_destination.c_str())
                                         : renameWithoutReplacing(m_staged, m_destination)) == 0)
        return {};
    if (errno == EEXIST)
        return fail(ErrorKind::WriteFailed, "It exists already: something else wrote it meanwhile, and that is kept.");
    return writeFailure();
}

} // namespace tb
