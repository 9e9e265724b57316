#include "io/InputFile.h"

#include "base/Checked.h"
#include "base/Text.h"

#include <QString>
#include <QTextStream>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cstring>

namespace tb {

static_assert(std::endian::native == std::endian::little);

static InputFile::Version versionOf(const struct stat& status)
{
    return {static_cast<size_t>(status.st_size), status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Result<InputFile> InputFile::open(const Path& path)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return adopt(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
}

Result<InputFile> InputFile::duplicate(int descriptor, const Path& path)
{
    // Above the low numbers that a child process is given.
    constexpr int kLowestDescriptor = 16;
    return adopt(fcntl(descriptor, F_DUPFD_CLOEXEC, kLowestDescriptor), path);
}

Result<std::shared_ptr<const InputFile>> InputFile::share() const
{
    InputFile file = TB_TRY(duplicate(m_descriptor, m_path));
    file.m_version = m_version;
    return std::make_shared<const InputFile>(std::move(file));
}

Result<void> InputFile::checkUnchanged() const
{
    if (struct stat status{}; fstat(m_descriptor, &status) != 0 || versionOf(status) != m_version)
        return fail(ErrorKind::UnreadableFile, "{} has changed since it was opened. Open it again.",
                    m_path.filename().string());
    return {};
}

Result<InputFile> InputFile::adopt(int descriptor, const Path& path)
{
    InputFile file(path, descriptor);
    struct stat status{};
    if (file.m_descriptor < 0 || fstat(file.m_descriptor, &status) != 0)
        return fail(ErrorKind::UnreadableFile, "{}.", std::generic_category().message(errno));
    if (!S_ISREG(status.st_mode))
        return fail(ErrorKind::UnreadableFile, "It is {}.",
                    S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    file.m_version = versionOf(status);
    return file;
}

InputFile::InputFile(InputFile&& other) noexcept
    : m_path(std::move(other.m_path)), m_descriptor(std::exchange(other.m_descriptor, -1)), m_version(other.m_version)
{
}

InputFile::~InputFile()
{
    if (m_descriptor >= 0)
        close(m_descriptor);
}

Result<void> InputFile::require(size_t offset, size_t length) const
{
    const size_t end = checkedAdd(offset, length);
    return end <= size() ? Result<void>() : truncatedFile(size(), end);
}

Failure truncatedFile(size_t size, size_t needed)
{
    return fail(ErrorKind::DamagedFile,
                "The file is truncated: it has {} bytes, and its contents need {}. Copy or export it again.", size,
                needed == kOverflowedSize ? formatBytes(needed) : fmt::format("at least {}", needed));
}

Result<void> InputFile::read(size_t offset, MutableBytes bytes) const
{
    TB_TRY(require(offset, bytes.size()));
    for (size_t done = 0; done < bytes.size();) {
        const ssize_t count = pread(m_descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (count == 0)
            return fail(ErrorKind::DamagedFile, "The file was truncated while it was being read.");
        if (count < 0 && errno != EINTR)
            return fail(ErrorKind::UnreadableFile, "{}.", std::generic_category().message(errno));
        done += static_cast<size_t>(std::max<ssize_t>(count, 0));
    }
    return {};
}

Result<HostBuffer> InputFile::read(size_t offset, size_t length) const
{
    TB_TRY(require(offset, length));
    HostBuffer buffer = TB_TRY(HostBuffer::allocate(length));
    TB_TRY(read(offset, buffer.bytes()));
    return buffer;
}

Result<std::string> InputFile::head(size_t length) const
{
    std::string text(std::min(length, size()), '\0');
    TB_TRY(read(0, std::as_writable_bytes(std::span(text))));
    return text;
}

Result<void> ByteStream::refill()
{
    m_bufferOffset = offset();
    m_position = 0;
    m_buffer.clear();
    TB_TRY(m_file.require(m_bufferOffset, 1));
    m_buffer.resize(std::min(64 * kKiB, m_file.size() - m_bufferOffset));
    return m_file.read(m_bufferOffset, m_buffer);
}

Result<void> ByteStream::read(MutableBytes bytes)
{
    while (!bytes.empty()) {
        if (m_position == m_buffer.size())
            TB_TRY(refill());
        const size_t count = std::min(bytes.size(), m_buffer.size() - m_position);
        std::memcpy(bytes.data(), &m_buffer[m_position], count);
        m_position += count;
        bytes = bytes.subspan(count);
    }
    return {};
}

std::string decodeText(std::string_view bytes)
{
    return QTextStream(QByteArrayView(bytes).toByteArray()).readAll().toStdString();
}

Result<std::string> readTextFile(const Path& path, size_t largest)
{
    const InputFile file = TB_TRY(InputFile::open(path));
    if (file.size() > largest) {
        return fail(ErrorKind::UnsupportedFile, "It has {}, and such a file has at most {}.", formatBytes(file.size()),
                    formatBytes(largest));
    }
    return file.head(largest).map(decodeText);
}

} // namespace tb
