#include "io/codecs/Video.h"

#include "base/Parallel.h"
#include "model/FormatNames.h"
#include "tensor/Slice.h"
#include "texel/Decode.h"
#include "texel/Element.h"

#include <QRegularExpression>

#include <algorithm>

namespace tb {
namespace {

using VideoPacking = VideoLayout::Packing;

/// Other names, as those that parseVideoLayout() takes apart.
constexpr std::array<std::pair<std::string_view, std::string_view>, 25> kVideoAliases{
    {{"i420", "yuv420p"},         {"iyuv", "yuv420p"},   {"yu12", "yuv420p"},   {"yv12", "yvu420p"},
     {"i422", "yuv422p"},         {"yv16", "yvu422p"},   {"i444", "yuv444p"},   {"yv24", "yvu444p"},
     {"i010", "yuv420p10"},       {"i210", "yuv422p10"}, {"i410", "yuv444p10"}, {"i012", "yuv420p12"},
     {"nv12", "yuv420sp"},        {"nv21", "yvu420sp"},  {"nv16", "yuv422sp"},  {"nv61", "yvu422sp"},
     {"nv24", "yuv444sp"},        {"nv42", "yvu444sp"},  {"yuy2", "yuyv422"},   {"yuyv", "yuyv422"},
     {"uyvy", "uyvy422"},         {"yvyu", "yvyu422"},   {"vyuy", "vyuy422"},   {"nv20", "yuv422sp10-lsb"},
     {"nv20le", "yuv422sp10-lsb"}}};

/// The codes of one frame's samples.
class FrameSamples {
public:
    FrameSamples(const VideoFrames& frames, const std::byte* frame) : m_frames(frames), m_frame(frame) {}

