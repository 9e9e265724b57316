#include "io/ArrayDescription.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Embedded.h"
#include "io/codecs/GraphicsFormats.h"
#include "io/codecs/KtxCommon.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace tb {
namespace {

/// One sample of a Khronos data format descriptor.
struct DfdSample {
    std::uint32_t firstBit, bits, channel;
    std::uint32_t lower = 0;
    std::uint32_t upper = ~0U;
};

constexpr std::uint32_t kDfdAlpha = 15;
constexpr std::uint32_t kDfdLinear = 0x10;
constexpr std::uint32_t kDfdSigned = 0x40;
constexpr std::uint32_t kDfdFloat = 0x80;
constexpr auto kDfdOne = std::bit_cast<std::uint32_t>(1.F);
constexpr auto kDfdMinusOne = std::bit_cast<std::uint32_t>(-1.F);

std::vector<DfdSample> plainDfdSamples(Format format)
{
    const Encoding encoding = format.encoding();
    std::vector<DfdSample> samples;
    std::uint32_t firstBit = 0;
    for (int c = 0; c < format.channels(); ++c) {
        const auto largest = static_cast<std::uint32_t>(texel::fullScaleCode(encoding, c));
        const size_t bits = encoding == Encoding::Unorm1010102 ? std::bit_width(largest) : scalarsOf(format).bytes * 8;
        DfdSample sample{firstBit, static_cast<std::uint32_t>(bits),
                         c == 3 ? kDfdAlpha : static_cast<std::uint32_t>(c)};
        sample.upper = texel::isInteger(encoding) ? 1 : largest;
        if (texel::isFloat(encoding))
            sample = {firstBit, sample.bits, sample.channel | kDfdFloat | kDfdSigned, kDfdMinusOne, kDfdOne};
        else if (texel::hasNegativeCodes(encoding))
            sample = {firstBit, sample.bits, sample.channel | kDfdSigned, 0U - sample.upper, sample.upper};
        samples.push_back(sample);
        firstBit += sample.bits;
    }
    return samples;
}

/// The color model and the samples.
std::pair<std::uint32_t, std::vector<DfdSample>> dfdLayoutOf(Format format)
{
    const auto snorm = [](std::uint32_t channel) {
        return DfdSample{64 * channel, 64, channel | kDfdSigned, 0x80000000, 0x7fffffff};
    };
    switch (format.encoding()) {
    case Encoding::Bc1: return {128, {{0, 64, 1}}};
    case Encoding::Bc2: return {129, {{0, 64, kDfdAlpha}, {64, 64, 0}}};
    case Encoding::Bc3: return {130, {{0, 64, kDfdAlpha}, {64, 64, 0}}};
    case Encoding::Bc4: return {131, {{0, 64, 0}}};
    case Encoding::Bc4Snorm: return {131, {snorm(0)}};
    case Encoding::Bc5: return {132, {{0, 64, 0}, {64, 64, 1}}};
    case Encoding::Bc5Snorm: return {132, {snorm(0), snorm(1)}};
    case Encoding::Bc6h: return {133, {{0, 128, kDfdFloat, 0, kDfdOne}}};
    case Encoding::Bc6hSigned: return {133, {{0, 128, kDfdFloat | kDfdSigned, kDfdMinusOne, kDfdOne}}};
    case Encoding::Bc7: return {134, {{0, 128, 0}}};
    default: return {1, plainDfdSamples(format)};
    }
}

/// 0 is "unspecified", which integers are, since they stand for no light.
std::uint32_t dfdTransferOf(Format format, const Tags& tags)
{
    const texel::Transfer transfer = format.row().srgb ? texel::Transfer{ColorSpace::Srgb} : tags.transfer;
    const auto* row =
        std::ranges::find_if(ktx::kDfdTransfers, [&](const auto& each) { return each.second == transfer; });
    return row == ktx::kDfdTransfers.end() || texel::isInteger(format.encoding()) ? 0 : row->first;
}

std::vector<std::uint32_t> dataFormatDescriptor(Format format, const Tags& tags)
{
    const auto [model, samples] = dfdLayoutOf(format);
    const auto blockBytes = static_cast<std::uint32_t>(24 + 16 * samples.size());
    constexpr std::uint32_t kVersion = 2;
    const NamedPrimaries* primaries = findPrimaries(tags.primaries);
    const std::uint32_t transfer = dfdTransferOf(format, tags);
    std::vector<std::uint32_t> words{blockBytes + 4,
                                     0,
                                     kVersion | blockBytes << 16,
                                     model | (primaries != nullptr ? primaries->khronos : 0) << 8 | transfer << 16 |
                                         (tags.isPremultiplied() ? 1U : 0U) << 24,
                                     format.isPlain() ? 0U : 0x0303U,
                                     static_cast<std::uint32_t>(format.plane(0).bytes),
                                     0};
    for (const DfdSample& sample : samples) {
        const bool isAlpha = (sample.channel & kDfdAlpha) == (tags.grayAlpha ? 1 : kDfdAlpha);
        const std::uint32_t channel = sample.channel | (transfer > 1 && isAlpha ? kDfdLinear : 0);
        words.insert(words.end(),
                     {sample.firstBit | (sample.bits - 1) << 16 | channel << 24, 0, sample.lower, sample.upper});
    }
    return words;
}

std::string ktx2Metadata(const TexelSource& source)
{
    const Descriptor& descriptor = source.descriptor;
    std::string orientation = source.tags.orientation;
    orientation += std::string_view("rdi").substr(orientation.size());
    orientation.resize(axisCount(descriptor.shape()));
    // A map, because the keys must be in order.
    ktx::Metadata entries{{"KTXorientation", isCube(descriptor.shape()) ? "rd" : orientation},
                          {"KTXwriter", "Texelbench"},
                          {kEmbeddedDescriptionKey, arrayDescriptionToJson({descriptor, source.tags})}};
    if (source.tags.grayAlpha || (source.tags.isColor() && descriptor.format.decoded().channels() == 1))
        entries["KTXswizzle"] = source.tags.grayAlpha ? "rrrg" : "rrr1";
    for (auto& [key, text] : entries)
        text += '\0';
    for (const MetadataEntry& entry : metadataToWrite(source))
        entries[entry.name] = entry.bytes;
    std::string bytes;
    for (const auto& [key, value] : entries) {
        const auto length = static_cast<std::uint32_t>(key.size() + value.size() + 1);
        bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(key).append(1, '\0').append(value);
        bytes.resize(roundUp(bytes.size(), 4));
    }
    return bytes;
}

ktx::Header2 ktx2HeaderFor(const Descriptor& descriptor, std::uint32_t vulkanFormat)
{
    const auto narrow = [](size_t value) { return static_cast<std::uint32_t>(value); };
    const Shape shape = descriptor.shape();
    const Format format = descriptor.format;
    ktx::Header2 header{};
    std::ranges::copy(ktx::kSignature2, header.signature.begin());
    header.vulkanFormat = vulkanFormat;
    header.typeSize =
        format.encoding() == Encoding::Unorm1010102 ? 4 : narrow(format.isPlain() ? scalarsOf(format).bytes : 1);
    header.counts = {narrow(descriptor.width),
                     narrow(descriptor.height),
                     narrow(shape == Shape::ThreeD ? descriptor.depth : 0),
                     narrow(isLayered(shape) ? descriptor.layers() : 0),
                     narrow(imagesPerLayer(shape)),
                     narrow(descriptor.levelCount())};
    return header;
}

Result<void> encodeKtx2(OutputFile& file, const TexelSource& source)
{
    const Descriptor& descriptor = source.descriptor;
    // An sRGB format of two channels would decode alpha too.
    const GraphicsFormat& row =
        *graphicsFormatFor(&GraphicsFormat::vulkan, descriptor.format, source.tags.isSrgb() && !source.tags.grayAlpha);
    const std::vector<std::uint32_t> dfd = dataFormatDescriptor(descriptor.format, source.tags);
    const std::string metadata = ktx2Metadata(source);
    std::vector<ktx::LevelEntry> levels(descriptor.levelCount());

    ktx::Header2 header = ktx2HeaderFor(descriptor, row.vulkan);
    header.descriptorOffset = static_cast<std::uint32_t>(sizeof header + std::span(levels).size_bytes());
    header.descriptorBytes = dfd.front();
    header.metadataOffset = header.descriptorOffset + header.descriptorBytes;
    header.metadataBytes = static_cast<std::uint32_t>(metadata.size());

    // The index lists level 0 first; the data starts with the smallest level, each aligned to its elements and to 4.
    const size_t dataStart = header.metadataOffset + header.metadataBytes;
    for (size_t level = levels.size(), end = dataStart; level-- > 0; end = levels[level].offset + levels[level].bytes) {
        const size_t bytes = packedBytes(descriptor.format, descriptor.levelExtent(level));
        levels[level] = {roundUp(end, std::lcm(descriptor.format.plane(0).bytes, size_t{4})), bytes, bytes};
    }
    TB_TRY(file.writeValue(header));
    TB_TRY(file.write(std::as_bytes(std::span(levels))));
    TB_TRY(file.write(std::as_bytes(std::span(dfd))));
    TB_TRY(file.write(metadata));
    for (size_t level = levels.size(), end = dataStart; level-- > 0; end = levels[level].offset + levels[level].bytes) {
        TB_TRY(file.write(std::string(levels[level].offset - end, '\0')));
        TB_TRY(copyToFile(source, wholeLevel(descriptor, level), file));
    }
    return {};
}

Result<FileStorage> storeAsKtx2(const Descriptor& descriptor, const Tags& tags)
{
    const Format format = descriptor.format;
    if (format.isYuv())
        return fail(ErrorKind::UnsupportedFile,
                    "KTX2 does not hold {}. Save it as .raw, which keeps everything, or convert it to an RGB format.",
                    format.name());
    return FileStorage{format, tags};
}

} // namespace

Encoder ktx2Encoder()
{
    return {"KTX2", {".ktx2"}, Encoder::Holds::WholeArray, kKeepsAll, storeAsKtx2, encodeKtx2};
}

} // namespace tb
