#include "app/agent/Snapshots.h"

#include "app/agent/EventLog.h"
#include "io/ArrayDescription.h"
#include "io/Encoder.h"
#include "io/codecs/Codecs.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tb::agent {
namespace {

/// More than any header of ours.
constexpr size_t kHeaderAllowance = 4 * kKiB;

std::string hashOf(Bytes bytes, std::string_view description)
{
    const XXH128_hash_t hash =
        XXH3_128bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(description.data(), description.size()));
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// That of a NumPy file with one axis of bytes.
std::string bytesHeader(size_t count)
{
    std::string header("\x93NUMPY\x01\x00", 8);
    header += {static_cast<char>(kBufferHeaderBytes - 10), '\0'};
    header += fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({},), }}", count);
    header.resize(kBufferHeaderBytes, ' ');
    header.back() = '\n';
    return header;
}

} // namespace

Result<void> SnapshotStore::checkRoom(size_t bytes, size_t budget) const
{
    if (m_isDiskFull)
        return fail(ErrorKind::WriteFailed, "the disk was nearly full");
    if (checkedAdd(m_used, bytes) > budget)
        return fail(ErrorKind::WriteFailed, "the size budget was used up");
    if (checkedAdd(bytes, kHeaderAllowance) > largestFileAllowed())
        return fail(ErrorKind::WriteFailed, "the program may not write so large a file (ulimit -f)");
    return {};
}

Result<void> SnapshotStore::claim(size_t bytes)
{
    m_isDiskFull = m_isDiskFull || !hasDiskRoom(m_folder, bytes);
    TB_TRY(checkRoom(bytes, m_budget));
    const int file = open((m_folder / kCaptureUsageName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    flock(file, LOCK_EX);
    std::ignore = pread(file, &m_used, sizeof m_used, 0);
    Result<void> fits = checkRoom(bytes, m_budget);
    if (fits) {
        m_used += bytes;
        std::ignore = pwrite(file, &m_used, sizeof m_used, 0);
    }
    close(file);
    return fits;
}

Result<std::string> SnapshotStore::add(const std::string& name, size_t bytes,
                                       const std::function<Result<void>(OutputFile&)>& write)
{
    const Path path = m_folder / kCaptureArraysName / name;
    if (std::error_code ignored; exists(path, ignored))
        return name;
    TB_TRY(claim(bytes));
    // Another process may be storing the same contents, which have the same name.
    const Result<void> written = OutputFile::create(path, IfExists::Replace).and_then([&](OutputFile file) {
        file.skipSync();
        return write(file).and_then([&] { return file.commit(); });
    });
    if (!written)
        return fail(ErrorKind::WriteFailed, "the file could not be written ({})", written.error().cause);
    return name;
}

Result<std::string> SnapshotStore::addArray(const HostImage& image)
{
    const ArrayDescription description{image.descriptor(), guessedTags(image.descriptor().format)};
    const Bytes bytes(image.level(0).data(), arrayBytes(image.descriptor()));
    const std::string text = arrayDescriptionToJson(description);
    const std::string hash = hashOf(bytes, text);
    if (image.descriptor().format.isYuv()) {
        TB_TRY(add(rawDescriptionPath(hash + ".raw"), 0, [&](OutputFile& file) { return file.write(text); }));
        return add(hash + ".raw", bytes.size(), [&](OutputFile& file) { return file.write(bytes); });
    }
    const auto read = [&](const Region& region, MutableBytes packed) {
        image.read(region, packed);
        return Result<void>();
    };
    return add(hash + ".ktx2", bytes.size(), [&](OutputFile& file) {
        return ktx2Encoder().encode(file, {description.descriptor, description.tags, read});
    });
}

Result<std::string> SnapshotStore::addBytes(Bytes bytes)
{
    const std::string header = bytesHeader(bytes.size());
    return add(hashOf(bytes, header) + ".npy", bytes.size(),
               [&](OutputFile& file) { return file.write(header).and_then([&] { return file.write(bytes); }); });
}

} // namespace tb::agent
