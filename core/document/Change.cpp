#include "document/Change.h"

#include "base/Checked.h"
#include <algorithm>

namespace tb {

Change::Change(Texture texture, SpillStore* store, Device& device, Progress& progress)
    : m_texture(std::move(texture)), m_store(store), m_device(&device), m_progress(&progress)
{
}

Result<void> Change::keep(const Regions& regions)
{
    m_mayHaveWritten = true;
    if (m_store != nullptr)
        std::ranges::move(TB_TRY(readPatches(array(), regions, *m_store, device(), progress())),
                          std::back_inserter(m_patches));
    return {};
}

Result<void> Change::willWrite(const Regions& regions)
{
    Regions blocks;
    for (const Region& region : regions) {
        TB_TRY(checkTexels(descriptor(), region));
        blocks.push_back(alignedToBlocks(descriptor(), region));
    }
    TB_TRY(keep(blocks));
    m_written.insert(m_written.end(), blocks.begin(), blocks.end());
    return {};
}

Result<void> Change::willTouch(const Region& region)
{
    constexpr size_t kTileSide = 64;
    TB_TRY(checkTexels(descriptor(), region));
    const Extent level = descriptor().levelExtent(region.level);
    Regions runs;
    for (size_t z = region.z; z < region.z + region.size.depth; ++z) {
        for (size_t y = region.y / kTileSide * kTileSide; y < region.y + region.size.height; y += kTileSide) {
            // Neighbouring tiles go in one copy.
            bool continuesRun = false;
            for (size_t x = region.x / kTileSide * kTileSide; x < region.x + region.size.width; x += kTileSide) {
                const bool isNew = m_keptTiles.insert({region.level, z, y, x}).second;
                const Extent size{std::min(kTileSide, level.width - x), std::min(kTileSide, level.height - y), 1};
                if (isNew && continuesRun)
                    runs.back().size.width += size.width;
                else if (isNew)
                    runs.push_back({region.level, x, y, z, size});
                continuesRun = isNew;
            }
        }
    }
    TB_TRY(keep(runs));
    m_written.push_back(alignedToBlocks(descriptor(), region));
    return {};
}

} // namespace tb
