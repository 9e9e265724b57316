#include "document/Checksums.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "device/Device.h"

#include <algorithm>

namespace tb {
namespace {

Result<void> addChecksums(Array& array, const Slab& slab, MutableBytes room, Device& device, Checksums& checksums)
{
    TB_TRY(device.readBack({&array, slab.region}, room.first(slab.bytes), {.logged = false}));
    const size_t imageBytes = packedLayout(array.format(), slab.region.size).imageBytes;
    const std::vector<Slab> pieces = splitIntoSlabs(array.format(), slab.region, std::min(imageBytes, 256 * kKiB));
    const size_t before = checksums.size();
    checksums.resize(before + pieces.size());
    parallelFor(pieces.size(), divideRoundingUp(kMiB, pieces.front().bytes), [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
            const Slab& piece = pieces[index];
            const std::string_view bytes(reinterpret_cast<const char*>(&room[piece.offset]), piece.bytes);
            checksums[before + index] = {piece.region, std::hash<std::string_view>()(bytes)};
        }
    });
    return {};
}

} // namespace

Result<Checksums> readChecksums(Array& array, const Regions& regions, Device& device, Progress& progress)
{
    std::vector<Slab> slabs;
    for (const Region& region : regions)
        std::ranges::copy(splitIntoSlabs(array.format(), region, 32 * kMiB), std::back_inserter(slabs));
    Checksums checksums;
    if (slabs.empty())
        return checksums;
    const HostBuffer room = TB_TRY(HostBuffer::allocate(std::ranges::max(slabs, {}, &Slab::bytes).bytes));
    for (size_t index = 0; index < slabs.size(); ++index) {
        TB_TRY(progress.advance(static_cast<double>(index), static_cast<double>(slabs.size())));
        TB_TRY(addChecksums(array, slabs[index], room.bytes(), device, checksums));
    }
    return checksums;
}

Result<std::optional<Region>> findAltered(Array& array, const Checksums& checksums, Device& device, Progress& progress)
{
    Regions pieces;
    std::ranges::transform(checksums, std::back_inserter(pieces), &Checksum::region);
    const Checksums now = TB_TRY(readChecksums(array, pieces, device, progress));
    const auto altered = std::ranges::mismatch(checksums, now).in1;
    return altered != checksums.end() ? std::optional(altered->region) : std::nullopt;
}

} // namespace tb
