#include "io/codecs/Zip.h"

#include "base/SystemMemory.h"

#include <zip.h>

namespace tb {
namespace {

/// Serves libzip from a file that is already open.
zip_int64_t serveZip(const InputFile& file, size_t& position, void* data, zip_uint64_t length, zip_source_cmd_t command)
{
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ:
        length = std::min(length, file.size() - position);
        return file.read(std::exchange(position, position + length), {static_cast<std::byte*>(data), length})
                   ? static_cast<zip_int64_t>(length)
                   : -1;
    case ZIP_SOURCE_SEEK: {
        const zip_int64_t offset = zip_source_seek_compute_offset(position, file.size(), data, length, nullptr);
        position = offset < 0 ? position : static_cast<size_t>(offset);
        return offset < 0 ? -1 : 0;
    }
    case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(position);
    case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = file.size();
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR: {
        const std::array<int, 2> codes{ZIP_ER_EOF, 0};
        std::memcpy(data, codes.data(), sizeof codes);
        return sizeof codes;
    }
    default: return 0;
    }
}

Failure damagedMember(const ZipArchive::Member& member, std::string_view why)
{
    return fail(ErrorKind::DamagedFile, "The member \"{}\" is damaged: {}.", member.name, why);
}

} // namespace

Result<std::shared_ptr<ZipArchive>> ZipArchive::open(const InputFile& file)
{
    const std::shared_ptr<const InputFile> shared = TB_TRY(file.share());
    auto archive = std::make_shared<ZipArchive>(shared);
    const auto serve = [](void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) {
        auto& own = *static_cast<ZipArchive*>(self);
        return serveZip(*own.m_file, own.m_filePosition, data, length, command);
    };
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_function_create(serve, archive.get(), &error);
    archive->m_archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
    const std::string why = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (archive->m_archive == nullptr) {
        zip_source_free(source);
        return fail(ErrorKind::DamagedFile, "The archive is truncated or damaged; libzip reports: {}.", why);
    }

    constexpr size_t kBestDeflateRatio = 1032;
    size_t stored = 0;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive->m_archive, 0); ++index) {
        zip_stat_t status;
        if (zip_stat_index(archive->m_archive, index, 0, &status) != 0)
            return fail(ErrorKind::DamagedFile, "The archive is damaged; libzip reports: {}.",
                        zip_strerror(archive->m_archive));
        const Member member{status.name, static_cast<size_t>(index), status.size, status.comp_method != ZIP_CM_STORE};
        stored = checkedAdd(stored, status.comp_size);
        if (stored > file.size())
            return damagedMember(member, "it overlaps another, or leaves the file");
        if (member.size > checkedProduct(status.comp_size, member.isCompressed ? kBestDeflateRatio : 1))
            return damagedMember(member, fmt::format("it claims {}, which its {} cannot hold", formatBytes(member.size),
                                                     formatBytes(status.comp_size)));
        archive->m_members.push_back(member);
    }
    return archive;
}

ZipArchive::~ZipArchive()
{
    if (m_open != nullptr)
        zip_fclose(m_open);
    if (m_archive != nullptr)
        zip_discard(m_archive);
}

Result<void> ZipArchive::readOn(const Member& member, MutableBytes bytes)
{
    const zip_int64_t count = zip_fread(m_open, bytes.data(), bytes.size());
    m_position += bytes.size();
    // One more read finds a wrong checksum, and bytes beyond the claim.
    std::byte beyond{};
    const zip_int64_t more = count >= 0 && m_position == member.size ? zip_fread(m_open, &beyond, 1) : 0;
    if (count == static_cast<zip_int64_t>(bytes.size()) && more == 0)
        return {};
    const std::string reported = toLower(zip_file_strerror(m_open));
    zip_fclose(std::exchange(m_open, nullptr));
    if (count < 0 || more < 0)
        return damagedMember(member, "libzip reports: " + reported);
    return damagedMember(member, fmt::format("it inflates to {} than the {} bytes that it claims",
                                             more > 0 ? "more" : "less", member.size));
}

Result<void> ZipArchive::seek(const Member& member, size_t offset)
{
    if (m_open == nullptr || m_openIndex != member.index || (member.isCompressed && offset < m_position)) {
        if (m_open != nullptr)
            zip_fclose(m_open);
        m_open = zip_fopen_index(m_archive, m_openIndex = member.index, 0);
        m_position = 0;
    }
    if (m_open == nullptr)
        return fail(ErrorKind::UnsupportedFile, "The member \"{}\" cannot be read; libzip reports: {}.", member.name,
                    zip_strerror(m_archive));
    if (!member.isCompressed && std::exchange(m_position, offset) != offset &&
        zip_fseek(m_open, static_cast<zip_int64_t>(offset), SEEK_SET) != 0)
        return damagedMember(member, "it leaves the file");
    std::vector<std::byte> skipped(std::min(offset - m_position, kMiB));
    while (m_position < offset)
        TB_TRY(readOn(member, std::span(skipped).first(std::min(skipped.size(), offset - m_position))));
    return {};
}

Result<void> ZipArchive::read(const Member& member, size_t offset, MutableBytes bytes)
{
    const std::scoped_lock lock(m_mutex);
    Result<void> done = seek(member, offset).and_then([&] { return readOn(member, bytes); });
    TB_TRY(m_file->checkUnchanged());
    return done;
}

Result<Tensor> ZipArchive::bytesOf(const Member& member, Progress& progress)
{
    const TensorInfo info{ElementType::U8, {member.size}};
    // A small member is read in one go, which checks its checksum.
    if ((!member.isCompressed && member.size > 2 * kStreamSlabBytes) ||
        (member.size > kStreamSlabBytes && member.size > availableHostMemory() / 2))
        return Tensor(info, [self = shared_from_this(), member](size_t offset, MutableBytes bytes) {
            return self->read(member, offset, bytes);
        });
    HostBuffer memory = TB_TRY(HostBuffer::allocate(member.size));
    for (size_t offset = 0; offset < member.size; offset += kStreamSlabBytes) {
        TB_TRY(progress.advance(static_cast<double>(offset), static_cast<double>(member.size)));
        TB_TRY(read(member, offset, memory.bytes().subspan(offset, std::min(kStreamSlabBytes, member.size - offset))));
    }
    return Tensor(info, std::move(memory));
}

} // namespace tb
