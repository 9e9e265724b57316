#include "cpu/KernelRow.h"

#include <algorithm>

namespace tb::cpu {

[[gnu::flatten]] std::uint32_t runRow(const texel::PanoramaToCube kernel, const Operands operands, texel::Site site,
                                      int columns)
{
    const texel::Source<texel::LinearStorage>& source = operands.source;
    if (kernel.samples > 1 || kernel.light.srgbChannels > 0 ||
        source.storage.planes[0].elementBytes != sizeof(texel::Float4) || source.format.encoding != Encoding::F32)
        return runRow<texel::PanoramaToCube>(kernel, operands, site, columns);

    // Apart from the loads, the arc tangents of many texels overlap; and so do the loads, apart from those.
    constexpr int kRun = 64;
    std::uint32_t clamped = 0;
    for (int first = 0; first < columns; first += kRun) {
        texel::Float3 positions[kRun];
        const int count = std::min(kRun, columns - first);
        for (int i = 0; i < count; ++i) {
            positions[i] = kernel.positionOf(texel::texelToDirection(site.z, static_cast<float>(first + i) + 0.5F,
                                                                     static_cast<float>(site.y) + 0.5F, site.size.x),
                                             source.size);
        }
        for (int i = 0; i < count; ++i) {
            const texel::Float4 value = kernel.blendAt(positions[i], source.size, [&](int column, int row) {
                texel::Float4 codes;
                std::memcpy(&codes, source.storage.planes[0].at(column, row, 0), sizeof codes);
                return codes;
            });
            operands.target.store(0, first + i, site.y, site.z, kernel.conversion(value, clamped));
        }
    }
    return clamped;
}

} // namespace tb::cpu
