#include "bench/CopyMemory.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/SystemMemory.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

/// Each word depends on its place and level, so a copy that lands in the wrong place is found.
void writeCopyPattern(MutableBytes bytes, size_t level)
{
    parallelFor(divideRoundingUp(bytes.size(), 8), kMiB, [=](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
            const std::uint64_t word = (index + 1) * 0x9e3779b97f4a7c15U + level * 0x0101010101010101U;
            if (index * 8 + 8 <= bytes.size())
                std::memcpy(&bytes[index * 8], &word, 8);
            else
                std::memcpy(&bytes[index * 8], &word, bytes.size() % 8);
        }
    });
}

/// An array without mips that has the size of one level.
Descriptor levelAlone(Descriptor descriptor, size_t level)
{
    const Extent size = descriptor.levelExtent(level);
    descriptor.width = size.width;
    descriptor.height = std::min(descriptor.height, size.height);
    descriptor.depth = std::min(descriptor.depth, size.depth);
    descriptor.mipLevels = 0;
    return descriptor;
}

} // namespace

AllocationRegion CopyMemory::Level::at(Region region) const
{
    region.level = memory->array ? index : 0;
    return {memory.get(), region};
}

Result<Allocation> CopyMemory::allocate(MemoryKind kind, const Descriptor& descriptor)
{
    const size_t bytes = arrayBytes(descriptor);
    const auto room = [&] {
        return isOnHost(kind) ? availableHostMemory() : m_device.memory().value_or(MemoryUse{}).free;
    };
    const auto freeIdle = [this] {
        std::erase_if(m_kept, [](const auto& kept) { return kept.second.use_count() == 1; });
    };
    if (bytes > room() / 4)
        freeIdle();
    if (const size_t free = room(); bytes > free / 4 * 3)
        return fail(ErrorKind::OutOfMemory, "The {} has {} free.", isOnHost(kind) ? "host" : "device",
                    formatBytes(free));

    Result<Allocation> allocated = m_device.copyEngine().allocate(kind, descriptor);
    if (!allocated && isOnHost(kind) && kind != MemoryKind::Pageable) {
        // A system may cap the pinned memory far below what is free, as WSL2 does.
        freeIdle();
        allocated = m_device.copyEngine().allocate(kind, descriptor);
        m_wasRefusedPinning = !allocated;
    }
    return allocated;
}

Result<CopyMemory::Level> CopyMemory::acquire(MemoryKind kind, Role role, size_t level)
{
    const bool holdsAll = kind == MemoryKind::Array;
    const std::tuple key(kind, role, holdsAll ? 0 : level);
    if (const auto kept = m_kept.find(key); kept != m_kept.end())
        return Level{kept->second, level};
    const auto made =
        std::make_shared<Allocation>(TB_TRY(allocate(kind, holdsAll ? m_descriptor : levelAlone(m_descriptor, level))));
    if (role == Role::Pattern)
        writeCopyPattern(Level{made}.bytes(), level);
    const size_t end = holdsAll ? m_descriptor.levelCount() : level + 1;
    for (size_t held = std::get<size_t>(key); role == Role::Source && held < end; ++held) {
        const Level pattern = TB_TRY(acquire(MemoryKind::Pageable, Role::Pattern, held));
        TB_TRY(transfer({made, held}, Direction::Upload, pattern));
    }
    return Level{m_kept[key] = made, level};
}

Result<CopyMemory::Levels> CopyMemory::prepare(MemoryKind kind, Role role, size_t count)
{
    Levels levels;
    for (size_t level = 0; level < count; ++level) {
        levels.push_back(TB_TRY(acquire(kind, role, level)));
        if (role != Role::Target)
            continue;
        const Level zeros = TB_TRY(acquire(MemoryKind::Pageable, Role::Readout, level));
        std::ranges::fill(zeros.bytes(), std::byte{0});
        TB_TRY(transfer(levels.back(), Direction::Upload, zeros));
    }
    return levels;
}

Result<void> CopyMemory::transfer(const Level& level, Direction direction, const Level& host)
{
    const bool isUpload = direction == Direction::Upload;
    const Allocation& from = *(isUpload ? host : level).memory;
    const Allocation& to = *(isUpload ? level : host).memory;
    if (isOnHost(level.memory->kind)) {
        parallelFor(from.bytes(), kMiB, [&](size_t begin, size_t end) {
            std::memcpy(to.address + begin, from.address + begin, end - begin);
        });
        return {};
    }
    if (CopyEngine& engine = m_device.copyEngine(); !level.memory->array)
        return engine.copy(TB_TRY(engine.plan(wholeOf(from), wholeOf(to))));
    TB_TRY(isUpload ? m_device.upload(level.inArray(), host.bytes(), {.logged = false})
                    : m_device.readBack(level.inArray(), host.bytes(), {.logged = false}));
    return {};
}

Result<bool> CopyMemory::verifyLevel(const Level& target, const Region& region, bool wasSet)
{
    const Level found = TB_TRY(acquire(MemoryKind::Pageable, Role::Readout, target.index));
    const Level pattern = TB_TRY(acquire(MemoryKind::Pageable, Role::Pattern, target.index));
    TB_TRY(transfer(target, Direction::ReadBack, found));
    // Rows that are right are cleared, so that in the end all must be zero.
    const texel::LinearStorage got = found.at(region).storage();
    const texel::LinearStorage expected = pattern.at(region).storage();
    const PackedLayout layout = packedLayout(m_descriptor.format, region.size);
    for (size_t plane = 0; plane < layout.planeCount; ++plane) {
        const size_t length = layout.planes[plane].rowBytes;
        const std::vector<std::byte> set(wasSet ? length : 0, kSetByte);
        const auto rows = static_cast<int>(layout.planes[plane].rows);
        for (int row = 0; row < rows * static_cast<int>(region.size.depth); ++row) {
            unsigned char* bytes = got.planes[plane].at(0, row % rows, row / rows);
            if (std::memcmp(bytes,
                            wasSet ? static_cast<const void*>(set.data())
                                   : expected.planes[plane].at(0, row % rows, row / rows),
                            length) != 0)
                return false;
            std::memset(bytes, 0, length);
        }
    }
    const MutableBytes rest = found.bytes();
    return rest[0] == std::byte{0} && std::memcmp(rest.data(), rest.data() + 1, rest.size() - 1) == 0;
}

Result<bool> CopyMemory::verify(const Levels& target, std::span<const Region> regions, bool wasSet)
{
    bool isRight = true;
    for (const Level& level : target)
        isRight = TB_TRY(verifyLevel(level, regions[level.index], wasSet)) && isRight;
    return isRight;
}

} // namespace tb
