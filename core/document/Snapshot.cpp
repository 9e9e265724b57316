#include "document/Snapshot.h"

#include "base/Checked.h"
#include "document/SliceTexture.h"

#include <algorithm>

namespace tb {

Regions wholeArray(const Descriptor& descriptor)
{
    Regions levels(descriptor.levelCount());
    for (size_t level = 0; level < levels.size(); ++level)
        levels[level] = wholeLevel(descriptor, level);
    return levels;
}

Result<Patches> readPatches(Array& array, const Regions& regions, SpillStore& store, Device& device, Progress& progress)
{
    std::vector<Slab> slabs;
    for (const Region& region : regions) {
        TB_TRY(checkRegion(array.descriptor(), region));
        std::ranges::copy(splitIntoSlabs(array.format(), region, 64 * kMiB), std::back_inserter(slabs));
    }
    Patches patches;
    for (const Slab& slab : slabs) {
        // Small ones do not stop for a frame, which would show a brush's dab one frame late.
        TB_TRY(slab.bytes < kMiB
                   ? progress.check()
                   : progress.advance(static_cast<double>(patches.size()), static_cast<double>(slabs.size())));
        HostBuffer bytes = TB_TRY(HostBuffer::allocate(slab.bytes));
        TB_TRY(device.readBack({&array, slab.region}, bytes.bytes(), {.logged = false}));
        SpillBufferPtr kept = TB_TRY(store.keep(std::move(bytes)));
        patches.push_back({slab.region, std::move(kept)});
    }
    return patches;
}

Result<void> writePatches(Array& array, const Patches& patches, Device& device)
{
    for (auto patch = patches.rbegin(); patch != patches.rend(); ++patch) {
        const auto bytes = TB_TRY(patch->bytes->read());
        TB_TRY(device.upload({&array, patch->region}, bytes->bytes(), {.logged = false}));
    }
    return {};
}

Result<Snapshot> takeSnapshot(const Texture& texture, SpillStore& store, Device& device, Progress& progress)
{
    if (texture.tensor)
        return Snapshot{texture.descriptor(), texture.tags, {}, texture.tensor};
    Patches patches = TB_TRY(readPatches(*texture.array, wholeArray(texture.descriptor()), store, device, progress));
    return Snapshot{texture.descriptor(), texture.tags, std::move(patches)};
}

Result<Texture> restoreSnapshot(const Snapshot& snapshot, Device& device)
{
    if (Progress unseen; snapshot.tensor)
        return showSlice(*snapshot.tensor, snapshot.tags, device, unseen);
    const ArrayPtr array = TB_TRY(device.create(snapshot.descriptor));
    TB_TRY(writePatches(*array, snapshot.patches, device));
    return Texture{array, snapshot.tags};
}

} // namespace tb
