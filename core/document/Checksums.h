#pragma once

#include "document/Snapshot.h"

namespace tb {

/// Of the packed bytes of a piece of one image. The value means nothing to another process.
struct Checksum {
    Region region;
    size_t value = 0;

    bool operator==(const Checksum&) const = default;
};

using Checksums = std::vector<Checksum>;

/// Reads regions that cut through no block, and sums them in pieces of about 256 KiB. The pieces depend only on the
/// format and the regions. The copies are not logged.
Result<Checksums> readChecksums(Array& array, const Regions& regions, Device& device, Progress& progress);

/// The first piece that no longer has its checksum.
Result<std::optional<Region>> findAltered(Array& array, const Checksums& checksums, Device& device, Progress& progress);

} // namespace tb
