#include "io/codecs/PngChunks.h"

#include "io/codecs/Apng.h"
#include "io/codecs/Embedded.h"
#include "io/codecs/Exif.h"
#include "io/codecs/IccProfile.h"
#include "io/codecs/PngTexels.h"

#include <algorithm>

namespace tb {
namespace {

/// The transfer characteristics of ITU-T H.273. The first row of a curve is the one that is written.
constexpr std::array<std::pair<unsigned, texel::Transfer>, 10> kCicpTransfers{{{13, {ColorSpace::Srgb}},
                                                                               {8, {ColorSpace::Linear}},
                                                                               {1, {ColorSpace::Bt709}},
                                                                               {16, {ColorSpace::Pq}},
                                                                               {18, {ColorSpace::Hlg}},
                                                                               {4, {ColorSpace::Srgb}},
                                                                               {5, {ColorSpace::Gamma, 2.8F}},
                                                                               {6, {ColorSpace::Bt709}},
                                                                               {14, {ColorSpace::Bt709}},
                                                                               {15, {ColorSpace::Bt709}}}};

/// libpng skips the chunks that it does not know, and reaches those after the texels only by decoding them.
Result<std::vector<MetadataEntry>> listAncillaryPngChunks(const InputFile& file)
{
    std::vector<MetadataEntry> chunks;
    for (size_t offset = 8, kept = 0; offset + sizeof(PngChunkStart) <= file.size();) {
        const auto start = TB_TRY(file.readValue<PngChunkStart>(offset));
        const size_t bytes = __builtin_bswap32(start.bytes);
        const std::string name(start.name.data(), start.name.size());
        offset += sizeof start;
        if (name == "IEND" || !file.require(offset, bytes))
            break;
        const bool isWanted = name[0] >= 'a' && name != "fdAT" && name != "fcTL";
        kept += isWanted ? bytes + sizeof(MetadataEntry) : 0;
        if (isWanted && kept <= 64 * kMiB) {
            chunks.push_back({name, std::string(bytes, '\0')});
            TB_TRY(file.read(offset, std::as_writable_bytes(std::span(chunks.back().bytes))));
        }
        offset += bytes + sizeof(std::uint32_t);
    }
    return chunks;
}

void adoptCicp(std::string_view chunk, Tags& tags)
{
    const auto field = [&](size_t index) {
        return index < chunk.size() ? static_cast<unsigned char>(chunk[index]) : 0U;
    };
    const auto primaries = std::ranges::find(namedPrimaries(), field(0), &NamedPrimaries::cicp);
    const auto* transfer = std::ranges::find_if(kCicpTransfers, [&](const auto& row) { return row.first == field(1); });
    if (field(0) == 0 || primaries == namedPrimaries().end() || transfer == kCicpTransfers.end() || field(3) != 1) {
        tags.source.omitted.push_back(
            {Omission::Kind::Color,
             fmt::format("a cICP chunk ({}, {}, {}, {}) whose color Texelbench cannot convert", field(0), field(1),
                         field(2), field(3)),
             {Setting::KeepValues}});
        return;
    }
    tags.primaries = primaries->primaries;
    tags.transfer = transfer->second;
    tags.isGuessed = false;
}

/// The specification ranks a profile over sRGB, and that over gAMA and cHRM.
void adoptPngColor(png_structp png, png_infop info, Tags& tags)
{
    png_charp name = nullptr;
    int compression = 0;
    png_bytep profile = nullptr;
    png_uint_32 bytes = 0;
    std::array<double, 8> c{};
    if (double gamma = 0; png_get_gAMA(png, info, &gamma) != 0) {
        tags.transfer = transferOfGamma(1 / gamma);
        tags.isGuessed = false;
    }
    if (png_get_cHRM(png, info, &c[6], &c[7], c.data(), &c[1], &c[2], &c[3], &c[4], &c[5]) != 0) {
        std::ranges::transform(c, tags.primaries.begin(), [](double value) { return static_cast<float>(value); });
        tags.primaries = recognizedPrimaries(tags.primaries);
    }
    if (png_get_valid(png, info, PNG_INFO_sRGB) != 0)
        tags = pictureTags(ColorSpace::Srgb, tags.grayAlpha);
    else if (png_get_iCCP(png, info, &name, &compression, &profile, &bytes) != 0)
        adoptIccProfile({reinterpret_cast<const char*>(profile), bytes}, tags);
}

bool needsCicp(const Tags& tags)
{
    return tags.transfer.space > ColorSpace::Gamma;
}

} // namespace

Result<void> readPngChunks(const InputFile& file, png_structp png, png_infop info, Decoder& decoder)
{
    adoptPngColor(png, info, decoder.tags);
    const std::string ownKey = std::string(kEmbeddedDescriptionKey) + '\0';
    std::string description;
    std::vector<MetadataEntry> kept;
    std::vector<MetadataEntry> chunks = TB_TRY(listAncillaryPngChunks(file));
    for (MetadataEntry& chunk : chunks) {
        if (chunk.name == "cICP") {
            adoptCicp(chunk.bytes, decoder.tags);
        } else if (chunk.name == "tEXt" && chunk.bytes.starts_with(ownKey)) {
            description = chunk.bytes.substr(ownKey.size());
        } else if (chunk.name == "eXIf") {
            decoder.orientation = orientationFromExif(chunk.bytes);
            kept.push_back({chunk.name, withUprightExif(chunk.bytes)});
        } else if (chunk.name[3] >= 'a' || chunk.name == "mDCV" || chunk.name == "cLLI") {
            // A last letter in lower case says that a chunk may be copied to a changed picture.
            kept.push_back(std::move(chunk));
        }
    }
    keepMetadata(std::move(kept), decoder);
    if (!description.empty())
        adoptEmbeddedDescription(description, decoder);
    return {};
}

bool fitsPng(const Tags& tags, bool isGray)
{
    const NamedPrimaries* named = findPrimaries(tags.primaries);
    if (needsCicp(tags))
        return named != nullptr && named->cicp != 0;
    return tags.primaries == kSrgbPrimaries || (!isGray && fitsIccProfile(tags));
}

std::vector<MetadataEntry> otherPngChunks(const TexelSource& source)
{
    const Tags& tags = source.tags;
    const bool fits = fitsPng(tags, source.descriptor.format.channels() < 4);
    std::vector<MetadataEntry> chunks = metadataToWrite(source);
    std::erase_if(chunks, [](const MetadataEntry& entry) { return entry.name == kApngTiming; });
    if (needsCicp(tags) && fits) {
        const auto* row =
            std::ranges::find_if(kCicpTransfers, [&](const auto& each) { return each.second == tags.transfer; });
        chunks.push_back(
            {"cICP", {static_cast<char>(findPrimaries(tags.primaries)->cicp), static_cast<char>(row->first), 0, 1}});
    }
    const TexelSource frame{Descriptor::of(Shape::TwoD, source.descriptor.size(), 1, source.descriptor.format), tags};
    if (needsDescription(tags, Alpha::Straight) || !fits)
        chunks.push_back({"tEXt", std::string(kEmbeddedDescriptionKey) + '\0' +
                                      embeddedDescription(source.descriptor.layers() > 1 ? frame : source)});
    return chunks;
}

std::string pngProfile(const Tags& tags)
{
    return tags.primaries != kSrgbPrimaries && fitsIccProfile(tags) ? iccProfileOf(tags) : "";
}

void setPngColor(png_structp png, png_infop info, const Tags& tags, std::string_view profile)
{
    if (!profile.empty())
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     reinterpret_cast<png_const_bytep>(profile.data()), static_cast<png_uint_32>(profile.size()));
    else if (tags.isSrgb())
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    else if (!needsCicp(tags) && !tags.isGuessed)
        png_set_gAMA(png, info, 1.0 / tags.transfer.gamma);
}

} // namespace tb
