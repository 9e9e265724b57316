#include "edits/ChangedTexels.h"

#include "edits/MipFollowing.h"
#include "model/RegionBounds.h"

#include <algorithm>

namespace tb {

size_t ChangedTexels::indexOf(size_t x, size_t y, size_t z) const
{
    return ((z - m_images.z) * m_images.size.height + y) * m_images.size.width + x;
}

void ChangedTexels::add(const Region& region)
{
    m_isChanged.resize(indexOf(0, 0, m_images.z + m_images.size.depth));
    m_bounds = boundsOf(m_bounds.value_or(region), region);
    for (size_t z = region.z; z < region.z + region.size.depth; ++z) {
        for (size_t y = region.y; y < region.y + region.size.height; ++y)
            std::fill_n(m_isChanged.begin() + static_cast<std::ptrdiff_t>(indexOf(region.x, y, z)), region.size.width,
                        true);
    }
}

void ChangedTexels::forEachRun(const std::function<void(const Region&)>& use) const
{
    if (!m_bounds)
        return;
    const Region& box = *m_bounds;
    const size_t right = box.x + box.size.width;
    for (size_t z = box.z; z < box.z + box.size.depth; ++z) {
        for (size_t y = box.y; y < box.y + box.size.height; ++y) {
            for (size_t x = box.x; x < right; ++x) {
                const size_t left = x;
                while (x < right && m_isChanged[indexOf(x, y, z)])
                    ++x;
                if (x > left)
                    use({box.level, left, y, z, {x - left, 1, 1}});
            }
        }
    }
}

Result<ChangedTexels> ChangedTexels::followInNextLevel(Change& change, PixelWork& work) const
{
    const size_t level = m_images.level + 1;
    ChangedTexels under(overlappedIn(change.descriptor(), level, m_images));
    forEachRun([&](const Region& run) { under.add(overlappedIn(change.descriptor(), level, run)); });
    if (under.m_bounds)
        TB_TRY(under.remake(change, alignedToBlocks(change.descriptor(), *under.m_bounds), work));
    return under;
}

/// One launch for each run would take too long, so it makes all within the bounds, and puts the others back.
Result<void> ChangedTexels::remake(Change& change, const Region& bounds, PixelWork& work) const
{
    const Format format = change.array().format();
    const ArrayRegion target{&change.array(), bounds};
    TB_TRY(change.willWrite({bounds}));
    const HostBuffer kept = TB_TRY(HostBuffer::allocate(packedBytes(format, bounds.size)));
    const HostBuffer made = TB_TRY(HostBuffer::allocate(kept.size()));
    TB_TRY(change.device().readBack(target, kept.bytes(), {.logged = false}));
    const Tags tags = filterTags(change, change.texture().tags);
    TB_TRY(
        work.shrinkPart({target.array, overlappedIn(change.descriptor(), bounds.level - 1, bounds)}, target, tags, {}));
    TB_TRY(change.device().readBack(target, made.bytes(), {.logged = false}));
    forEachRun([&](const Region& run) {
        const Region blocks = alignedToBlocks(change.descriptor(), run);
        const Region within{0, blocks.x - bounds.x, blocks.y - bounds.y, blocks.z - bounds.z, blocks.size};
        copyBox(format, blocks.size, packedStorage(format, bounds.size, made.data(), within),
                packedStorage(format, bounds.size, kept.data(), within));
    });
    TB_TRY(change.device().upload(target, kept.bytes(), {.logged = false}));
    return {};
}

} // namespace tb
