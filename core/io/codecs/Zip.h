#pragma once

// ZIP archives, through libzip.

#include "io/OutputFile.h"
#include "io/TensorFile.h"

#include <mutex>

struct zip;
struct zip_file;

namespace tb {

/// An archive that is open for reading. Any thread may use it.
class ZipArchive : public std::enable_shared_from_this<ZipArchive> {
public:
    struct Member {
        std::string name;
        size_t index = 0;
        size_t size = 0;
        bool isCompressed = false;
    };

    /// Refuses members that claim more than the file can back, alone or together.
    static Result<std::shared_ptr<ZipArchive>> open(const InputFile& file);

    explicit ZipArchive(std::shared_ptr<const InputFile> file) : m_file(std::move(file)) {}
    ~ZipArchive();
    ZipArchive(const ZipArchive&) = delete;
    ZipArchive& operator=(const ZipArchive&) = delete;

    const std::vector<Member>& members() const { return m_members; }

    /// It is quick for a compressed member only while the offsets rise. A read up to the end checks that nothing
    /// follows.
    Result<void> read(const Member& member, size_t offset, MutableBytes bytes);

    /// The member as a tensor of bytes. A compressed one is inflated into memory where there is room.
    Result<Tensor> bytesOf(const Member& member, Progress& progress);

private:
    Result<void> seek(const Member& member, size_t offset);
    Result<void> readOn(const Member& member, MutableBytes bytes);

    std::shared_ptr<const InputFile> m_file;
    size_t m_filePosition = 0;
    std::vector<Member> m_members;
    std::mutex m_mutex;
    zip* m_archive = nullptr;
    zip_file* m_open = nullptr; ///< The member that was last read.
    size_t m_openIndex = 0;
    size_t m_position = 0; ///< Within it.
};

/// A member to write: a header, and then the elements of a tensor that is opened when its turn comes.
struct NewZipMember {
    std::string name;
    std::string header;
    size_t elementBytes = 0;
    std::function<Result<Tensor>()> open;
};

/// Without compression.
Result<void> writeZip(OutputFile& file, const std::vector<NewZipMember>& members, Progress& progress);

} // namespace tb
