#include "measure/Readout.h"

#include "base/Text.h"
#include "document/Texture.h"
#include "model/DescriptorText.h"
#include "model/TexelText.h"
#include "tensor/Slice.h"
#include "texel/Coordinates.h"

namespace tb {
namespace {

std::string directionText(const Descriptor& descriptor, size_t level, texel::Int3 place)
{
    if (!isCube(descriptor.shape()))
        return {};
    const texel::Float4 d = texel::centerOf(place, descriptor.shape(), forKernels(descriptor.levelExtent(level)));
    const float length = std::hypot(d[0], d[1], d[2]);
    return fmt::format(", direction ({:.3f}, {:.3f}, {:.3f})", d[0] / length, d[1] / length, d[2] / length);
}

/// The whole blocks around a region, on the host.
struct HostBlocks {
    Region region;
    std::vector<std::byte> bytes;

    texel::Source<texel::LinearStorage> source(Format format)
    {
        return {packedStorage(format, region.size, bytes.data()), format.forKernels(), forKernels(region.size)};
    }
};

Result<HostBlocks> readBlocks(const Texture& texture, const Region& region, Device& device)
{
    TB_TRY(checkTexels(texture.descriptor(), region));
    HostBlocks blocks{alignedToBlocks(texture.descriptor(), region), {}};
    blocks.bytes.resize(packedBytes(texture.array->format(), blocks.region.size));
    TB_TRY(device.readBack({texture.array.get(), blocks.region}, blocks.bytes, {.logged = false}));
    return blocks;
}

/// The values of one texel's elements, which readElements() has given.
std::vector<std::string> elementTexts(const SliceInfo& slice, const std::byte* elements)
{
    const ElementType scalar = scalarOf(slice.tensor.type);
    std::vector<std::string> texts(slice.channels());
    for (size_t c = 0; c < texts.size(); ++c)
        texts[c] = numberText(scalar, channelOfElements(slice.tensor.type, slice.slicing.part, elements, c));
    return texts;
}

/// Gives a readout the tensor's own index, values and bits.
Result<void> readFromTensor(const TensorSlice& slice, const Region& texel, TexelReadout& readout)
{
    const SliceInfo info = slice.info();
    const Index index = info.indexOf(texel.x, texel.y, texel.z);
    std::vector<std::string> places(index.size());
    for (size_t axis = 0; axis < index.size(); ++axis) {
        const bool hasSeveral = info.slicing.axes[axis] == role::kChannel && info.slicing.channels.size() > 1;
        const bool hasAll =
            info.slicing.channels.size() == info.tensor.shape[axis] && std::ranges::is_sorted(info.slicing.channels);
        places[axis] = !hasSeveral ? std::to_string(index[axis]) : hasAll ? ":" : indexText(info.slicing.channels);
    }
    readout.place += fmt::format(", index [{}]", join(places, ", "));
    if (isNative(info.tensor.type) && info.channels() != 3)
        return {};
    const HostBuffer elements = TB_TRY(readElements(slice, texel));
    readout.values = elementTexts(info, elements.data());
    readout.exact = join(readout.values, ", ");
    readout.isComplex = isComplex(info.tensor.type) && info.slicing.part == ComplexPart::Both;
    const size_t size = elementBytes(scalarOf(info.tensor.type));
    std::vector<std::string> words(elements.size() / size);
    for (size_t word = 0; word < words.size(); ++word) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, elements.data() + word * size, size);
        words[word] = fmt::format("0x{:0{}x}", bits, 2 * size);
    }
    readout.bits = join(words, " ");
    return {};
}

} // namespace

std::string placeText(const Descriptor& descriptor, size_t level, texel::Int3 place)
{
    const std::string within = isOneDimensional(descriptor.shape()) ? fmt::format("x {}", place.x)
                                                                    : fmt::format("x {}, y {}", place.x, place.y);
    return withImageAndLevel(within, descriptor, static_cast<size_t>(place.z), level);
}

const texel::Bits& TexelPatch::at(texel::Int3 place) const
{
    return texels[((place.z - region.z) * region.size.height + place.y - region.y) * region.size.width + place.x -
                  region.x];
}

