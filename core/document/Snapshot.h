#pragma once

#include "document/SpillStore.h"
#include "model/Layout.h"
#include "model/Tags.h"

namespace tb {

class Array;
class Device;
class Progress;
struct TensorSlice;
struct Texture;

/// The packed bytes of a region as they once were.
struct Patch {
    Region region;
    SpillBufferPtr bytes;
};

using Patches = std::vector<Patch>;
using Regions = std::vector<Region>;

/// Every level, whole.
Regions wholeArray(const Descriptor& descriptor);

/// Reads regions that cut through no block. The copies here are not logged.
Result<Patches> readPatches(Array& array, const Regions& regions, SpillStore& store, Device& device,
                            Progress& progress);
/// Writes the last patch first, so that where they overlap the oldest bytes stand. It cannot be cancelled.
Result<void> writePatches(Array& array, const Patches& patches, Device& device);

/// A whole array away from its device. Copies share the bytes.
struct Snapshot {
    Descriptor descriptor;
    Tags tags;
    Patches patches;
    std::shared_ptr<const TensorSlice> tensor; ///< In the place of the patches, for an array that shows one.
};

Result<Snapshot> takeSnapshot(const Texture& texture, SpillStore& store, Device& device, Progress& progress);
/// A new array, on any device.
Result<Texture> restoreSnapshot(const Snapshot& snapshot, Device& device);

} // namespace tb
