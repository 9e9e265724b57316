#include "io/codecs/Zip.h"

#include <zip.h>

#include <deque>

namespace tb {
namespace {

zip_int64_t tellZipError(void* data, int code)
{
    const std::array<int, 2> codes{code, errno};
    std::memcpy(data, codes.data(), sizeof codes);
    return sizeof codes;
}

/// An archive that does not exist yet, and is written to a stream.
zip_int64_t serveNewArchive(void* stream, void* data, zip_uint64_t length, zip_source_cmd_t command)
{
    auto* file = static_cast<std::FILE*>(stream);
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = 0;
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_WRITE: return std::fwrite(data, 1, length, file) == length ? static_cast<zip_int64_t>(length) : -1;
    case ZIP_SOURCE_SEEK_WRITE: {
        const auto& seek = *static_cast<zip_source_args_seek_t*>(data);
        return fseeko(file, seek.offset, seek.whence);
    }
    case ZIP_SOURCE_TELL_WRITE: return ftello(file);
    case ZIP_SOURCE_ERROR: return tellZipError(data, ZIP_ER_WRITE);
    default: return 0;
    }
}

/// Hands libzip the bytes of one member, a slab at a time.
class ZipMemberSource {
public:
    ZipMemberSource(const NewZipMember& member, Progress& progress, std::optional<Error>& error)
        : m_member(member), m_progress(progress), m_error(error)
    {
    }

    static zip_int64_t serve(void* source, void* data, zip_uint64_t length, zip_source_cmd_t command)
    {
        auto& self = *static_cast<ZipMemberSource*>(source);
        switch (command) {
        case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
        case ZIP_SOURCE_STAT:
            static_cast<zip_stat_t*>(data)->size = self.m_member.header.size() + self.m_member.elementBytes;
            static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
            return sizeof(zip_stat_t);
        case ZIP_SOURCE_READ: return self.read({static_cast<std::byte*>(data), length});
        case ZIP_SOURCE_CLOSE:
            self.m_tensor.reset();
            self.m_slab = std::vector<std::byte>();
            return 0;
        case ZIP_SOURCE_ERROR: return tellZipError(data, ZIP_ER_READ);
        default: return 0;
        }
    }

private:
    Result<void> refill()
    {
        if (!m_tensor) {
            m_tensor = TB_TRY(m_member.open());
            m_left = std::as_bytes(std::span(m_member.header));
            if (!m_left.empty())
                return {};
        }
        m_slab.resize(std::min(4 * kMiB, m_member.elementBytes - m_done));
        m_left = m_slab;
        TB_TRY(m_tensor->read(std::exchange(m_done, m_done + m_slab.size()), m_slab));
        return m_progress.advance(static_cast<double>(m_done), static_cast<double>(m_member.elementBytes + 1));
    }

    zip_int64_t read(MutableBytes bytes)
    {
        if (m_left.empty()) {
            if (const Result<void> filled = catchingBadAlloc([this] { return refill(); }); !filled) {
                m_error = filled.error();
                return -1;
            }
        }
        const size_t count = std::min(bytes.size(), m_left.size());
        std::ranges::copy(m_left.first(count), bytes.begin());
        m_left = m_left.subspan(count);
        return static_cast<zip_int64_t>(count);
    }

    const NewZipMember& m_member;
    Progress& m_progress;
    std::optional<Error>& m_error;
    std::optional<Tensor> m_tensor;
    std::vector<std::byte> m_slab;
    Bytes m_left;
    size_t m_done = 0;
};

} // namespace

Result<void> writeZip(OutputFile& file, const std::vector<NewZipMember>& members, Progress& progress)
{
    zip_source_t* target = zip_source_function_create(serveNewArchive, file.stream(), nullptr);
    zip_t* archive = target != nullptr ? zip_open_from_source(target, ZIP_CREATE | ZIP_TRUNCATE, nullptr) : nullptr;
    if (archive == nullptr) {
        zip_source_free(target);
        return fail(ErrorKind::OutOfMemory, "libzip could not start.");
    }
    std::optional<Error> error;
    std::deque<ZipMemberSource> sources;
    const auto add = [&](const NewZipMember& member) {
        zip_source_t* source =
            zip_source_function(archive, ZipMemberSource::serve, &sources.emplace_back(member, progress, error));
        const zip_int64_t index = zip_file_add(archive, member.name.c_str(), source, ZIP_FL_ENC_GUESS);
        if (index < 0)
            zip_source_free(source);
        // 1 January 1980, so that the same tensors give the same bytes.
        constexpr zip_uint16_t kFirstDay = 1 << 5 | 1;
        return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
               zip_file_set_dostime(archive, index, 0, kFirstDay, 0) == 0;
    };
    if (std::ranges::all_of(members, add) && zip_close(archive) == 0)
        return {};
    const Error failure =
        error.value_or(Error(ErrorKind::WriteFailed, fmt::format("libzip reports: {}.", zip_strerror(archive))));
    zip_discard(archive);
    return Failure(failure);
}

} // namespace tb
