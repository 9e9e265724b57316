#include "capture/RecordText.h"

#include "capture/FailedCopies.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Layout.h"
#include "sampler/SamplerRules.h"

namespace tb {
namespace {

using Problems = std::vector<Problem>;

Result<Format> formatOfChannels(const CaptureRecord& fields)
{
    // cudaChannelFormatKind, in its order.
    static const std::vector<std::string> kinds = split(
        "signed unsigned float none nv12 unorm8x1 unorm8x2 unorm8x4 unorm16x1 unorm16x2 unorm16x4 snorm8x1 snorm8x2 "
        "snorm8x4 snorm16x1 snorm16x2 snorm16x4 "
        "bc1 bc1-srgb bc2 bc2-srgb bc3 bc3-srgb bc4 bc4-snorm bc5 bc5-snorm bc6h bc6h-signed bc7 bc7-srgb unorm1010102",
        " ");
    const auto numbers = fields.get<std::array<std::int64_t, 5>>();
    const auto kind = static_cast<size_t>(numbers[4]);
    return parseChannelDesc(fmt::format("{},{},{},{},{}", numbers[0], numbers[1], numbers[2], numbers[3],
                                        kind < kinds.size() ? kinds[kind] : std::to_string(numbers[4])));
}

void explainArray(const CaptureRecord& failure, const Limits& limits, CaptureEvent& event)
{
    Result<Descriptor> descriptor = descriptorOfRecord(failure.at("descriptor"));
    const Result<Format> format = failure.contains("channel_desc")
                                      ? formatOfChannels(failure["channel_desc"])
                                      : descriptor.map([](const Descriptor& d) { return d.format; });
    if (!format || !descriptor) {
        const CaptureRecord& raw = failure["descriptor"];
        event.details = fmt::format("Width={} Height={} Depth={}", raw.at("width").dump(), raw.at("height").dump(),
                                    raw.at("depth").dump());
        event.problems = {{"channel-desc", format ? descriptor.error().cause : format.error().cause}};
        return;
    }
    descriptor->format = *format;
    event.details = driverText(*descriptor);
    event.problems = validate(*descriptor, limits).problems;
    if (event.problems.empty() && toLower(failure.at("error").get<std::string>()).find("memory") != std::string::npos)
        event.problems = {
            {"memory", fmt::format("The descriptor is legal, and needs at least {}; the GPU has {} in all.",
                                   formatBytes(arrayBytes(*descriptor)), formatBytes(limits.totalMemory))}};
}

Problems viewSizeProblems(const CaptureRecord& settings, const Descriptor& d, const Sampler& sampler)
{
    if (!sampler.view)
        return {};
    const CaptureRecord& view = settings["view"];
    const size_t side = sampler.view->format.blockSide();
    if (view.at("width") == d.width * side && view.at("height") == d.height * side && view.at("depth") == d.depth)
        return {};
    return {{"view-size",
             fmt::format("The view's size is {}, {}, {}.", view["width"].dump(), view["height"].dump(),
                         view["depth"].dump()),
             fmt::format("For this array it must be {}, {}, {}.", d.width * side, d.height * side, d.depth)}};
}

Problems textureProblems(const CaptureRecord& failure, const Descriptor& descriptor, std::string& details)
{
    if (!failure.contains("settings"))
        return samplingProblems(descriptor, {defaultSampler(descriptor), {FetchCall::Surface}});
    const Result<Sampler> sampler = samplerOfRecord(failure, descriptor);
    if (!sampler)
        return {{"sampler-field", sampler.error().cause, "Zero the structure before filling it in."}};
    details += "; " + samplerText(*sampler);
    const std::string error = failure.at("error");
    if (error == "cudaErrorInvalidFilterSetting")
        return {{"runtime-filter", "The runtime does not filter a texture that is read as integers.",
                 "Use cudaReadModeNormalizedFloat, a float format, or cudaFilterModePoint."}};
    if (error == "cudaErrorInvalidNormSetting")
        return {{"runtime-read-mode",
                 fmt::format("The read mode does not suit {}: only 8- and 16-bit integers can be read normalized, and "
                             "normalized formats must be.",
                             descriptor.format.name()),
                 "Use the other read mode."}};
    const Problems problems = samplingProblems(descriptor, {*sampler});
    return problems.empty() ? viewSizeProblems(failure["settings"], descriptor, *sampler) : problems;
}

void explainObject(const CaptureRecord& failure, const Limits& limits, const ResourceLookup& lookUp,
                   CaptureEvent& event)
{
    Result<Descriptor> descriptor =
        fail(ErrorKind::BadArgument, "The resource is no array that the program has made and still has.");
    if (const CapturedResource* resource = lookUp(failure))
        descriptor = resource->descriptor.value();
    else if (failure.contains("descriptor"))
        descriptor = descriptorOfRecord(failure["descriptor"]);
    else if (failure.contains("channel_desc"))
        descriptor = formatOfChannels(failure["channel_desc"]).map([](Format format) {
            return Descriptor::of(Shape::Linear, {}, 1, format);
        });
    if (!descriptor) {
        event.problems = {{"resource", descriptor.error().cause}};
        return;
    }
    event.details = summary(*descriptor);
    event.problems = validate(*descriptor, limits).problems;
    if (event.problems.empty())
        event.problems = textureProblems(failure, *descriptor, event.details);
}

} // namespace

Result<Sampler> samplerOfRecord(const CaptureRecord& texture, const Descriptor& descriptor)
{
    const CaptureRecord& r = texture.at("settings");
    const auto address = r.at("address").get<std::array<unsigned, 3>>();
    if (std::ranges::max(address) >= kAddressModeNames.size() || r.at("filter").get<unsigned>() > 1 ||
        r.at("mip_filter").get<unsigned>() > 1)
        return fail(ErrorKind::BadArgument, "An address or filter mode has a number that is none of its enumerators.");
    Sampler sampler{.filter = r["filter"].get<Filter>(),
                    .maxAnisotropy = std::max(r.at("anisotropy").get<unsigned>(), 1U),
                    .mipFilter = r["mip_filter"].get<Filter>(),
                    .mipBias = r.at("mip_bias"),
                    .minLod = r.at("min_lod"),
                    .maxLod = r.at("max_lod"),
                    .plane = texture.value("plane", size_t{0})};
    std::ranges::transform(address, sampler.address.begin(),
                           [](unsigned mode) { return static_cast<AddressMode>(mode); });
    sampler.borderColor = texel::bitCast<texel::Float4>(r.at("border_bits").get<std::array<std::uint32_t, 4>>());
    for (bool Sampler::* field : {&Sampler::normalizedCoordinates, &Sampler::readAsInteger, &Sampler::srgb,
                                  &Sampler::seamless, &Sampler::trilinearOptimization}) {
        Sampler flipped;
        flipped.*field = !(flipped.*field);
        if ((r.at("flags").get<unsigned>() & driverFlags(flipped)) != 0)
            sampler.*field = flipped.*field;
    }
    // The runtime sets the flag for every element-type read, where it means nothing to floats.
    sampler.readAsInteger = sampler.readAsInteger && !texel::isFloat(descriptor.format.encoding());
    if (texture.contains("level"))
        sampler.minLod = sampler.maxLod = texture["level"];
    if (!r.contains("view"))
        return sampler;
    const CaptureRecord& view = r["view"];
    const size_t format = view.at("format");
    if (format > viewFormats().size())
        return fail(ErrorKind::BadArgument, "{} is no format of a resource view.", format);
    const size_t first = view.at("first_layer").get<size_t>() / imagesPerLayer(descriptor.shape());
    sampler.view = {format == 0 ? wholeView(descriptor).format : viewFormats()[format - 1], view.at("first_level"),
                    view.at("last_level"), first,
                    first + view.at("last_layer").get<size_t>() - view["first_layer"].get<size_t>()};
    return sampler;
}

std::string samplerText(const Sampler& sampler)
{
    const auto address = [&](size_t axis) { return kAddressModeNames[static_cast<size_t>(sampler.address[axis])]; };
    return fmt::format("{} filter, {}/{}/{}, {} coordinates{}{}", kFilterNames[static_cast<size_t>(sampler.filter)],
                       address(0), address(1), address(2), sampler.normalizedCoordinates ? "normalized" : "texel",
                       sampler.readAsInteger ? ", read as integers" : "",
                       sampler.view ? ", viewed as " + sampler.view->format.name() : "");
}

std::string copyText(const CaptureRecord& copy, const ResourceLookup& lookUp, const std::array<std::string, 2>& buffers)
{
    const auto endText = [&](const CaptureRecord& side, const std::string& buffer) {
        const CapturedResource* resource = lookUp(side);
        if (resource == nullptr && !buffer.empty())
            return buffer;
        if (resource == nullptr)
            return side.at("kind") == "unified" ? std::string("memory") : side["kind"].get<std::string>();
        const bool isAtCorner = side.at("x_bytes") == 0 && side.at("y") == 0 && side.at("z") == 0;
        return resource->name +
               (resource->descriptor.value().isMipmapped() ? " level " + side.at("level").dump() : "") +
               (isAtCorner ? ""
                           : fmt::format(" at {}, {}, {}", side["x_bytes"].dump(), side["y"].dump(), side["z"].dump()));
    };
    const bool isRun = copy.at("height") == 1 && copy.at("depth") == 1 && buffers != std::array<std::string, 2>();
    return fmt::format("{} to {}: {}{}", endText(copy.at("source"), buffers[0]), endText(copy.at("target"), buffers[1]),
                       counted(copy.at("width_bytes"), "byte"),
                       isRun ? "" : fmt::format(" x {} x {}", copy["height"].dump(), copy.at("depth").dump()));
}

void explainFailure(const CaptureRecord& failure, const Limits& limits, const ResourceLookup& lookUp,
                    CaptureEvent& event)
{
    if (failure.at("subject") == "array") {
        explainArray(failure, limits, event);
    } else if (failure["subject"] == "copy") {
        event.details = copyText(failure, lookUp);
        event.problems = copyProblems(failure, lookUp);
    } else {
        explainObject(failure, limits, lookUp, event);
    }
    if (event.problems.empty())
        event.problems = {{"unexplained", "The arguments break no rule that Texelbench knows.",
                           "Check the pointers, and whether an earlier kernel has faulted: then every call fails."}};
}

} // namespace tb
