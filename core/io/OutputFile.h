#pragma once

#include "io/InputFile.h"

#include <cstdio>
#include <memory>

namespace tb {

class StagingFolder;

/// Whether a save has leave to replace a file. A refusal holds also for one that appears while the save runs.
enum class IfExists : std::uint8_t { Refuse, Replace };

constexpr IfExists replaceIf(bool hasLeave)
{
    return hasLeave ? IfExists::Replace : IfExists::Refuse;
}

/// A file that is written out of sight, and gets its name when it is whole. Unless commit() succeeds, the destination
/// stays as it was and nothing is left behind. It takes over the access of a file that it replaces, and a symbolic link
/// stands for its target. Move-only. What the user saves goes through OutputSet, which builds on this.
class OutputFile {
public:
    static Result<OutputFile> create(const Path& destination, IfExists ifExists);
    OutputFile(OutputFile&& other) noexcept;
    OutputFile& operator=(OutputFile&&) = delete;
    ~OutputFile();

    /// Borrowed, for libraries that write by themselves. commit() finds the errors that they overlook.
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

    /// Only the user gets access, whatever the file before it allowed.
    void makePrivate() { m_isPrivate = true; }
    /// commit() then does not wait for the disk. The file outlives a crash of the process, but maybe not of the
    /// machine.
    void skipSync() { m_skipsSync = true; }
    /// Lets the disk start on what has been written, so that commit() has less to wait for.
    Result<void> flush();
    /// Waits for the disk to have what has been written.
    Result<void> sync();
    /// Brings the contents to the disk, and gives the file its name.
    Result<void> commit();

private:
    friend class OutputSet;

    OutputFile(Path destination, IfExists ifExists, std::shared_ptr<StagingFolder> staging);
    Result<void> begin();
    /// Brings the contents to the disk, and closes the file in the staging folder.
    Result<void> finish();

    Path m_destination; ///< Without symbolic links.
    IfExists m_ifExists;
    std::shared_ptr<StagingFolder> m_staging;
    Path m_staged; ///< Empty while the file has no name.
    std::FILE* m_stream = nullptr;
    bool m_isPrivate = false;
    bool m_skipsSync = false;
};

/// Fails for what would keep a file from being written there, as far as that can be known beforehand.
Result<void> checkDestination(const Path& path, IfExists ifExists);

} // namespace tb
