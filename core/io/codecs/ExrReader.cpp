#include "io/codecs/Codecs.h"
#include "io/codecs/ExrAttributes.h"
#include "io/codecs/ExrLayers.h"
#include "io/codecs/ExrSupport.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputPart.h>

#include <algorithm>

namespace tb {
namespace {

/// The image in the file: for an environment cube, the faces one below the other.
Extent exrLevelSize(const Imf::Header& header, size_t level)
{
    const bool roundsUp = header.hasTileDescription() && header.tileDescription().roundingMode == Imf::ROUND_UP;
    const auto halved = [&](int low, int high) {
        const auto length = static_cast<size_t>(std::int64_t{high} - low + 1);
        return std::max<size_t>(roundsUp ? divideRoundingUp(length, size_t{1} << level) : length >> level, 1);
    };
    const Imath::Box2i& window = header.dataWindow();
    return {halved(window.min.x, window.max.x), halved(window.min.y, window.max.y), 1};
}

/// How many of the file's levels have the sizes that CUDA gives them, from the first on.
size_t usableExrLevels(const Imf::Header& header, const Descriptor& descriptor)
{
    size_t levels = 1;
    for (; levels < descriptor.fullMipCount(); ++levels) {
        const Extent wanted = descriptor.levelExtent(levels);
        if (exrLevelSize(header, levels) != Extent{wanted.width, wanted.height * wanted.depth, 1})
            break;
    }
    return levels;
}

/// Takes rows of OpenEXR's strip of faces to CUDA's faces. OpenEXR's axes are right-handed, so X changes sign: that
/// swaps the X faces and turns the Y faces by half, and the scene then reads as it does in the lat-long form.
Result<void> writeExrCubeRows(const TexelSink& sink, Format format, const Region& strip, MutableBytes bytes)
{
    const size_t side = strip.size.width;
    const size_t texelBytes = format.plane(0).bytes;
    for (size_t y = strip.y; y < strip.y + strip.size.height;) {
        const size_t face = y / side;
        const size_t rows = std::min(strip.y + strip.size.height, (face + 1) * side) - y;
        const MutableBytes part = bytes.subspan((y - strip.y) * side * texelBytes, rows * side * texelBytes);
        Region region{strip.level, 0, y % side, face < 2 ? 1 - face : face, {side, rows, 1}};
        if (face == 2 || face == 3) {
            region.y = side - region.y - rows;
            std::ranges::reverse(part);
            for (size_t offset = 0; offset < part.size(); offset += texelBytes)
                std::ranges::reverse(part.subspan(offset, texelBytes));
        }
        TB_TRY(sink.write(region, part));
        y += rows;
    }
    return {};
}

/// Reads a band of rows of one level, which starts on a row of tiles.
void readExrRows(Imf::MultiPartInputFile& file, const ExrLayer& layer, const Region& band, std::byte* packed)
{
    const Imf::Header& header = file.header(layer.part);
    const Imath::V2i corner = header.dataWindow().min + Imath::V2i(0, static_cast<int>(band.y));
    const texel::Int3 size = forKernels(band.size);
    const Imath::Box2i window(corner, corner + Imath::V2i(size.x - 1, size.y - 1));
    const Imf::FrameBuffer buffer = exrFrameBuffer(layer.format, layer.channels, packed, window);
    if (header.hasTileDescription()) {
        Imf::TiledInputPart part(file, layer.part);
        const auto level = static_cast<int>(band.level);
        part.setFrameBuffer(buffer);
        part.readTiles(0, part.numXTiles(level) - 1, static_cast<int>(band.y / part.tileYSize()),
                       static_cast<int>((band.y + band.size.height - 1) / part.tileYSize()), level, level);
    } else {
        Imf::InputPart part(file, layer.part);
        part.setFrameBuffer(buffer);
        part.readPixels(window.min.y, window.max.y);
    }
}

Result<void> decodeExrLumaChroma(const Path& path, const ExrLayer& layer, const Descriptor& descriptor,
                                 const TexelSink& sink)
{
    Imf::RgbaInputFile file(path.c_str(), layer.prefix.substr(0, layer.prefix.rfind('.')));
    int y = file.dataWindow().min.y;
    return decodeRows(sink, descriptor, RowOrder::TopDown, [&](MutableBytes row) -> Result<void> {
        file.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(row.data()) - file.dataWindow().min.x, 1, 0);
        file.readPixels(y++);
        return {};
    });
}

Result<void> decodeExr(const Path& path, const ExrLayer& layer, const Descriptor& descriptor, const TexelSink& sink)
{
    if (layer.lumaChroma)
        return decodeExrLumaChroma(path, layer, descriptor, sink);
    Imf::MultiPartInputFile file(path.c_str());
    const Imf::Header& header = file.header(layer.part);
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        if (level > 0 && !sink.wants(level, 0))
            continue;
        const Extent size = exrLevelSize(header, level);
        const size_t rowBytes = packedBytes(layer.format, {size.width, 1, 1});
        const size_t tileRows = header.hasTileDescription() ? header.tileDescription().ySize : 32;
        const size_t bandRows = std::min(roundUp(divideRoundingUp(kStreamSlabBytes, rowBytes), tileRows), size.height);
        const HostBuffer buffer = TB_TRY(HostBuffer::allocate(bandRows * rowBytes));
        for (size_t y = 0; y < size.height; y += bandRows) {
            const Region band{level, 0, y, 0, {size.width, std::min(bandRows, size.height - y), 1}};
            const MutableBytes bytes = buffer.bytes().first(band.size.height * rowBytes);
            readExrRows(file, layer, band, bytes.data());
            TB_TRY(isCube(descriptor.shape()) ? writeExrCubeRows(sink, layer.format, band, bytes)
                                              : sink.write(band, bytes));
        }
    }
    return {};
}

