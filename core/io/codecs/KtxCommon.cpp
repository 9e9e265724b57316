#include "io/codecs/KtxCommon.h"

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
        const std::string_view value = entry.substr(keyEnd + 1);
        metadata[toLower(entry.substr(0, keyEnd))] = value.substr(0, value.find('\0'));
        rest.remove_prefix(std::min(rest.size(), sizeof length + roundUp(length, 4)));
    }
    return metadata;
}

} // namespace tb::ktx