    /// Component 0 is Y, 1 U and 2 V, at a texel. The word is as stored, in the machine's byte order.
    std::uint32_t word(int component, size_t x, size_t y) const
    {
        const VideoLayout& layout = m_frames.layout;
        const size_t second = (component == 2) != layout.isVFirst ? 1 : 0;
        size_t plane = 0;
        size_t index = x;
        if (layout.packing == VideoPacking::Packed) {
            index =
                (component == 0 ? 2 * x : x / 2 * 4 + 2 * second) + ((component == 0) == layout.isChromaFirst ? 1 : 0);
        } else if (component > 0) {
            const bool isPlanar = layout.packing == VideoPacking::Planar;
            plane = isPlanar ? 1 + second : 1;
            index = isPlanar ? x >> layout.shiftX : 2 * (x >> layout.shiftX) + second;
            y >>= layout.shiftY;
        }
        const std::byte* at =
            m_frame + m_frames.planes[plane].offset + y * m_frames.planes[plane].pitch + index * layout.sampleBytes();
        if (layout.bits == 8)
            return static_cast<std::uint32_t>(*at);
        const auto stored = texel::loadElement<std::uint16_t>(at);
        return layout.isBigEndian ? __builtin_bswap16(stored) : stored;
    }

private:
    const VideoFrames& m_frames;
    const std::byte* m_frame;
};

Result<HostBuffer> readVideoFrame(const InputFile& file, const VideoFrames& frames, size_t index)
{
    const Extent last = frames.layout.planeBytes(frames.size).back();
    return file.read(frames.starts[index],
                     frames.planes.back().offset + (last.height - 1) * frames.planes.back().pitch + last.width);
}

/// Chroma that CUDA cannot subsample as far is repeated.
Format nearestYuvFormat(const VideoLayout& layout)
{
    constexpr std::array kNames{std::array{"y444_planar8", "y444_planar10", "yuv444_16bit_semiplanar"},
                                std::array{"nv16", "p210", "p216"}, std::array{"nv12", "p010", "p016"}};
    const size_t subsampling = layout.shiftX == 0 ? 0 : 1 + static_cast<size_t>(layout.shiftY > 0);
    return parseFormat(kNames[subsampling][layout.bits == 8 ? 0 : 1 + static_cast<size_t>(layout.bits > 10)]).value();
}

/// `even` has room for a frame whose last column and row are repeated up to an even size.
void repackFrame(const VideoFrames& frames, const std::byte* frame, Format format, Extent even, std::byte* packed)
{
    const FrameSamples samples(frames, frame);
    const VideoLayout& layout = frames.layout;
    const int shift = layout.bits == 8 || *layout.isAtTop ? 0 : 16 - layout.bits;
    const PackedLayout target = packedLayout(format, even);
    for (size_t index = 0; index < target.planeCount; ++index) {
        const PlaneLayout& plane = target.planes[index];
        const int components = static_cast<int>(plane.element.bytes / layout.sampleBytes());
        parallelFor(plane.rows, 64, [&](size_t begin, size_t end) {
            std::byte* to = packed + plane.offset + begin * plane.rowBytes;
            for (size_t row = begin; row < end; ++row) {
                const size_t y = std::min(row * plane.element.height, frames.size.height - 1);
                for (size_t column = 0; column < plane.columns; ++column) {
                    const size_t x = std::min(column * plane.element.width, frames.size.width - 1);
                    for (int c = 0; c < components; ++c, to += layout.sampleBytes()) {
                        const std::uint32_t code =
                            std::min(samples.word(static_cast<int>(index) + c, x, y) << shift, 0xffffU);
                        storeLowBytes(to, code, static_cast<int>(layout.sampleBytes()));
                    }
                }
            }
        });
    }
}

Result<void> decodeVideo(const InputFile& file, const VideoFrames& frames, texel::YuvColor color, const TexelSink& sink)
{
    const Format format = nearestYuvFormat(frames.layout);
    const Extent size = frames.size;
    const Extent even{roundUp(size.width, 2), roundUp(size.height, 2), 1};
    const HostBuffer yuv = TB_TRY(HostBuffer::allocate(packedBytes(format, even)));
    const HostBuffer rgb = TB_TRY(HostBuffer::allocate(even == size ? 0 : packedBytes(format.decoded(), size)));
    const texel::Source<texel::LinearStorage> source{packedStorage(format, even, yuv.data()), format.forKernels(),
                                                     forKernels(even)};
    const texel::LinearStorage target = packedStorage(format.decoded(), size, rgb.data());
    for (size_t index = 0; index < frames.starts.size(); ++index) {
        if (!sink.wants(0, index))
            continue;
        const HostBuffer frame = TB_TRY(readVideoFrame(file, frames, index));
        repackFrame(frames, frame.data(), format, even, yuv.data());
        parallelFor(even == size ? 0 : size.height, 16, [&](size_t begin, size_t end) {
            for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
                for (int x = 0; x < static_cast<int>(size.width); ++x)
                    target.store(0, x, y, 0, texel::decodeYuvTexel(source, color, {x, y, 0}));
            }
        });
        TB_TRY(sink.write({0, 0, 0, index, size}, even == size ? yuv.bytes() : rgb.bytes()));
    }
    return {};
}

/// Whether the samples lie at the top of their words. Values that only one end can explain overrule the layout's habit,
/// which is noted.
Result<bool> findSampleEnd(const InputFile& file, const VideoFrames& frames, Notes& notes)
{
    const VideoLayout& layout = frames.layout;
    const bool usual = layout.packing != VideoPacking::Planar;
    if (layout.isAtTop || layout.bits % 8 == 0)
        return layout.isAtTop.value_or(usual);
    const HostBuffer frame = TB_TRY(readVideoFrame(file, frames, 0));
    const FrameSamples samples(frames, frame.data());
    std::uint32_t used = 0;
    for (size_t y = 0; y < frames.size.height; ++y) {
        for (size_t x = 0; x < frames.size.width; ++x)
            used |= samples.word(0, x, y) | samples.word(1, x, y) | samples.word(2, x, y);
    }
    // At the top, even neutral chroma sets the highest bit.
    const bool isAtTop =
        used == 0 ? usual : used >> layout.bits != 0 && (usual || used % (1U << (16 - layout.bits)) == 0);
    if (isAtTop != usual)
        notes.push_back(fmt::format("Its {} bits lie at the {} of each word, going by its values.", layout.bits,
                                    isAtTop ? "top" : "bottom"));
    return isAtTop;
}

} // namespace

