#include "recovery/JournalPlan.h"

#include "document/Snapshot.h"
#include "document/Texture.h"
#include "model/RegionBounds.h"
#include "recovery/TensorJournal.h"

#include <algorithm>

namespace tb {
namespace {

/// An edit of this size leaves the device in one step, before the next edit can hold it up.
constexpr size_t kJournalStepBytes = 256 * kMiB;
constexpr size_t kJournalSlabBytes = 32 * kMiB;

} // namespace

Result<HostBuffer> readJournalStep(const JournalStep& step, const Texture& texture, Device& device)
{
    Regions regions = step.changes;
    if (step.baseSlab)
        regions.push_back(*step.baseSlab);
    HostBuffer buffer = TB_TRY(HostBuffer::allocate(step.bytes));
    MutableBytes left = buffer.bytes();
    for (const Region& region : regions) {
        const size_t bytes =
            texture.tensor ? region.size.height * kTensorPageBytes : packedBytes(texture.array->format(), region.size);
        if (texture.tensor)
            TB_TRY(readPages(texture.tensor->tensor, region, left.first(bytes)));
        else
            TB_TRY(device.readBack({texture.array.get(), region}, left.first(bytes), {.logged = false}));
        left = left.subspan(bytes);
    }
    return buffer;
}

JournalPlan::JournalPlan(const Descriptor& descriptor, bool startsFromSource)
    : m_descriptor(descriptor), m_hasStart(startsFromSource)
{
    planBase();
}

void JournalPlan::planBase()
{
    m_bytesSinceBase = 0;
    for (const Region& level : wholeArray(m_descriptor)) {
        for (const Slab& slab : splitIntoSlabs(m_descriptor.format, level, kJournalSlabBytes))
            m_baseLeft.push_back(slab.region);
    }
}

void JournalPlan::noteWritten(const Regions& regions)
{
    for (const Region& region : regions)
        add(region);
}

/// The dabs of a stroke overlap, so regions are joined wherever the box around two is no larger than both.
void JournalPlan::add(Region region)
{
    std::erase_if(m_waiting, [&](const Region& other) {
        const Region box = boundsOf(region, other);
        const bool joins = region.level == other.level && texelsIn(box) <= texelsIn(region) + texelsIn(other);
        region = joins ? box : region;
        return joins;
    });
    m_waiting.push_back(region);
}

JournalStep JournalPlan::takeStep()
{
    // So that many small changes cause a new base too, each step counts for at least a few blocks of the disk.
    constexpr size_t kLeastStepCost = 64 * kKiB;
    const Format format = m_descriptor.format;
    JournalStep step;
    while (!m_waiting.empty() && step.bytes < kJournalStepBytes) {
        const std::vector<Slab> slabs = splitIntoSlabs(format, m_waiting.front(), kJournalSlabBytes);
        m_waiting.pop_front();
        for (auto slab = slabs.rbegin(); slab + 1 != slabs.rend(); ++slab)
            m_waiting.push_front(slab->region);
        step.changes.push_back(slabs.front().region);
        step.bytes += slabs.front().bytes;
    }
    step.endsChanges = !step.changes.empty() && m_waiting.empty();
    m_bytesSinceBase += step.changes.empty() ? 0 : std::max(step.bytes, kLeastStepCost);
    if (m_baseLeft.empty() && m_bytesSinceBase > 2 * arrayBytes(m_descriptor) + 16 * kMiB)
        planBase();
    if (m_waiting.empty() && !m_baseLeft.empty()) {
        step.baseSlab = m_baseLeft.front();
        step.bytes += packedBytes(format, step.baseSlab->size);
        m_baseLeft.pop_front();
        step.endsBase = m_baseLeft.empty();
        m_hasStart = m_hasStart || step.endsBase;
    }
    return step;
}

} // namespace tb
