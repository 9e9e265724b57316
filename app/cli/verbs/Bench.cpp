#include "app/Backends.h"
#include "app/cli/ArrayOptions.h"
#include "app/cli/DescriptorQuestion.h"
#include "app/cli/LoadAndSave.h"
#include "app/cli/Outputs.h"
#include "app/cli/Picture.h"
#include "base/Fields.h"
#include "bench/Conclusion.h"
#include "bench/CopyBenchmark.h"
#include "bench/CopyChart.h"
#include "bench/CopyCode.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "view/OffscreenPainting.h"

namespace tb::cli {
namespace {

template <class T, class Parse>
Result<std::vector<T>> parseList(std::string_view text, const Parse& parse)
{
    std::vector<T> values;
    for (const std::string& each : split(text, ","))
        values.push_back(TB_TRY(parse(each)));
    return values;
}

Result<void> readBenchArrays(Invocation& invocation, CopyPlan& plan)
{
    const Arguments& arguments = invocation.arguments();
    const bool hasInput = namesInput(arguments);
    if (hasInput || arguments.has("--size")) {
        if (arguments.has("--from") || arguments.has("--to"))
            return fail(ErrorKind::BadArgument, "Give either one array, or sizes with --from and --to.");
        plan.array =
            hasInput
                ? TB_TRY(readInputOptions(arguments).and_then(std::bind_front(describeInput, std::ref(invocation))))
                      .descriptor
                : TB_TRY(readQuestion(arguments)).descriptor;
        return {};
    }
    TB_TRY(arguments.read("--shape", plan.shapes, [](auto text) { return parseList<Shape>(text, parseShape); }));
    TB_TRY(arguments.read("--format", plan.formats, [](auto text) {
        return parseList<Format>(text, [](auto name) { return parseFormat(name); });
    }));
    TB_TRY(arguments.read("--mips", plan.mipLevels, parseMipCount));
    TB_TRY(arguments.read("--from", plan.smallest, parseByteCount));
    return arguments.read("--to", plan.largest, parseByteCount);
}

Result<CopyPlan> readCopyPlan(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    CopyPlan plan;
    TB_TRY(readBenchArrays(invocation, plan));
    TB_TRY(arguments.read("--paths", plan.routes, parseRoutes));
    TB_TRY(arguments.read("--repeats", plan.repeats, parseCount));
    if (plan.repeats && (*plan.repeats == 0 || *plan.repeats > 1'000'000))
        return fail(ErrorKind::BadArgument, "--repeats takes 1 to 1000000.");
    TB_TRY(arguments.read("--scheduling", plan.scheduling,
                          [](auto text) { return parseEnum<Scheduling>(text, kSchedulingNames); }));
    plan.quick = arguments.has("--quick");
    plan.matrix = plan.routes.empty() || arguments.has("--matrix");
    plan.streams = plan.routes.empty() || arguments.has("--streams");
    plan.asynchronous = arguments.has("--async");
    plan.infersDirection = arguments.has("--infer-direction");
    plan.byRegion = arguments.has("--region");
    return plan;
}

std::string overlaidRate(const CopyResult& result, const CopyRun& overlay)
{
    const CopyResult* other = overlay.matching(result);
    return other != nullptr ? fmt::format(", saved run {:.2f} GB/s", other->rate()) : "";
}

void reportResult(Report& report, const CopyResult& r, const CopyRun& overlay)
{
    report.line("{:<14} {:<14} {:<15} {:>8} {:>9} {:>6.1f}% {:>8.2f} {:>9}  {}{}", copyEndName(r.route.source),
                copyEndName(r.route.destination), fmt::format("{} {}", shapeName(r.shape), r.format.name()),
                formatBytes(r.bytes), formatSeconds(r.wall.median), r.wall.spread * 100, r.rate(),
                r.events ? formatSeconds(r.events->median) : "-", r.verified ? "verified" : "WRONG",
                overlaidRate(r, overlay));
}

void reportMatrix(Report& report, const CopyRun& run)
{
    const auto [sources, destinations] = matrixEnds(run);
    std::string line = fmt::format("{:<15}", "from \\ to");
    for (const CopyEnd destination : destinations)
        line += fmt::format(" {:>9}", copyEndName(destination));
    report.line("\nGB/s for {}\n{}", run.focus, line);
    for (const CopyEnd source : sources) {
        line = fmt::format("{:<15}", copyEndName(source));
        for (const CopyEnd destination : destinations) {
            const CopyResult* found = run.atFocus({source, destination});
            line += fmt::format(" {:>{}}", found != nullptr ? fmt::format("{:.1f}", found->rate()) : "-",
                                std::max<size_t>(copyEndName(destination).size(), 9));
        }
        report.line("{}", line);
    }
}

void reportChains(Report& report, const CopyRun& run, const CopyRun& overlay)
{
    const auto figures = [](const CopyResult* r) {
        return r != nullptr ? fmt::format("{:>8} {:>9} {:>8.2f}", formatBytes(r->bytes), formatSeconds(r->wall.median),
                                          r->rate())
                            : "";
    };
    if (!run.chains.empty())
        report.line("\n{0:<29} {1:>27}  {2:>34}\n{3:<14} {4:<14} {5}  levels {5}  data", "", "level 0 alone",
                    "whole mip chain", "source", "destination",
                    fmt::format("{:>8} {:>9} {:>8}", "size", "median", "GB/s"));
    for (const CopyResult& r : run.chains)
        report.line("{:<14} {:<14} {:>27}  {:>6} {}  {}{}", copyEndName(r.route.source),
                    copyEndName(r.route.destination), figures(run.levelZeroOf(r)), r.levels, figures(&r),
                    r.verified ? "verified" : "WRONG", overlaidRate(r, overlay));
}

void reportSummary(Report& report, const CopyRun& run, const CopyRun& overlay)
{
    report.json().update(fieldsToJson(run));
    reportChains(report, run, overlay);
    reportMatrix(report, run);
    report.line("");
    for (const StreamsResult& r : run.concurrency)
        report.line("{:<9} on {:<10} {:>8.2f} GB/s  {:.2f}x  {}", kTrafficNames[static_cast<size_t>(r.traffic)],
                    counted(r.streams, "stream"), gigabytesPerSecond(r.bytes, r.seconds), r.gain,
                    r.verified ? "verified" : "WRONG");
    for (const std::string& sentence : conclude(run).sentences)
        report.line("{}", sentence);
}

struct BenchFiles {
    CopyRun overlay;
    ChartSettings chart;
    CodeApi api = CodeApi::Runtime;
    std::optional<Route> codeRoute;
};

Result<Route> parseOneRoute(std::string_view text)
{
    const std::vector<Route> routes = TB_TRY(parseRoutes(text));
    if (routes.size() != 1)
        return fail(ErrorKind::BadArgument, "Give one path as SOURCE:DESTINATION, as in array:pinned.");
    return routes.front();
}

/// Before the run, so that a mistake does not cost its time.
Result<BenchFiles> prepareBenchFiles(const Arguments& arguments)
{
    TB_TRY(checkReportFiles(arguments, {"--csv", "--png", "--code"}));
    if (arguments.has("--png") && toLower(Path(arguments.text("--png")).extension().string()) != ".png")
        return fail(ErrorKind::BadArgument, "The name for --png ends in .png.");
    BenchFiles files;
    if (arguments.has("--overlay"))
        files.overlay = TB_TRY(readCopyRun(arguments.text("--overlay")));
    TB_TRY(arguments.read("--plot", files.chart.metric,
                          [](auto text) { return parseEnum<ChartMetric>(text, kChartMetricNames); }));
    TB_TRY(arguments.read("--api", files.api, [](auto text) { return parseEnum<CodeApi>(text, kCodeApiNames); }));
    TB_TRY(arguments.read("--code-path", files.codeRoute, parseOneRoute));
    if ((files.codeRoute || arguments.has("--code-chain")) && !arguments.has("--code"))
        return fail(ErrorKind::BadArgument, "--code-path and --code-chain need --code FILE.");
    return files;
}

/// Also before the run.
Result<void> checkCodeChoice(const Arguments& arguments, const BenchFiles& files, const CopyPlan& plan, Device& device)
{
    const Descriptor focus = TB_TRY(planArrays(plan, device.limits())).focus;
    if (arguments.has("--code-chain") && focus.levelCount() == 1)
        return fail(ErrorKind::BadArgument, "--code-chain needs an array with mip levels. Add --mips full.");
    if (!files.codeRoute)
        return {};
    const Route route = *files.codeRoute;
    if (const std::string why = whyNoRoute(device, route, focus.format); !why.empty())
        return fail(ErrorKind::BadArgument, "{}", why);
    if (const std::string why = whyNoProgram({.route = route, .array = focus}); !why.empty())
        return fail(ErrorKind::BadArgument, "{}", why);
    if (route.source < CopyEnd::Peer && std::ranges::count(planRoutes(plan, device, focus, true), route) == 0)
        return fail(ErrorKind::BadArgument, "The path {} is not timed. Add it to --paths.", route.name());
    return {};
}

Result<void> writeBenchCode(Invocation& invocation, const BenchFiles& files, const CopyRun& run)
{
    const Arguments& arguments = invocation.arguments();
    const CopyResult* copy = files.codeRoute ? run.atFocus(*files.codeRoute) : usualCopyForCode(run);
    if (copy == nullptr)
        return fail(ErrorKind::BadArgument, "The copy for --code was not timed.");
    if (const Route route = copy->route; arguments.has("--code-chain")) {
        copy = run.chainAtFocus(route);
        if (copy == nullptr)
            return fail(ErrorKind::BadArgument, "The path {} has no mip chain: only arrays have levels.", route.name());
    }
    const std::string program = TB_TRY(programFor(files.api, run, *copy));
    if (!run.isOnCuda())
        invocation.report().notes({"The program makes the same copy on a CUDA device, so its times will differ."});
    TB_TRY(writeTextFile(arguments.text("--code"), program, ifExistsOf(arguments)));
    invocation.report().addFile(arguments.text("--code"));
    return {};
}

Result<void> writeBenchFiles(Invocation& invocation, const BenchFiles& files, const CopyRun& run)
{
    const Arguments& arguments = invocation.arguments();
    if (arguments.has("--csv")) {
        TB_TRY(writeTextFile(arguments.text("--csv"), copyRunToCsv(run), ifExistsOf(arguments)));
        invocation.report().addFile(arguments.text("--csv"));
    }
    if (arguments.has("--png")) {
        const auto width = static_cast<size_t>(files.chart.width);
        std::vector<texel::Pixel> pixels(width * static_cast<size_t>(files.chart.height), 0xff1b1d21);
        TB_TRY(paintOffscreen(composeChart(run, files.overlay, files.chart).annotations, pixels,
                              static_cast<int>(width), 1));
        invocation.report().addFile(TB_TRY(savePicture(invocation, std::move(pixels), width, arguments.text("--png"))));
    }
    return arguments.has("--code") ? writeBenchCode(invocation, files, run) : Result<void>();
}

Result<Answer> runBench(Invocation& invocation)
{
    const BenchFiles files = TB_TRY(prepareBenchFiles(invocation.arguments()));
    const CopyPlan plan = TB_TRY(readCopyPlan(invocation));
    Device& device = *TB_TRY(invocation.device());
    TB_TRY(checkCodeChoice(invocation.arguments(), files, plan, device));
    std::unique_ptr<Device> peer;
    if (Notes ignored; invocation.arguments().has("--peer"))
        peer = TB_TRY(openDevice(allBackends(), invocation.arguments().text("--peer"), ignored));

    Report& report = invocation.report();
    CopyRun run;
    const auto follow = [&](const CopyRun& now) {
        if (run.results.empty())
            report.line("{}: {}\n{:<14} {:<14} {:<15} {:>8} {:>9} {:>7} {:>8} {:>9}  {}", now.deviceName, now.method,
                        "source", "destination", "array", "size", "median", "spread", "GB/s", "events", "data");
        if (now.results.size() > run.results.size())
            reportResult(report, now.results.back(), files.overlay);
        run = now;
    };
    report.notes(TB_TRY(runCopyBenchmark(device, peer.get(), plan, follow, invocation.progress())));
    reportSummary(report, run, files.overlay);
    TB_TRY(writeBenchFiles(invocation, files, run));
    if (!run.isVerified())
        return fail(ErrorKind::DeviceError, "Some copies delivered wrong data.");
    return Answer::Yes;
}

} // namespace

Verb benchVerb()
{
    const Options own{
        {"--quick", "", "Stop at 64 MiB and repeat less, to end in seconds"},
        {"--paths", "SOURCE:DESTINATION,...",
         "Of pageable, pinned, write-combined, registered, staged, threaded, device-copy, linear, pitched, array, "
         "memset, peer and peer-via-host. One name alone is to and from an array"},
        {"--from", "BYTES", "The smallest size, as in 4K. Without an input or --size, --shape and --format take lists"},
        {"--to", "BYTES", "The largest size, as in 256M"},
        {"--repeats", "N", "After one copy that warms up"},
        {"--matrix", "", "With --paths: also every pair of memory kinds"},
        {"--streams", "", "With --paths: also several streams, and both directions at once"},
        {"--async", "", "Time a call on a stream and the wait for it, instead of a blocking call"},
        {"--infer-direction", "", "Let the driver find the direction, as with cudaMemcpyDefault"},
        {"--region", "", "Copy the middle half of the width and height"},
        {"--scheduling", "auto|spin|yield|block", "How the host waits for a CUDA device"},
        {"--peer", "DEVICE", "Also time copies from an array on this device"},
        {"--overlay", "JSON", "A saved run to show beside this one"},
        {"--csv", "FILE", "Also write the results as CSV"},
        {"--png", "FILE", "Also write the plot"},
        {"--plot", "speed|latency", "What --png shows"},
        {"--code", "FILE", "Also write a CUDA program that makes the winning upload, or else the first copy"},
        {"--code-path", "SOURCE:DESTINATION", "For --code: this timed path instead"},
        {"--code-chain", "", "For --code: every mip level instead of level 0"},
        {"--api", "runtime|driver|cupy", "For --code"}};
    return {"bench", "Time copies between every kind of host and device memory, and tell which to take",
            "texelbench-cli bench --quick --csv copies.csv", own + inputOptions() + forceOption(), runBench};
}

} // namespace tb::cli
