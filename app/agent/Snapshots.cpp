#include "app/agent/Snapshots.h"

#include "io/ArrayDescription.h"
#include "io/Encoder.h"
#include "io/codecs/Codecs.h"
#include "model/HostImage.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tb::agent {
namespace {

Result<void> readPlane(const Resource& resource, CUarray array, const PlaneLayout& plane, size_t image, size_t images,
                       std::byte* to, CUstream stream)
{
    if (resource.descriptor.memory == Memory::Linear)
        return TB_AGENT_CALL(cuMemcpyDtoHAsync, to, resource.address, plane.rowBytes, stream);
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = array != nullptr ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
    copy.srcArray = array;
    copy.srcDevice = resource.address;
    copy.srcPitch = resource.descriptor.pitch;
    copy.srcZ = image;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = to;
    copy.dstPitch = copy.WidthInBytes = plane.rowBytes;
    copy.Height = copy.srcHeight = copy.dstHeight = plane.rows;
    copy.Depth = images;
    return TB_AGENT_CALL(cuMemcpy3DAsync, &copy, stream);
}

Result<void> readLevel(const Resource& resource, size_t level, MutableBytes bytes, CUstream stream)
{
    CUarray array = resource.array;
    if (resource.mipmapped != nullptr)
        TB_TRY(TB_AGENT_CALL(cuMipmappedArrayGetLevel, &array, resource.mipmapped, static_cast<unsigned>(level)));
    const Extent size = resource.descriptor.levelExtent(level);
    const PackedLayout layout = packedLayout(resource.descriptor.format, size);
    if (layout.planeCount == 1)
        return readPlane(resource, array, layout.planes[0], 0, size.depth, bytes.data(), stream);
    for (unsigned index = 0; index < layout.planeCount; ++index) {
        CUarray plane = nullptr;
        TB_TRY(TB_AGENT_CALL(cuArrayGetPlane, &plane, array, index));
        for (size_t z = 0; z < size.depth; ++z)
            TB_TRY(readPlane(resource, plane, layout.planes[index], z, 1,
                             &bytes[z * layout.imageBytes + layout.planes[index].offset], stream));
    }
    return {};
}

/// On a stream that waits for none of the program's.
Result<HostImage> readResource(const Resource& resource)
{
    auto image = HostImage::allocate(resource.descriptor);
    if (!image)
        return fail(ErrorKind::OutOfMemory, "the host had too little memory");
    CUstream stream = nullptr;
    TB_TRY(TB_AGENT_CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    Result<void> outcome;
    for (size_t level = 0; outcome && level < resource.descriptor.levelCount(); ++level)
        outcome = readLevel(resource, level, image->level(level), stream);
    const Result<void> arrived = TB_AGENT_CALL(cuStreamSynchronize, stream);
    driver().cuStreamDestroy(stream);
    TB_TRY(outcome ? arrived : outcome);
    return image;
}

template <class Word>
size_t countNansAmong(Bytes bytes, Word infinity)
{
    const std::span words(reinterpret_cast<const Word*>(bytes.data()), bytes.size() / sizeof(Word));
    return std::ranges::count_if(
        words, [=](Word word) { return (word & (std::numeric_limits<Word>::max() >> 1)) > infinity; });
}

size_t countNans(Encoding encoding, Bytes bytes)
{
    if (encoding == Encoding::F16)
        return countNansAmong<std::uint16_t>(bytes, 0x7c00);
    return encoding == Encoding::F32 ? countNansAmong<std::uint32_t>(bytes, 0x7f800000) : 0;
}

Result<void> writeSnapshot(const Path& path, const HostImage& image, const ArrayDescription& description, Bytes bytes)
{
    // Another process may be storing the same contents, which have the same name.
    OutputFile file = TB_TRY(OutputFile::create(path, IfExists::Replace));
    const auto read = [&](const Region& region, MutableBytes packed) {
        image.read(region, packed);
        return Result<void>();
    };
    if (description.descriptor.format.isYuv()) {
        TB_TRY(file.write(bytes));
        OutputFile beside = TB_TRY(OutputFile::create(rawDescriptionPath(path), IfExists::Replace));
        TB_TRY(beside.write(arrayDescriptionToJson(description)));
        TB_TRY(beside.commit());
    } else {
        TB_TRY(ktx2Encoder().encode(file, {description.descriptor, description.tags, read}));
    }
    return file.commit();
}

} // namespace

bool Resource::holds(CUdeviceptr place) const
{
    return address != 0 && place >= address && place - address < allocatedBytes(descriptor);
}

Result<void> SnapshotStore::claim(size_t bytes) const
{
    const int file = open((m_folder / kCaptureUsageName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    size_t used = 0;
    flock(file, LOCK_EX);
    std::ignore = pread(file, &used, sizeof used, 0);
    used += bytes;
    const bool fits = used <= m_budget;
    if (fits)
        std::ignore = pwrite(file, &used, sizeof used, 0);
    close(file);
    return fits ? Result<void>() : fail(ErrorKind::WriteFailed, "the size budget was used up");
}

Result<CaptureRecord> SnapshotStore::take(const Resource& resource) const
{
    const Descriptor& descriptor = resource.descriptor;
    if (descriptor.has(flag::kSparse | flag::kDeferredMapping))
        return fail(ErrorKind::BadArgument, "sparse and deferred-mapping arrays may have no memory to read");
    if (descriptor.format.row().driverName == "YUY2")
        return fail(ErrorKind::BadArgument, "the driver's copies overrun YUY2 arrays");
    if (descriptor.memory == Memory::Pitched && descriptor.pitch < rowBytes(descriptor))
        return fail(ErrorKind::BadArgument, "the texture's rows overlap, because its pitch is less than a row");
    if (arrayBytes(descriptor) > m_budget)
        return fail(ErrorKind::WriteFailed, "the array is larger than the size budget");

    const HostImage image = TB_TRY(readResource(resource));
    const Bytes bytes(image.level(0).data(), arrayBytes(descriptor));
    const ArrayDescription description{descriptor, guessedTags(descriptor.format)};
    const std::string text = arrayDescriptionToJson(description);
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(text.data(), text.size()));
    const std::string name =
        fmt::format("{:016x}{:016x}.{}", hash.high64, hash.low64, descriptor.format.isYuv() ? "raw" : "ktx2");

    const Path path = m_folder / kCaptureArraysName / name;
    if (std::error_code ignored; name != resource.file && !exists(path, ignored)) {
        TB_TRY(claim(bytes.size()));
        if (const Result<void> written = writeSnapshot(path, image, description, bytes); !written)
            return fail(ErrorKind::WriteFailed, "the file could not be written ({})", written.error().cause);
    }
    return CaptureRecord{{"file", name}, {"nans", countNans(descriptor.format.encoding(), bytes)}};
}

} // namespace tb::agent
