#include "app/cli/Invocation.h"

#include "app/Backends.h"
#include "base/Checked.h"
#include "batch/Conversion.h"
#include "io/InputFile.h"
#include "limits/Profiles.h"
#include "model/Profile.h"

namespace tb::cli {

Options deviceOption()
{
    return {{"--device", "DEVICE", "auto (CUDA if present, else the CPU), cpu, cuda:N or opencl:N"}};
}

Options limitsOptions()
{
    return deviceOption() +
           Options{{"--profile", "PROFILE",
                    "Instead of a device: a card (rtx4090), a compute capability (8.6), or a file from limits --json"}};
}

Options forceOption()
{
    return {{"--force", "", "Replace existing files"}};
}

Invocation::Invocation(Arguments arguments, Report& report, Progress& progress)
    : m_arguments(std::move(arguments)), m_report(report), m_progress(progress)
{
}

Invocation::Invocation(Arguments arguments, Report& report, const FileContext& ofBatch)
    : m_arguments(std::move(arguments)), m_report(report), m_progress(ofBatch.progress), m_ofBatch(&ofBatch)
{
}

Result<Device*> Invocation::deviceOr(const std::string& fallback)
{
    if (m_ofBatch != nullptr)
        return &m_ofBatch->device;
    if (!m_device) {
        Notes notes;
        auto opened = openDevice(allBackends(), m_arguments.text("--device", fallback), notes);
        m_report.notes(notes);
        m_device = TB_TRY(std::move(opened));
        m_device->setTransferListener([this](const TransferRecord& transfer) { m_transfers.push_back(transfer); });
        m_report.json()["device"] = m_device->info().id;
    }
    return m_device.get();
}

Result<Limits> Invocation::limits()
{
    if (!m_arguments.has("--profile"))
        return TB_TRY(device())->limits();
    // The answer comes from the profile, but a device that is named must still exist.
    if (m_arguments.has("--device"))
        TB_TRY(device());
    const std::string profile = m_arguments.text("--profile");
    m_report.json()["profile"] = profile;
    return readProfile(profile);
}

Result<void> Invocation::claim(const ExportPlan& plan) const
{
    return m_ofBatch != nullptr ? m_ofBatch->claim(plan) : Result<void>();
}

void Invocation::reportTransfers()
{
    Json& list = m_report.json()["transfers"] = Json::array();
    std::map<Direction, std::vector<TransferRecord>> byDirection;
    for (const TransferRecord& transfer : m_transfers) {
        list.push_back({{"direction", directionName(transfer.direction)},
                        {"bytes", transfer.bytes},
                        {"seconds", transfer.seconds},
                        {"place", placeText(transfer.descriptor, transfer.region)}});
        byDirection[transfer.direction].push_back(transfer);
    }
    for (const auto& [direction, transfers] : byDirection) {
        size_t bytes = 0;
        double seconds = 0;
        for (const TransferRecord& transfer : transfers) {
            bytes += transfer.bytes;
            seconds += transfer.seconds;
        }
        m_report.line("{:<12} {} in {}, {:.1f} GB/s, {}{}", directionName(direction), formatBytes(bytes),
                      formatSeconds(seconds), gigabytesPerSecond(bytes, seconds), counted(transfers.size(), "call"),
                      m_device->info().emulated ? " (host copies)" : "");
    }
}

} // namespace tb::cli
