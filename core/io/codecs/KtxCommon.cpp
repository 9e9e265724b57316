#include "io/codecs/KtxCommon.h"

#include "io/codecs/Embedded.h"

#include <cstring>

namespace tb::ktx {

Result<Descriptor> descriptorFrom(const Counts& counts, Format format)
{
    const bool layered = counts.layers > 0;
    // Some writers give 2D textures a depth of 1.
    if (counts.depth > 1 && (counts.layers > 1 || counts.faces > 1))
        return fail(
            ErrorKind::UnsupportedFile,
            "It is an array of volumes, which CUDA has no shape for. Extract one, as with \"ktx extract --layer\".");
    if (counts.faces > 1 && counts.faces != kFaces)
        return fail(ErrorKind::DamagedFile, "The header gives {} faces, and a cubemap has 6.", counts.faces);
    Shape shape = layered ? Shape::TwoDLayered : Shape::TwoD;
    if (counts.faces == kFaces)
        shape = layered ? Shape::CubemapLayered : Shape::Cubemap;
    else if (counts.depth > 1)
        shape = Shape::ThreeD;
    else if (counts.height == 0 && format.isPlain())
        shape = layered ? Shape::OneDLayered : Shape::OneD;
    const Descriptor descriptor = Descriptor::of(shape, {counts.width, std::max(counts.height, 1U), counts.depth},
                                                 counts.layers, format, 0, counts.levels > 1 ? counts.levels : 0);
    TB_TRY(checkContainerDescriptor(descriptor));
    return descriptor;
}

Result<Metadata> readMetadata(const InputFile& file, size_t offset, size_t bytes, bool bigEndian)
{
    TB_TRY(file.require(offset, bytes));
    const HostBuffer buffer = TB_TRY(file.read(offset, std::min(bytes, 16 * kMiB)));
    std::string_view rest(reinterpret_cast<const char*>(buffer.data()), buffer.size());
    Metadata metadata;
    for (std::uint32_t length = 0; rest.size() > sizeof length;) {
        std::memcpy(&length, rest.data(), sizeof length);
        length = bigEndian ? __builtin_bswap32(length) : length;
        const std::string_view entry = rest.substr(sizeof length, length);
        const size_t keyEnd = entry.find('\0');
        if (entry.size() < length || keyEnd == std::string_view::npos)
            break;
        const std::string key(entry.substr(0, keyEnd));
        const std::string_view value = entry.substr(keyEnd + 1);
        if (toLower(key).starts_with("ktx") || key == kEmbeddedDescriptionKey)
            metadata[toLower(key)] = value.substr(0, value.find('\0'));
        else
            metadata[key] = value;
        rest.remove_prefix(std::min(rest.size(), sizeof length + roundUp(length, 4)));
    }
    return metadata;
}

Result<void> adoptMetadata(const Metadata& metadata, Decoder& decoder)
{
    const int channels = decoder.descriptor.format.decoded().channels();
    std::vector<MetadataEntry> kept;
    for (const auto& [key, value] : metadata) {
        if (key == "ktxorientation" && !isCube(decoder.descriptor.shape())) {
            decoder.tags.orientation = normalizedOrientation(value);
        } else if (key == "ktxswizzle" && channels == 2 && value == "rrrg") {
            decoder.tags.grayAlpha = true;
        } else if (key == "ktxswizzle" && value != "rgba" && !(channels == 1 && (value == "rrr1" || value == "r001")) &&
                   !(channels == 2 && value == "rg01")) {
            if (value.size() != 4 || value.find_first_not_of("rgba01") != std::string::npos)
                return fail(ErrorKind::DamagedFile, "Its swizzle is not four of the letters r, g, b, a, 0 and 1.");
            texel::ChannelMap& map = decoder.swizzle.emplace();
            for (int c = 0; c < 4; ++c) {
                const auto index = static_cast<int>(std::string_view("rgba01").find(value[static_cast<size_t>(c)]));
                const int missing = index == 3 ? texel::kChannelOpaque : texel::kChannelZero;
                map[c] = index < channels || index >= texel::kChannelZero ? index : missing;
            }
        } else if (!key.starts_with("ktx") && key != kEmbeddedDescriptionKey) {
            kept.push_back({key, value});
        } else if (key == "ktxanimdata" || key == "ktxcubemapincomplete") {
            decoder.tags.source.omitted.push_back(
                {Omission::Kind::Metadata, key == "ktxanimdata" ? "KTXanimData" : "KTXcubemapIncomplete"});
        }
    }
    keepMetadata(std::move(kept), decoder);
    return {};
}

Result<void> keepBc1Opaque(const InputFile& file, Decoder& decoder)
{
    bool hasHoles = false;
    const auto scan = [&](const Region&, Bytes bytes) {
        for (size_t offset = 0; offset < bytes.size(); offset += 8) {
            std::array<std::uint32_t, 2> block{};
            std::memcpy(block.data(), &bytes[offset], sizeof block);
            // Endpoints in rising order mean three colors, and the index 3 the fourth.
            hasHoles |= (block[0] & 0xffffU) <= block[0] >> 16 && (block[1] & block[1] >> 1 & 0x55555555U) != 0;
        }
        return Result<void>();
    };
    TB_TRY(decoder.decode(file, {scan}));
    if (!hasHoles)
        return {};
    texel::ChannelMap map = decoder.swizzle.value_or(texel::ChannelMap{{0, 1, 2, 3}});
    for (int c = 0; c < 4; ++c)
        map[c] = map[c] == 3 ? texel::kChannelOpaque : map[c];
    decoder.swizzle = map;
    return {};
}

} // namespace tb::ktx