/// The layer without a name may be asked for as "main".
Result<ExrLayer> chooseExrLayer(const Imf::MultiPartInputFile& file, const std::vector<ExrLayer>& layers,
                                const std::string& wanted, Provenance& source)
{
    if (layers.empty())
        return fail(ErrorKind::UnsupportedFile,
                    "It holds only deep data. Flatten it first, as with oiiotool --flatten.");
    auto chosen = wanted.empty() ? layers.begin() : std::ranges::find(layers, wanted, &ExrLayer::name);
    if (chosen == layers.end() && wanted == kMainExrLayer)
        chosen = layers.begin();
    std::vector<std::string> others;
    for (auto layer = layers.begin(); layer != layers.end(); ++layer) {
        if (layer != chosen)
            others.push_back(fmt::format("\"{}\"", layer->name.empty() ? kMainExrLayer : layer->name));
    }
    if (chosen == layers.end())
        return fail(ErrorKind::BadArgument, "It has no layer \"{}\". Its layers are {}.", wanted,
                    joinAsSentence(others, 40));
    const Remedy remedy = wanted.empty()
                              ? Remedy{Setting::Entry, chosen->name.empty() ? std::string(kMainExrLayer) : chosen->name}
                              : Remedy{};
    if (!others.empty())
        source.omitted.push_back({Omission::Kind::Layers,
                                  fmt::format("the layer{} {}", others.size() > 1 ? "s" : "", joinAsSentence(others)),
                                  remedy});
    for (int part = 0; part < file.parts(); ++part) {
        if (file.header(part).hasType() && Imf::isDeepData(file.header(part).type()))
            source.omitted.push_back({Omission::Kind::DeepData, fmt::format("deep data in part {}", part), remedy});
    }
    return *chosen;
}

void describeExrLayer(const Imf::Header& header, const ExrLayer& layer, Tags& tags)
{
    // Programs write depth and masks as a lone Y too.
    if (layer.isColor && layer.format.encoding() != Encoding::U32)
        tags = withMeaningOf({Content::Color, {}, Alpha::Premultiplied, false, layer.channels.size() == 1}, tags);
    tags.grayAlpha = layer.grayAlpha;
    tags.source.part = layer.part;
    if (layer.lumaChroma)
        return;
    tags.source.channelNames = layer.channels;
    tags.source.channels =
        layer.channels.size() == 4 && header.channels().findChannel(layer.channels[3]) == nullptr ? 3 : 0;
}

