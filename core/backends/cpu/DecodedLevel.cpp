#include "cpu/DecodedLevel.h"

#include "base/Checked.h"
#include "base/Parallel.h"

namespace tb::cpu {

void DecodedLevel::invalidate(const Region& region)
{
    constexpr size_t kMostStaleRegions = 256;
    if (m_stale.size() == kMostStaleRegions)
        *this = {};
    else if (m_texels.size() > 0)
        m_stale.push_back(region);
}

const texel::LinearStorage* DecodedLevel::refreshed(const HostImage& image, size_t level,
                                                    const texel::YuvDisplay& display)
{
    const Format halves(Encoding::F16, 4);
    const Region whole = wholeLevel(image.descriptor(), level);
    if (m_texels.size() == 0 || display != m_display) {
        *this = {};
        constexpr size_t kMostBytes = 256 * kMiB;
        if (packedBytes(halves, whole.size) <= kMostBytes)
            m_texels = HostBuffer::allocate(packedBytes(halves, whole.size)).value_or(HostBuffer());
        if (m_texels.size() == 0)
            return nullptr;
        m_storage = packedStorage(halves, whole.size, m_texels.data());
        m_display = display;
        m_stale = {whole};
    }
    const texel::Source<texel::LinearStorage> source{image.storage(whole), image.descriptor().format.forKernels(),
                                                     forKernels(whole.size)};
    for (const Region& region : std::exchange(m_stale, {})) {
        parallelFor(region.size.height * region.size.depth, 8, [&](size_t begin, size_t end) {
            for (size_t row = begin; row < end; ++row) {
                texel::Int3 at =
                    forKernels({region.x, region.y + row % region.size.height, region.z + row / region.size.height});
                for (; at.x < static_cast<int>(region.x + region.size.width); ++at.x) {
                    const texel::Float4 value = texel::fetchDecoded(source, display, at);
                    texel::Bits fields;
                    for (int c = 0; c < 4; ++c)
                        fields[c] = texel::floatToHalf(value[c]);
                    m_storage.store(0, at.x, at.y, at.z, texel::packFields(Encoding::F16, fields));
                }
            }
        });
    }
    return &m_storage;
}

} // namespace tb::cpu
