#include "io/codecs/Codecs.h"
#include "io/mobile/Astc.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace tb {
namespace {

struct AstcHeader {
    std::array<char, 4> signature;
    std::uint8_t blockWidth, blockHeight, blockDepth;
    std::array<std::array<std::uint8_t, 3>, 3> sides; ///< Width, height and depth, of 24 bits each.

    size_t side(size_t axis) const { return sides[axis][0] | sides[axis][1] << 8 | sides[axis][2] << 16; }
};
static_assert(sizeof(AstcHeader) == 16);

Result<Decoder> openAstc(const InputFile& file, const ReadOptions& /*options*/)
{
    const auto header = TB_TRY(file.readValue<AstcHeader>(0));
    if (header.blockDepth > 1)
        return mobile::refuseAstc3d();
    const mobile::AstcFootprint footprint{header.blockWidth, header.blockHeight};
    if (std::ranges::count(mobile::kAstcFootprints, footprint) == 0)
        return fail(ErrorKind::DamagedFile, "The header gives blocks of {}x{}, which ASTC does not have.",
                    footprint.width, footprint.height);
    const Extent size{header.side(0), header.side(1), header.side(2)};
    if (std::min({size.width, size.height, size.depth}) == 0)
        return fail(ErrorKind::DamagedFile, "The header gives a size of 0.");

    // The file names no profile. Linear and sRGB decoding differ by rounding alone, and linear keeps more bits.
    mobile::BlockCodec codec = mobile::astcCodec(footprint, mobile::AstcProfile::Linear);
    TB_TRY(file.require(sizeof header, codec.storedBytes(size)));
    const bool isHdr = TB_TRY(mobile::hasHdrBlocks(file, sizeof header, codec.storedBytes(size), footprint));
    if (isHdr)
        codec = mobile::astcCodec(footprint, mobile::AstcProfile::Hdr);

    Decoder decoder;
    decoder.descriptor = Descriptor::of(size.depth > 1 ? Shape::ThreeD : Shape::TwoD, size, 1, codec.format);
    decoder.tags = isHdr ? guessedTags(codec.format) : pictureTags();
    decoder.notes.emplace_back(mobile::decodedNote(codec.name, codec.format));
    decoder.decode = [codec, images = wholeLevel(decoder.descriptor)](const InputFile& input,
                                                                      const TexelSink& sink) -> Result<void> {
        const mobile::DecodeBlocks decode = TB_TRY(codec.makeDecoder());
        return mobile::decodeBlockImages(readingPlain(input), sizeof(AstcHeader), sink, codec, decode, images);
    };
    return decoder;
}

} // namespace

Reader astcReader()
{
    return {"ASTC", {".astc"}, [](std::string_view head) { return head.starts_with("\x13\xab\xa1\x5c"); }, openAstc};
}

} // namespace tb
