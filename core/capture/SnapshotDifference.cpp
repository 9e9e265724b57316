#include "capture/SnapshotDifference.h"

#include "capture/SnapshotValues.h"
#include "tensor/TensorDifference.h"

#include <map>

namespace tb {
namespace {

/// Makes the elements equal that neither run has written. Leftovers that are 0 look like results.
Result<std::array<Tensor, 2>> withoutLeftovers(const std::array<Tensor, 2>& tensors,
                                               const std::array<BufferLayout, 2>& layouts,
                                               const std::array<const CapturedSnapshot*, 2>& snapshots)
{
    const size_t size = elementBytes(layouts[0].type);
    std::array<HostBuffer, 2> elements;
    std::array<std::vector<bool>, 2> isUnwritten;
    for (size_t side = 0; side < 2; ++side) {
        elements[side] = TB_TRY(HostBuffer::allocate(tensors[side].info().bytes()));
        TB_TRY(tensors[side].read(0, elements[side].bytes()));
        isUnwritten[side].resize(layouts[side].info().count());
        forElementsWithin(layouts[side], snapshots[side]->unwritten, [&](size_t first, size_t count) {
            std::fill_n(isUnwritten[side].begin() + static_cast<std::ptrdiff_t>(first), count, true);
        });
    }
    for (size_t position = 0; position < isUnwritten[0].size(); ++position) {
        const auto bytesOf = [&](size_t side) { return elements[side].bytes().subspan(position * size, size); };
        const auto isLeftover = [&](size_t side) {
            return isUnwritten[side][position] ||
                   std::ranges::count(bytesOf(side), std::byte{0}) == std::ssize(bytesOf(side));
        };
        if ((isUnwritten[0][position] || isUnwritten[1][position]) && isLeftover(0) && isLeftover(1))
            std::ranges::copy(bytesOf(0), bytesOf(1).begin());
    }
    return std::array{Tensor(tensors[0].info(), std::move(elements[0])),
                      Tensor(tensors[1].info(), std::move(elements[1]))};
}

/// Tells the addresses within a run's buffers from other values.
class Addresses {
public:
    explicit Addresses(const Capture& capture)
    {
        for (const CapturedResource& resource : capture.resources) {
            if (const std::optional<CapturedBuffer>& buffer = resource.buffer)
                m_ends[buffer->address] = std::max(m_ends[buffer->address], buffer->address + buffer->bytes);
        }
    }

