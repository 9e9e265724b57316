#include "io/codecs/Apng.h"

#include "base/ChildProcess.h"
#include "io/codecs/PngTexels.h"

namespace tb {
namespace {

struct ApngChunk {
    std::string name;
    size_t offset; ///< Of its data.
    size_t bytes;
};

struct ApngFrame {
    enum Disposal : std::uint8_t { Keep, Clear, Restore };

    Region place;
    std::string delay; ///< As stored.
    Disposal disposal = Keep;
    bool blends = false;
    std::vector<ApngChunk> texels;
};

struct Animation {
    std::string header;  ///< The data of IHDR.
    std::string palette; ///< PLTE and tRNS, whole.
    std::string plays;
    std::vector<ApngFrame> frames;
    bool hasStill = false; ///< The picture for programs that do not animate is no frame.
};

std::uint32_t bigEndianAt(std::string_view bytes, size_t offset)
{
    std::uint32_t value = 0;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return __builtin_bswap32(value);
}

Result<std::string> dataOf(const InputFile& file, const ApngChunk& chunk)
{
    TB_TRY(file.require(chunk.offset, chunk.bytes + sizeof(std::uint32_t)));
    std::string data(chunk.bytes, '\0');
    TB_TRY(file.read(chunk.offset, std::as_writable_bytes(std::span(data))));
    const auto stored = TB_TRY(file.readValue<std::uint32_t>(chunk.offset + chunk.bytes));
    if (!pngChunk(chunk.name, data).ends_with(std::string_view(reinterpret_cast<const char*>(&stored), sizeof stored)))
        return fail(ErrorKind::DamagedFile, "The checksum of a {} chunk is wrong.", chunk.name);
    return data;
}

Result<ApngFrame> parseFrameControl(std::string_view data, Extent canvas)
{
    constexpr size_t kBytes = 26;
    if (data.size() != kBytes || static_cast<unsigned char>(data[24]) > ApngFrame::Restore)
        return fail(ErrorKind::DamagedFile, "The description of a frame is damaged.");
    const Region place{
        0, bigEndianAt(data, 12), bigEndianAt(data, 16), 0, {bigEndianAt(data, 4), bigEndianAt(data, 8), 1}};
    if (!checkTexels(imageDescriptor(canvas.width, canvas.height, {}), place))
        return fail(ErrorKind::DamagedFile, "A frame does not lie within the picture.");
    return ApngFrame{place, std::string(data.substr(20, 4)), static_cast<ApngFrame::Disposal>(data[24]), data[25] != 0};
}

/// It has no frames where the file is no animation.
Result<Animation> readAnimation(const InputFile& file, Extent canvas)
{
    Animation animation;
    size_t promised = 0;
    bool hasTexels = false;
    for (size_t offset = 8; offset + sizeof(PngChunkStart) <= file.size();) {
        const auto start = TB_TRY(file.readValue<PngChunkStart>(offset));
        const ApngChunk chunk{
            {start.name.data(), start.name.size()}, offset + sizeof start, __builtin_bswap32(start.bytes)};
        offset = chunk.offset + chunk.bytes + sizeof(std::uint32_t);
        if (chunk.name == "IEND" || (chunk.name == "IDAT" && promised == 0))
            break;
        // The file's format was read from the chunks before its texels, and each frame must have the same.
        hasTexels = hasTexels || chunk.name == "IDAT";
        if (chunk.name == "IHDR") {
            if (!animation.header.empty())
                return fail(ErrorKind::DamagedFile, "The file has a second IHDR chunk.");
            animation.header = TB_TRY(dataOf(file, chunk));
        } else if ((chunk.name == "PLTE" || chunk.name == "tRNS") && !hasTexels) {
            animation.palette += pngChunk(chunk.name, dataOf(file, chunk).value_or(""));
        } else if (chunk.name == "acTL" && chunk.bytes == 8) {
            const std::string data = TB_TRY(dataOf(file, chunk));
            promised = bigEndianAt(data, 0);
            animation.plays = data.substr(4);
        } else if (chunk.name == "fcTL" && promised > 0) {
            const std::string data = TB_TRY(dataOf(file, chunk));
            animation.frames.push_back(TB_TRY(parseFrameControl(data, canvas)));
        } else if (chunk.name == "IDAT" && animation.frames.empty()) {
            animation.hasStill = true;
        } else if ((chunk.name == "IDAT" || (chunk.name == "fdAT" && chunk.bytes >= 4)) && !animation.frames.empty()) {
            animation.frames.back().texels.push_back(chunk);
        }
    }
    if (animation.frames.size() != promised)
        return fail(ErrorKind::DamagedFile, "The file is truncated or damaged: it promises {}, and has {}.",
                    counted(promised, "frame"), animation.frames.size());
    return animation;
}

/// A frame is a PNG picture in all but the names of its chunks, so it is decoded as a file of its own.
Result<void> decodeFrame(const InputFile& file, const Animation& animation, const ApngFrame& frame,
                         const DecodePng& decodeStill, const TexelSink& sink)
{
    std::string still = "\x89PNG\r\n\x1a\n" +
                        pngChunk("IHDR", pngNumber(frame.place.size.width) + pngNumber(frame.place.size.height) +
                                             animation.header.substr(8)) +
                        animation.palette;
    for (const ApngChunk& chunk : frame.texels)
        still += pngChunk("IDAT", TB_TRY(dataOf(file, chunk)).substr(chunk.name == "fdAT" ? 4 : 0));
    const MemoryFile memory = TB_TRY(MemoryFile::create());
    TB_TRY(memory.setText(still + pngChunk("IEND", "")));
    const InputFile opened = TB_TRY(InputFile::duplicate(memory.descriptor(), file.path()));
    return decodeStill(opened, sink);
}

/// The "over" of straight alpha, which is the last channel.
texel::Bits blendedOver(Format format, const texel::Bits& above, const texel::Bits& below)
{
    const int last = format.channels() - 1;
    const double full = texel::fullScaleCode(format.encoding(), 0);
    const texel::Double4 top = texel::unpack<double>(format.encoding(), above);
    const texel::Double4 bottom = texel::unpack<double>(format.encoding(), below);
    if (top[last] == 0)
        return below;
    const double through = bottom[last] * (1 - top[last] / full);
    texel::Bits codes{};
    for (int c = 0; c < last; ++c)
        codes[c] =
            static_cast<std::uint32_t>(std::lround((top[c] * top[last] + bottom[c] * through) / (top[last] + through)));
    codes[last] = static_cast<std::uint32_t>(std::lround(top[last] + through));
    return texel::packFields(format.encoding(), codes);
}

Result<void> decodeAnimation(const InputFile& file, const Animation& animation, const Descriptor& descriptor,
                             const DecodePng& decodeStill, const TexelSink& sink)
{
    const Format format = descriptor.format;
    const Extent size = descriptor.size();
    const HostBuffer canvas = TB_TRY(HostBuffer::allocate(packedBytes(format, size)));
    for (size_t index = 0; index < animation.frames.size(); ++index) {
        const ApngFrame& frame = animation.frames[index];
        const texel::LinearStorage place = packedStorage(format, size, canvas.data(), frame.place);
        const HostBuffer afterwards = TB_TRY(HostBuffer::allocate(packedBytes(format, frame.place.size)));
        const texel::LinearStorage left = packedStorage(format, frame.place.size, afterwards.data());
        if (frame.disposal == ApngFrame::Restore)
            copyBox(format, frame.place.size, place, left);
        const bool blends = frame.blends && format.channels() > 1;
        const auto draw = [&](const Region& rows, Bytes bytes) -> Result<void> {
            if (bytes.size() != packedBytes(format, rows.size))
                return fail(ErrorKind::DamagedFile, "A frame has another format than the picture.");
            const texel::LinearStorage from = packedStorage(format, rows.size, const_cast<std::byte*>(bytes.data()));
            for (int y = 0; y < static_cast<int>(rows.size.height); ++y) {
                for (int x = 0, row = y + static_cast<int>(rows.y); x < static_cast<int>(rows.size.width); ++x) {
                    const texel::Bits own = from.load(0, x, y, 0);
                    place.store(0, x, row, 0, blends ? blendedOver(format, own, place.load(0, x, row, 0)) : own);
                }
            }
            return {};
        };
        TB_TRY(decodeFrame(file, animation, frame, decodeStill, {draw}));
        TB_TRY(sink.write({0, 0, 0, index, size}, canvas.bytes()));
        if (frame.disposal != ApngFrame::Keep)
            copyBox(format, frame.place.size, left, place);
    }
    return {};
}

} // namespace

Result<void> takeApngFrames(const InputFile& file, const DecodePng& decodeStill, Decoder& decoder)
{
    const Animation animation = TB_TRY(readAnimation(file, decoder.descriptor.size()));
    const size_t count = animation.frames.size();
    if (count == 0)
        return {};
    decoder.descriptor = Descriptor::of(count > 1 ? Shape::TwoDLayered : Shape::TwoD, decoder.descriptor.size(), count,
                                        decoder.descriptor.format);
    Provenance& source = decoder.tags.source;
    source.isAnimation = count > 1;
    if (animation.hasStill)
        source.omitted.push_back({Omission::Kind::Metadata, "a still picture for programs that do not animate"});
    std::vector<MetadataEntry> kept = source.metadata ? *source.metadata : std::vector<MetadataEntry>();
    kept.push_back({std::string(kApngTiming), animation.plays});
    for (const ApngFrame& frame : animation.frames)
        kept.back().bytes += frame.delay;
    source.metadata = std::make_shared<const std::vector<MetadataEntry>>(std::move(kept));
    decoder.decode = [=, descriptor = decoder.descriptor](const InputFile& input, const TexelSink& sink) {
        return decodeAnimation(input, animation, descriptor, decodeStill, sink);
    };
    return {};
}

Result<void> writeApngFrames(OutputFile& file, const TexelSource& source,
                             const std::function<Result<void>(const TexelSource&, std::uint32_t*)>& writeFrame)
{
    // Without one, it plays for ever, at ten frames a second.
    std::string timing("\0\0\0\0\0\1\0\12", 8);
    for (size_t index = 0; source.tags.source.metadata && index < source.tags.source.metadata->size(); ++index) {
        if (const MetadataEntry& entry = (*source.tags.source.metadata)[index]; entry.name == kApngTiming)
            timing = entry.bytes;
    }
    const Extent size = source.descriptor.size();
    TB_TRY(file.write(pngChunk("acTL", pngNumber(source.descriptor.layers()) + timing.substr(0, 4))));
    std::uint32_t counter = 0;
    for (size_t layer = 0; layer < source.descriptor.layers(); ++layer) {
        const std::string delay = timing.substr(std::min(4 + 4 * layer, timing.size() - 4), 4);
        TB_TRY(file.write(pngChunk("fcTL", pngNumber(counter++) + pngNumber(size.width) + pngNumber(size.height) +
                                               std::string(8, '\0') + delay + std::string(2, '\0'))));
        const auto read = [&](Region region, MutableBytes bytes) {
            region.z = layer;
            return source.read(region, bytes);
        };
        TB_TRY(writeFrame({imageDescriptor(size.width, size.height, source.descriptor.format), source.tags, read},
                          layer > 0 ? &counter : nullptr));
    }
    return {};
}

} // namespace tb