std::vector<Extent> VideoLayout::planeBytes(Extent size) const
{
    const Extent chroma{divideRoundingUp(size.width, size_t{1} << shiftX) * sampleBytes(),
                        divideRoundingUp(size.height, size_t{1} << shiftY), 1};
    const Extent luma{size.width * sampleBytes(), size.height, 1};
    if (packing == Packing::Packed)
        return {{4 * chroma.width, size.height, 1}};
    if (packing == Packing::Planar)
        return {luma, chroma, chroma};
    return {luma, {2 * chroma.width, chroma.height, 1}};
}

std::optional<VideoLayout> parseVideoLayout(std::string_view name)
{
    QString text = QString::fromStdString(toLower(trimmed(name)));
    const auto* alias =
        std::ranges::find(kVideoAliases, text.toStdString(), [](const auto& each) { return std::string(each.first); });
    if (alias != kVideoAliases.end())
        text = QString::fromUtf8(alias->second);
    // P010 and its relatives name the subsampling by their first digit.
    for (const auto& [start, spelled] :
         {std::pair("^p0(?=1[026])", "yuv420sp"), {"^p2(?=1[026])", "yuv422sp"}, {"^p4(?=1[026])", "yuv444sp"}})
        text.replace(QRegularExpression(start), spelled);
    static const QRegularExpression pattern(
        "^(?:(yuvj?|yvu)(420|422|444|440|411)(s?p)|(yuyv|uyvy|yvyu|vyuy)422)(9|1[0246])?(le|be)?(-[lm]sb)?$");
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    const QString order = match.captured(1) + match.captured(4);
    const QString chroma = match.captured(2);
    VideoLayout layout{.packing = match.captured(3) == "p" ? VideoPacking::Planar : VideoPacking::SemiPlanar,
                       .shiftX = chroma == "411" ? 2 : static_cast<int>(!chroma.startsWith("44")),
                       .shiftY = static_cast<int>(chroma.endsWith('0')),
                       .isVFirst = order.indexOf('v') < order.indexOf('u'),
                       .isChromaFirst = !order.startsWith('y'),
                       .bits = std::max(match.captured(5).toInt(), 8),
                       .isBigEndian = match.captured(6) == "be"};
    layout.packing = chroma.isEmpty() ? VideoPacking::Packed : layout.packing;
    if (!match.captured(7).isEmpty())
        layout.isAtTop = match.captured(7) == "-msb";
    return layout;
}

Result<Decoder> openVideo(const InputFile& file, VideoFrames frames, Tags tags, const ReadOptions& options)
{
    Decoder decoder{.tags = std::move(tags)};
    frames.layout.isAtTop = TB_TRY(findSampleEnd(file, frames, decoder.notes));
    decoder.tags.yuvMatrix = options.yuvMatrix.value_or(decoder.tags.yuvMatrix);
    decoder.tags.yuvRange = options.yuvRange.value_or(decoder.tags.yuvRange);
    Format format = nearestYuvFormat(frames.layout);
    if (frames.size.width % 2 != 0 || frames.size.height % 2 != 0) {
        format = format.decoded();
        decoder.notes.push_back(
            fmt::format("CUDA's YUV arrays have even sizes, so the frames are loaded as RGB in {}.", format.name()));
        decoder.tags.source.omitted.push_back({Omission::Kind::Metadata, "the YUV samples that RGB was made from"});
    }
    const size_t count = frames.starts.size();
    decoder.descriptor = Descriptor::of(count > 1 ? Shape::TwoDLayered : Shape::TwoD, frames.size, count, format);
    decoder.decode = [frames = std::move(frames), color = decoder.tags.yuvColor()](const InputFile& input,
                                                                                   const TexelSink& sink) {
        return decodeVideo(input, frames, color, sink);
    };
    return decoder;
}

} // namespace tb
