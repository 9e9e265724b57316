#include "device/LiveArrays.h"

#include "device/Device.h"

namespace tb {

ArrayPtr LiveArrays::track(ArrayPtr array)
{
    const std::scoped_lock lock(m_mutex);
    Array* const tracked = array.get();
    const auto entry = m_entries.insert(m_entries.end(), {tracked, {}});
    return {tracked, [self = shared_from_this(), entry, owner = std::move(array)](Array*) mutable {
                const std::scoped_lock removing(self->m_mutex);
                self->m_entries.erase(entry);
                owner.reset();
            }};
}

Result<void> LiveArrays::checkOnDevice() const
{
    if (m_areParked)
        return fail(ErrorKind::DeviceError, "The arrays wait in host memory, because the device did not take them back "
                                            "after its reset. Reset it again.");
    return {};
}

Result<void> LiveArrays::park(Device& device, const Progress& progress)
{
    for (Entry& entry : m_entries) {
        entry.parked = TB_TRY(HostImage::allocate(entry.array->descriptor()));
        for (size_t level = 0; level < entry.array->descriptor().levelCount(); ++level) {
            TB_TRY(progress.check());
            TB_TRY(device.readBack(wholeLevel(*entry.array, level), entry.parked->level(level), {.logged = false}));
        }
    }
    return {};
}

Result<void> LiveArrays::bringBack(Device& device)
{
    for (const Entry& entry : m_entries) {
        for (size_t level = 0; level < entry.array->descriptor().levelCount(); ++level)
            TB_TRY(device.upload(wholeLevel(*entry.array, level), entry.parked->level(level), {.logged = false}));
    }
    return {};
}

Result<void> LiveArrays::carryAcross(const Restart& restart, Device& device, const Progress& progress)
{
    const std::scoped_lock lock(m_mutex);
    Result<void> outcome = m_areParked ? Result<void>() : park(device, progress);
    if (outcome) {
        std::vector<Array*> arrays;
        for (const Entry& entry : m_entries)
            arrays.push_back(entry.array);
        m_areParked = false;
        outcome = restart(arrays).and_then([&] { return bringBack(device); });
        m_areParked = !outcome;
    }
    if (!m_areParked) {
        for (Entry& entry : m_entries)
            entry.parked.reset();
    }
    return outcome;
}

} // namespace tb
