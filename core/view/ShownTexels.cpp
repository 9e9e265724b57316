#include "view/ShownTexels.h"

#include "document/Texture.h"
#include "measure/Readout.h"
#include "pixels/PixelWork.h"
#include "view/Pairing.h"

namespace tb {
namespace {

/// The stored blocks that one side of a subtraction needs for a region.
class OperandCopy {
public:
    Result<void> read(Array& array, const texel::Subtraction::Operand& operand, const Region& region, Device& device)
    {
        const Region blocks =
            alignedToBlocks(array.descriptor(), unflipped(array.descriptor(), region, operand.remap.orientation));
        m_bytes.resize(packedBytes(array.format(), blocks.size));
        TB_TRY(device.readBack({&array, blocks}, m_bytes, {.logged = false}));
        m_source = {packedStorage(array.format(), blocks.size, m_bytes.data()), array.format().forKernels(),
                    forKernels(blocks.size)};
        m_corner = forKernels({blocks.x, blocks.y, blocks.z});
        return {};
    }

    /// `at` is counted in the level.
    texel::Bits load(const texel::Subtraction::Operand& operand, texel::Int3 at) const
    {
        return operand.load(m_source, {at.x - m_corner.x, at.y - m_corner.y, at.z - m_corner.z});
    }

private:
    std::vector<std::byte> m_bytes;
    texel::Source<texel::LinearStorage> m_source{};
    texel::Int3 m_corner{};
};

} // namespace

Result<TexelPatch> readShownTexels(std::span<const Texture> sources, const Layer& layer, const Region& region,
                                   Device& device)
{
    if (!layer.difference)
        return readTexels(sources[layer.source], region, device);
    const texel::Subtraction& subtraction = layer.difference->subtraction;
    std::array<OperandCopy, 2> copies;
    TB_TRY(copies[0].read(*sources[layer.source].array, subtraction.operands[0], region, device));
    TB_TRY(copies[1].read(*sources[layer.difference->subtrahend].array, subtraction.operands[1], region, device));
    const auto load = [&](int side, texel::Int3 at) { return copies[side].load(subtraction.operands[side], at); };

    const texel::Int3 size = forKernels(sources[layer.source].descriptor().levelExtent(region.level));
    TexelPatch patch{region, differenceFormat(), {}};
    for (size_t z = region.z; z < region.z + region.size.depth; ++z) {
        for (size_t y = region.y; y < region.y + region.size.height; ++y) {
            for (size_t x = region.x; x < region.x + region.size.width; ++x)
                patch.texels.push_back(
                    {{texel::bitCast<std::uint32_t>(subtraction.errorAt(forKernels({x, y, z}), size, load))}});
        }
    }
    return patch;
}

Tags shownTags(std::span<const Texture> sources, const Layer& layer)
{
    return layer.difference ? Tags() : sources[layer.source].tags;
}

} // namespace tb
