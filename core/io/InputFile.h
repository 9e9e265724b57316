#pragma once

#include "base/HostBuffer.h"

#include <filesystem>
#include <vector>

namespace tb {

using Path = std::filesystem::path;

/// A regular file, open for reading at any offset from any thread. Move-only.
/// It is read rather than mapped: a mapped file that another program truncates would kill the process.
class InputFile {
public:
    /// Tells whether a file has changed between two openings.
    struct Version {
        size_t size = 0;
        std::int64_t modifiedNanoseconds = 0;

        bool operator==(const Version&) const = default;
    };

    static Result<InputFile> open(const Path& path);
    /// A file that is already open, with a descriptor of its own.
    static Result<InputFile> duplicate(int descriptor, const Path& path);
    InputFile(InputFile&& other) noexcept;
    InputFile& operator=(InputFile&&) = delete;
    ~InputFile();

    const Path& path() const { return m_path; }
    size_t size() const { return m_version.size; }
    Version version() const { return m_version; }
    int descriptor() const { return m_descriptor; }

    /// The same file for one who keeps it, also once it has been renamed or replaced.
    Result<std::shared_ptr<const InputFile>> share() const;
    /// Fails once it has been written to.
    Result<void> checkUnchanged() const;

    /// Fails with DamagedFile, naming both sizes, unless the file has `length` bytes from `offset`.
    Result<void> require(size_t offset, size_t length) const;
    Result<void> read(size_t offset, MutableBytes bytes) const;
    /// Checks the range before allocating.
    Result<HostBuffer> read(size_t offset, size_t length) const;
    /// Up to `length` bytes from the start.
    Result<std::string> head(size_t length) const;

    /// A value in the machine's byte order, which is little-endian wherever CUDA runs.
    template <class T>
    Result<T> readValue(size_t offset) const
    {
        T value{};
        TB_TRY(read(offset, std::as_writable_bytes(std::span(&value, 1))));
        return value;
    }

private:
    InputFile(Path path, int descriptor) : m_path(std::move(path)), m_descriptor(descriptor) {}
    static Result<InputFile> adopt(int descriptor, const Path& path);

    Path m_path;
    int m_descriptor;
    Version m_version;
};

/// Reads a file from front to back in small steps, through a buffer. Borrows the file.
class ByteStream {
public:
    ByteStream(const InputFile& file, size_t offset) : m_file(file), m_bufferOffset(offset) {}

    size_t offset() const { return m_bufferOffset + m_position; }
    bool atEnd() const { return offset() >= m_file.size(); }
    Result<void> read(MutableBytes bytes);
    Result<std::uint8_t> readByte()
    {
        if (m_position == m_buffer.size())
            TB_TRY(refill());
        return static_cast<std::uint8_t>(m_buffer[m_position++]);
    }

private:
    Result<void> refill();

    const InputFile& m_file;
    std::vector<std::byte> m_buffer;
    size_t m_bufferOffset;
    size_t m_position = 0;
};

/// For a file of `size` bytes whose contents need more.
Failure truncatedFile(size_t size, size_t needed);

/// The UTF-8 text of a file's bytes, which are UTF-8 unless their byte-order mark says otherwise.
std::string decodeText(std::string_view bytes);
/// A whole text file of at most `largest` bytes, decoded.
Result<std::string> readTextFile(const Path& path, size_t largest);

} // namespace tb
