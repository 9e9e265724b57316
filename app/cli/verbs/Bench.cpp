#include "app/cli/Invocation.h"
#include "io/OutputFile.h"
#include "model/DescriptorText.h"
#include "workflows/CopyBenchmark.h"

namespace tb::cli {
namespace {

Result<Answer> runBench(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const Path csv = arguments.text("--csv");
    if (arguments.has("--csv")) {
        if (!arguments.has("--force"))
            TB_TRY(checkDoesNotExist(csv));
        TB_TRY(attempting(fmt::format("write {}", csv.string()), OutputFile::create(csv)));
    }
    Device& device = *TB_TRY(invocation.device());
    Report& report = invocation.report();
    report.json().update(
        {{"name", device.info().name}, {"emulated", device.info().emulated}, {"results", Json::array()}});
    report.line("{}{}", device.info().name, device.info().emulated ? ": these are host copies, not a GPU's" : "");
    report.line("{:<9} {:<12} {:<8} {:>8} {:>9} {:>8}  {}", "source", "destination", "shape", "size", "median", "GB/s",
                "data");

    std::vector<CopyMeasurement> all;
    const auto add = [&](const CopyMeasurement& m) {
        all.push_back(m);
        const double rate = gigabytesPerSecond(m.bytes, m.seconds);
        report.json()["results"].push_back({{"source", m.source()},
                                            {"destination", m.destination()},
                                            {"shape", shapeName(m.shape)},
                                            {"bytes", m.bytes},
                                            {"seconds", m.seconds},
                                            {"gb_per_s", rate},
                                            {"verified", m.verified}});
        report.line("{:<9} {:<12} {:<8} {:>8} {:>9} {:>8.2f}  {}", m.source(), m.destination(), shapeName(m.shape),
                    formatBytes(m.bytes), formatSeconds(m.seconds), rate, m.verified ? "verified" : "WRONG");
    };
    report.notes(TB_TRY(runCopyBenchmark(device, arguments.has("--quick"), add, invocation.progress())));
    if (arguments.has("--csv"))
        TB_TRY(writeTextFile(csv, copyMeasurementsToCsv(all)));
    if (!std::ranges::all_of(all, &CopyMeasurement::verified))
        return fail(ErrorKind::DeviceError, "Some copies delivered wrong data.");
    return Answer::Yes;
}

} // namespace

Verb benchVerb()
{
    return {"bench", "Time copies between host memory and arrays", "texelbench-cli bench --quick --csv copies.csv",
            Options{{"--quick", "", "Stop at 64 MiB and repeat less, to end in seconds"},
                    {"--csv", "FILE", "Also write the results as CSV"}} +
                forceOption() + deviceOption(),
            runBench};
}

} // namespace tb::cli