Result<TexelPatch> readTexels(const Texture& texture, const Region& region, Device& device)
{
    HostBlocks blocks = TB_TRY(readBlocks(texture, region, device));
    const auto source = blocks.source(texture.array->format());
    TexelPatch patch{region, texture.array->format().decoded(), {}};
    for (size_t z = 0; z < region.size.depth; ++z) {
        for (size_t y = 0; y < region.size.height; ++y) {
            for (size_t x = 0; x < region.size.width; ++x) {
                const Extent within{region.x - blocks.region.x + x, region.y - blocks.region.y + y, z};
                patch.texels.push_back(texel::loadDecoded(source, texture.tags.yuvColor(), forKernels(within)));
            }
        }
    }
    return patch;
}

Result<std::vector<texel::Bits>> readTexelsAt(const Texture& texture, const Region& region,
                                              std::span<const texel::Int3> places, Device& device)
{
    HostBlocks blocks = TB_TRY(readBlocks(texture, region, device));
    const auto source = blocks.source(texture.array->format());
    const texel::Int3 corner = forKernels({blocks.region.x, blocks.region.y, blocks.region.z});
    std::vector<texel::Bits> texels;
    texels.reserve(places.size());
    for (const texel::Int3 place : places)
        texels.push_back(texel::loadDecoded(source, texture.tags.yuvColor(),
                                            {place.x - corner.x, place.y - corner.y, place.z - corner.z}));
    return texels;
}

Result<void> addExactTexts(const Texture& texture, TexelPatch& patch)
{
    if (!texture.tensor || !texture.tensor->info().hasOwnType())
        return {};
    const SliceInfo info = texture.tensor->info();
    const HostBuffer elements = TB_TRY(readElements(*texture.tensor, patch.region));
    for (size_t offset = 0; offset < elements.size(); offset += elements.size() / patch.texels.size())
        patch.exact.push_back(join(elementTexts(info, elements.data() + offset), ", "));
    return {};
}

std::string TexelPatch::textAt(texel::Int3 place) const
{
    const texel::Bits& bits = at(place);
    return exact.empty() ? join(numberTexts(format, bits), ", ") : exact[&bits - texels.data()];
}

std::string channelLetters(Format format, const Tags& tags)
{
    const auto count = static_cast<size_t>(format.decoded().channels());
    return count == 2 && tags.grayAlpha ? "YA" : std::string("RGBA", count);
}

std::string TexelReadout::labelledValues() const
{
    if (isComplex)
        return fmt::format("Real {}  Imaginary {}", values[0], values[1]);
    std::vector<std::string> parts;
    parts.reserve(values.size());
    for (size_t c = 0; c < values.size(); ++c)
        parts.push_back(fmt::format("{} {}", channels[c], values[c]));
    return join(parts, "  ");
}

Result<TexelReadout> readTexel(const Texture& texture, size_t level, texel::Int3 place, Device& device)
{
    const Format format = texture.array->format();
    const Region one = regionOfTexel(level, place);
    HostBlocks block = TB_TRY(readBlocks(texture, one, device));
    const auto source = block.source(format);
    const texel::Int3 within = forKernels({one.x - block.region.x, one.y - block.region.y, 0});
    const texel::Bits decoded = texel::loadDecoded(source, texture.tags.yuvColor(), within);
    TexelReadout readout{
        placeText(texture.descriptor(), level, place) + directionText(texture.descriptor(), level, place),
        channelLetters(format, texture.tags), channelTexts(format.decoded(), decoded),
        bitsText(format, source.storage.load(0, 0, 0, 0)), join(numberTexts(format.decoded(), decoded), ", ")};
    if (format.isYuv()) {
        const texel::Float4 codes = texel::loadYuvCodes(source.storage, format.row().yuv, within.x, within.y, 0);
        readout.bits = fmt::format("Y {}  U {}  V {}", codes[0], codes[1], codes[2]);
    }
    if (format.isBlockCompressed())
        readout.block = readBlock(format, source.storage.load(0, 0, 0, 0), within.x, within.y);
    if (texture.tensor)
        TB_TRY(readFromTensor(*texture.tensor, one, readout));
    return readout;
}

} // namespace tb
