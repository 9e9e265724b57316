#pragma once

#include "app/cli/Report.h"
#include "app/cli/Verb.h"
#include "device/Device.h"

namespace tb {
struct ExportPlan;
struct FileContext;
} // namespace tb

namespace tb::cli {

Options deviceOption();
/// --device or --profile.
Options limitsOptions();
Options forceOption();

/// One run of one verb. Borrows the report and the progress.
class Invocation {
public:
    Invocation(Arguments arguments, Report& report, Progress& progress);
    /// For one file of a batch, whose device and progress it takes. Borrows the context.
    Invocation(Arguments arguments, Report& report, const FileContext& ofBatch);

    const Arguments& arguments() const { return m_arguments; }
    Report& report() const { return m_report; }
    Progress& progress() const { return m_progress; }

    /// Opens what --device names, on the first call.
    Result<Device*> device() { return deviceOr("auto"); }
    /// For work on the host, which should not wait for a GPU to start. A device that is named must still exist.
    Result<Device*> hostDevice() { return deviceOr("cpu"); }
    Result<Device*> deviceOr(const std::string& fallback);
    /// Of --profile where it is given, else of the device.
    Result<Limits> limits();

    /// Fails where the plan would write a file that another input of the batch needs.
    Result<void> claim(const ExportPlan& plan) const;

    /// Adds the device's copies so far to the report.
    void reportTransfers();

private:
    Arguments m_arguments;
    Report& m_report;
    Progress& m_progress;
    const FileContext* m_ofBatch = nullptr;
    std::unique_ptr<Device> m_device;
    std::vector<TransferRecord> m_transfers;
};

} // namespace tb::cli