EntryInfo entryOfExrLayer(const Imf::Header& header, const ExrLayer& layer)
{
    const Extent size = exrLevelSize(header, 0);
    EntryInfo entry{layer.name.empty() ? std::string(kMainExrLayer) : layer.name,
                    {elementTypeOf(layer.format), {size.height, size.width}}};
    std::ranges::copy_if(layer.channels, std::back_inserter(entry.tensor.channelNames),
                         [&](const std::string& name) { return header.channels().findChannel(name) != nullptr; });
    if (entry.tensor.channelNames.size() > 1)
        entry.tensor.shape.push_back(entry.tensor.channelNames.size());
    return entry;
}

Result<Decoder> readExrHeader(const InputFile& input, const ReadOptions& options)
{
    // OpenEXR allocates by the header's sizes as it opens a file.
    static std::once_flag limited;
    std::call_once(limited, [] {
        Imf::Header::setMaxImageSize(kLargestExrSide, kLargestExrSide);
        Imf::Header::setMaxTileSize(1 << 16, 1 << 16);
    });
    const Imf::MultiPartInputFile file(input.path().c_str(), 0, false);
    Decoder decoder;
    const std::vector<ExrLayer> layers = findExrLayers(file);
    ExrLayer layer = TB_TRY(chooseExrLayer(file, layers, options.entry, decoder.tags.source));
    for (const ExrLayer& each : layers)
        decoder.entries.push_back(entryOfExrLayer(file.header(each.part), each));
    const bool picks = !options.slice.channels.empty();
    if (picks)
        layer = TB_TRY(pickExrChannels(file.header(layer.part), layer, options.slice.channels));
    const Imf::Header& header = file.header(layer.part);
    const Extent size = exrLevelSize(header, 0);
    constexpr size_t kMostTexelsPerByte = 200'000;
    TB_TRY(checkPlausibleSize(input, size, size.width * size.height, kMostTexelsPerByte));
    if (!file.partComplete(layer.part))
        return fail(ErrorKind::DamagedFile, "The file is truncated: some of its rows or tiles were never written.");

    Descriptor& descriptor = decoder.descriptor;
    descriptor = imageDescriptor(size.width, size.height, layer.format);
    if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE && size.height == kFaces * size.width &&
        !layer.lumaChroma)
        descriptor = Descriptor::of(Shape::Cubemap, {size.width, size.width, 1}, 1, layer.format);
    if (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL && !layer.lumaChroma) {
        descriptor.mipLevels = usableExrLevels(header, descriptor);
        decoder.tags.source.hasMips = descriptor.mipLevels > 1;
        if (descriptor.mipLevels < descriptor.fullMipCount()) {
            decoder.tags.source.omitted.push_back(
                {Omission::Kind::Metadata,
                 fmt::format("mip levels from {} on, whose sizes are not CUDA's", descriptor.mipLevels)});
        }
    }
    describeExrLayer(header, layer, decoder.tags);
    if (picks) {
        decoder.tags.source.channelNames.clear();
        decoder.tags.source.omitted = {{Omission::Kind::Pages, "the channels that were not picked"}};
    }
    readExrAttributes(header, decoder);
    decoder.decode = [layer, descriptor](const InputFile& opened, const TexelSink& sink) {
        return callOpenExr(ErrorKind::DamagedFile, [&] { return decodeExr(opened.path(), layer, descriptor, sink); });
    };
    return decoder;
}

} // namespace

Reader exrReader()
{
    return {"EXR",
            {".exr"},
            [](std::string_view head) { return head.starts_with("\x76\x2f\x31\x01"); },
            [](const InputFile& file, const ReadOptions& options) {
                return callOpenExr(ErrorKind::DamagedFile, [&] { return readExrHeader(file, options); });
            }};
}

} // namespace tb
