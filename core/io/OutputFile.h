#pragma once

#include "io/InputFile.h"

#include <cstdio>

namespace tb {

/// A file that is written under a temporary name beside its destination. Unless commit() succeeds, the destination
/// stays as it was and nothing is left behind. Move-only.
class OutputFile {
public:
    static Result<OutputFile> create(const Path& destination);
    OutputFile(OutputFile&& other) noexcept;
    OutputFile& operator=(OutputFile&&) = delete;
    ~OutputFile();

    /// Borrowed, for libraries that write by themselves. finish() finds the errors that they overlook.
    std::FILE* stream() const { return m_stream; }
    Result<void> write(Bytes bytes);
    Result<void> write(std::string_view text) { return write(std::as_bytes(std::span(text))); }

    /// The bytes of a structure without padding.
    template <class T>
    Result<void> writeValue(const T& value)
    {
        static_assert(std::has_unique_object_representations_v<T>);
        return write(std::as_bytes(std::span(&value, 1)));
    }

    /// Lets the disk start on what has been written, so that finish() has less to wait for.
    Result<void> flush();
    /// Waits for the disk to have what has been written.
    Result<void> sync();
    /// Brings the contents to the disk and closes the file. A set of files is finished first and then committed, so
    /// that a full disk replaces none of them.
    Result<void> finish();
    /// Finishes if need be, and gives the file its name.
    Result<void> commit();

private:
    OutputFile() = default;

    Path m_destination;
    Path m_temporary;
    std::FILE* m_stream = nullptr;
    bool m_isUnnamed = false;
};

/// Waits until the names that were committed beside this file would outlast a power cut.
void syncFolderOf(const Path& file);

/// Fails where something has this name already.
Result<void> checkDoesNotExist(const Path& path);

Result<void> writeTextFile(const Path& path, std::string_view text);

} // namespace tb
