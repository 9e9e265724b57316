#include "app/Backends.h"
#include "app/cli/LargestReport.h"
#include "base/Fields.h"
#include "limits/LimitSearch.h"
#include "limits/Profiles.h"
#include "limits/SupportMatrix.h"
#include "model/DescriptorText.h"
#include "model/DriverVersions.h"
#include "model/Profile.h"
#include "model/PublishedProfiles.h"

#include <algorithm>
#include <set>

namespace tb::cli {
namespace {

constexpr const char* kNotKnownValue = "not known";

void reportAttributes(Report& report, const Limits& limits)
{
    if (limits.totalMemory > 0)
        report.line("{:<48} {} ({}{})", "total memory", limits.totalMemory, formatBytes(limits.totalMemory),
                    limits.isPublished ? ", as advertised" : "");
    else
        report.line("{:<48} {}", "total memory", kNotKnownValue);
    if (limits.driverVersion > 0 || limits.isPublished)
        report.line("{:<48} {}", "driver's CUDA version",
                    limits.driverVersion > 0 ? cudaVersionText(limits.driverVersion) : kNotKnownValue);
    for (const auto& [name, value] : limits.attributes)
        report.line("{:<48} {}", name, value);
    for (const std::string& name : attributesNotKnown(limits))
        report.line("{:<48} {}", name, kNotKnownValue);
    if (limits.isPublished)
        report.line("{}", kPublishedRemark);
}

Result<Limits> limitsNamed(const std::string& name)
{
    const Backends backends = allBackends();
    if (std::ranges::count(backends, toLower(split(name, ":").front()), &Backend::name) == 0)
        return readProfile(name);
    Notes ignored;
    return TB_TRY(openDevice(backends, name, ignored))->limits();
}

Result<void> reportDifferences(Report& report, const Limits& first, const std::vector<std::string>& others)
{
    std::vector<Limits> all{first};
    for (const std::string& name : others)
        all.push_back(TB_TRY(limitsNamed(name)));
    std::map<std::string, std::vector<std::optional<std::int64_t>>> rows;
    for (size_t column = 0; column < all.size(); ++column) {
        report.json()["compared"].push_back(all[column].name);
        report.json()["compared_published"].push_back(all[column].isPublished);
        report.line("{}: {}", column + 1, profileTitle(all[column]));
        if (all[column].totalMemory > 0)
            all[column].attributes["total_memory"] = static_cast<std::int64_t>(all[column].totalMemory);
        if (all[column].driverVersion > 0 || !all[column].isPublished)
            all[column].attributes["driver_version"] = all[column].driverVersion;
        for (const auto& [name, value] : all[column].attributes)
            rows.try_emplace(name, all.size()).first->second[column] = value;
    }
    Json& differences = report.json()["differences"] = Json::object();
    size_t open = 0;
    for (const auto& [name, values] : rows) {
        std::string line = fmt::format("{:<52}", name);
        std::set<std::optional<std::int64_t>> known;
        bool isOpen = false;
        for (size_t column = 0; column < all.size(); ++column) {
            const std::optional<std::int64_t>& value = values[column];
            const bool isKnown = all[column].knows(name);
            if (isKnown)
                known.insert(value);
            isOpen = isOpen || !isKnown;
            line += fmt::format(" {:>13}", value ? std::to_string(*value) : (isKnown ? "-" : kNotKnownValue));
        }
        if (known.size() > 1) {
            differences[name] = values;
            report.line("{}", line);
        } else if (isOpen) {
            ++open;
        }
    }
    report.line("{} of {} differ.{}", differences.size(), counted(rows.size(), "limit"),
                open > 0 ? fmt::format(" For {} more, it is not known.", open) : "");
    return {};
}

void reportSupport(Report& report, const std::vector<SupportCell>& cells)
{
    std::string line = fmt::format("{:<24}", "format");
    for (const Shape shape : kShapes)
        line += fmt::format(" {:<6}", shapeName(shape));
    report.line("{}", line);
    Json support = Json::array();
    std::vector<std::string> disagreements;
    for (size_t index = 0; index < cells.size(); index += kSupportVariants.size()) {
        const SupportCell& first = cells[index];
        std::string letters;
        Json variants = Json::array();
        Json notKnown = Json::array();
        for (const SupportCell& cell : std::span(cells).subspan(index, kSupportVariants.size())) {
            letters += cell.disagrees() ? '!' : cell.letter();
            if (cell.isSupported())
                variants.push_back(kSupportVariants[cell.variant].name);
            if (!cell.isKnown())
                notKnown.push_back(kSupportVariants[cell.variant].name);
            if (cell.disagrees())
                disagreements.push_back(cell.describe());
        }
        support.push_back({{"format", first.format.name()},
                           {"shape", shapeName(first.shape)},
                           {"supported", variants},
                           {"not_known", notKnown},
                           {"probed", first.probed.has_value()},
                           {"stand_in", first.probed == Support::StandIn}});
        line = (first.shape == kShapes.front() ? fmt::format("{:<24}", first.format.name()) : line) +
               fmt::format(" {:<{}}", letters, shapeName(first.shape).size());
        if (first.shape == kShapes.back())
            report.line("{}", line);
    }
    report.line("{}\n{}", kSupportLegend, summarizeSupport(cells));
    for (const std::string& sentence : disagreements)
        report.line("{}", sentence);
    report.json().update({{"support", support}, {"disagreements", disagreements}});
}

/// Returns whether anything was found.
bool reportSearch(Report& report, const Limits& limits, const LimitSearch& search)
{
    Json& found = report.json()["found"] = Json::array();
    const auto orNull = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    const auto offer = [&](std::string_view attribute, std::optional<std::int64_t> value) {
        const AttributeNames names = namesOfAttribute(attribute);
        if (!search.finds(names))
            return;
        found.push_back({{"attribute", names.attribute},
                         {"value", value},
                         {"driver", names.driver},
                         {"runtime", orNull(names.runtime)},
                         {"property", orNull(names.property)}});
        report.line("{:<48} {}", attribute, value ? std::to_string(*value) : kNotKnownValue);
        if (!names.runtime.empty())
            report.line("  {:<16} {}", "cudaDeviceAttr", names.runtime);
        if (!names.property.empty())
            report.line("  {:<16} {}", "cudaDeviceProp", names.property);
    };
    offer(kTotalMemoryName,
          limits.totalMemory > 0 ? std::optional(static_cast<std::int64_t>(limits.totalMemory)) : std::nullopt);
    for (const auto& [name, value] : limits.attributes)
        offer(name, value);
    for (const std::string& name : attributesNotKnown(limits))
        offer(name, std::nullopt);
    if (found.size() > 0)
        return true;
    report.notes({search.nothingFoundText(limits)});
    return false;
}

void reportPeers(Report& report)
{
    Json& peers = report.json()["peers"] = Json::object();
    for (const Backend& backend : allBackends()) {
        for (const DeviceInfo& device : backend.enumerate().devices) {
            peers[device.id] = device.peers;
            report.line("{:<9} {}", device.id,
                        device.peers.empty() ? "has no peers: copies from other devices go through the host"
                                             : "can access " + joinAsSentence(device.peers, 64));
        }
    }
}

Result<Answer> runLimits(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const Limits limits = TB_TRY(invocation.limits());
    Device* device = arguments.has("--profile") ? nullptr : TB_TRY(invocation.device());
    Report& report = invocation.report();
    report.json().update(fieldsToJson(limits));
    report.json()["not_known"] = attributesNotKnown(limits);
    const bool asksForSizes =
        std::ranges::any_of(largestOptions(), [&](const Option& option) { return arguments.has(option.name); });

    if (arguments.has("--compare"))
        TB_TRY(reportDifferences(report, limits, arguments.all("--compare")));
    else
        report.line("{}", profileTitle(limits));
    if (arguments.has("--support"))
        reportSupport(report, TB_TRY(probeSupport(limits, device, invocation.progress())));
    if (asksForSizes)
        TB_TRY(reportLargest(invocation, limits, device));
    if (arguments.has("--peers"))
        reportPeers(report);
    if (arguments.has("--search"))
        return reportSearch(report, limits, LimitSearch(join(arguments.all("--search"), " "))) ? Answer::Yes
                                                                                               : Answer::No;
    if (!asksForSizes && !arguments.has("--compare") && !arguments.has("--support") && !arguments.has("--peers"))
        reportAttributes(report, limits);
    return Answer::Yes;
}

} // namespace

Verb limitsVerb()
{
    return {"limits",
            "Show the limits of a device or profile; with --format, the largest such arrays; with --size, how many "
            "layers fit",
            "texelbench-cli limits --json > my-gpu.json",
            limitsOptions() +
                Options{{"--search", "WORDS", "Show the limits with these words or names, as in maxTexture3D[1]", true},
                        {"--compare", "DEVICE|PROFILE", "Show what differs from this one", true},
                        {"--support", "",
                         "Ask the driver about every format, shape and flag, and check the validator against it"},
                        {"--peers", "", "Show which devices can access each other's memory"}} +
                largestOptions(),
            runLimits};
}

} // namespace tb::cli