    bool holds(std::uint64_t value) const
    {
        const auto after = m_ends.upper_bound(value);
        return after != m_ends.begin() && value <= std::prev(after)->second;
    }

private:
    std::map<std::uint64_t, std::uint64_t> m_ends;
};

/// A table of pointers differs from run to run. Unless the byte at `worst` is of a pointer in both, it returns nothing.
Result<std::optional<Tensor>> withFirstAddresses(const std::array<Tensor, 2>& tensors, size_t worst,
                                                 const std::array<const Capture*, 2>& captures)
{
    const size_t bytes = tensors[0].info().bytes();
    const std::array addresses{Addresses(*captures[0]), Addresses(*captures[1])};
    for (size_t side = 0; side < 2; ++side) {
        std::array<std::uint64_t, 2> pair{};
        const size_t start = worst / sizeof pair * sizeof pair;
        TB_TRY(tensors[side].read(start,
                                  std::as_writable_bytes(std::span(pair)).first(std::min(sizeof pair, bytes - start))));
        if (!addresses[side].holds(pair[(worst - start) / 8]))
            return std::nullopt;
    }
    std::array<HostBuffer, 2> elements;
    for (size_t side = 0; side < 2; ++side) {
        elements[side] = TB_TRY(HostBuffer::allocate(bytes));
        TB_TRY(tensors[side].read(0, elements[side].bytes()));
    }
    const auto* first = reinterpret_cast<const std::uint64_t*>(elements[0].data());
    auto* second = reinterpret_cast<std::uint64_t*>(elements[1].data());
    for (size_t index = 0; index < bytes / 8; ++index)
        second[index] =
            addresses[0].holds(first[index]) && addresses[1].holds(second[index]) ? first[index] : second[index];
    return Tensor(tensors[1].info(), std::move(elements[1]));
}

Result<SnapshotDifference> subtractInLayout(const std::array<const Capture*, 2>& captures, const CapturedSnapshot& own,
                                            const CapturedSnapshot& other)
{
    const Capture& capture = *captures[0];
    Progress unseen;
    // Both are read in the first run's layout, since a guess may depend on the values.
    const bool sharesLayout =
        own.bytes && other.bytes && own.bytes->layout.end() <= other.bytes->count &&
        (own.bytes->count == other.bytes->count || capture.resources[own.resource].buffer->isInPool);
    const Tensor first = TB_TRY(openSnapshot(own, unseen));
    const Tensor second =
        TB_TRY(sharesLayout ? openBuffer(*other.bytes, own.bytes->layout) : openSnapshot(other, unseen));
    if (first.info().type != second.info().type || first.info().shape != second.info().shape)
        return SnapshotDifference{
            std::nullopt,
            {},
            fmt::format("is {} in one run and {} in the other", summary(first.info()), summary(second.info()))};

    std::array tensors{first, second};
    const BufferLayout flat{first.info().type, {first.info().count()}, "w"};
    const auto layoutOf = [&](const CapturedSnapshot& snapshot) {
        return snapshot.bytes ? snapshot.bytes->layout : flat;
    };
    if (!own.unwritten.empty() || !other.unwritten.empty())
        tensors =
            TB_TRY(withoutLeftovers(tensors, {layoutOf(own), layoutOf(sharesLayout ? own : other)}, {&own, &other}));
    TensorDifference found = TB_TRY(subtractTensors(tensors[0], tensors[1], unseen));
    if (own.bytes && found.worst && found.maxAbs != 0) {
        const size_t worst = found.worst->position * elementBytes(flat.type);
        if (const std::optional<Tensor> alike = TB_TRY(withFirstAddresses(tensors, worst, captures)))
            found = TB_TRY(subtractTensors(tensors[0], *alike, unseen));
    }
    if (!found.worst || found.maxAbs == 0)
        return SnapshotDifference();
    const ElementType scalar = scalarOf(flat.type);
    SnapshotDifference difference{found.maxAbs, first.info().indexOf(found.worst->position)};
    if (const CapturedResource& resource = capture.resources[own.resource]; resource.descriptor) {
        const std::optional<BufferLayout> level = layoutOfArray(resource);
        // The bytes of blocks are no values, and so no tolerance holds for them.
        if (!level)
            return SnapshotDifference{std::nullopt, {}, "differs"};
        difference.index = level->indexAt(found.worst->position * elementBytes(flat.type));
    }
    difference.text = fmt::format("differs by {:.6g} {}: {} against {}", static_cast<double>(found.maxAbs),
                                  difference.index ? "at " + indexText(*difference.index) : "in a coarser level",
                                  numberText(scalar, found.worst->first), numberText(scalar, found.worst->second));
    return difference;
}

} // namespace

Result<SnapshotDifference> subtractSnapshots(const std::array<const Capture*, 2>& captures, const CapturedSnapshot& own,
                                             const CapturedSnapshot& other)
{
    if (own.storedFile().filename() == other.storedFile().filename())
        return SnapshotDifference();
    SnapshotDifference found = TB_TRY(subtractInLayout(captures, own, other));
    if (!own.bytes || !other.bytes || own.bytes->count != other.bytes->count)
        return found;
    const CapturedBuffer& buffer = *captures[0]->resources[own.resource].buffer;
    if (!buffer.chosen || buffer.isInPool)
        return found;
    // A layout that the user has chosen may begin late or end early.
    const BufferLayout& layout = own.bytes->layout;
    const size_t size = elementBytes(layout.type);
    for (const auto& [begin, end] : {std::pair(size_t{0}, layout.offset), {layout.end(), own.bytes->count}}) {
        if (end < begin + size)
            continue;
        CapturedSnapshot rest = own;
        rest.bytes->layout = {layout.type, {(end - begin) / size}, "w", begin};
        const SnapshotDifference beside = TB_TRY(subtractInLayout(captures, rest, other));
        if (beside.maxAbs.value_or(0) > found.maxAbs.value_or(INFINITY))
            found = {beside.maxAbs,
                     {},
                     fmt::format("differs by {:.6g} outside its layout, at byte {}",
                                 static_cast<double>(*beside.maxAbs),
                                 begin + beside.index.value_or(Index{0}).front() * size)};
    }
    return found;
}

} // namespace tb
