#include "support/RecordedFetches.h"

#include "base/Checked.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "support/Must.h"
#include "support/Recordings.h"

#include <nlohmann/json.hpp>

namespace tb::test {
namespace {

Sampler recordedSampler(const nlohmann::json& json, const Descriptor& descriptor)
{
    const unsigned flags = json["flags"];
    Sampler sampler{.address = json["address"],
                    .filter = json["filter"],
                    .borderColor = texel::bitCast<texel::Float4>(json["border"].get<std::array<float, 4>>()),
                    .normalizedCoordinates = (flags & 0x02) != 0,
                    .readAsInteger = (flags & 0x01) != 0,
                    .srgb = (flags & 0x10) != 0,
                    .seamless = (flags & 0x40) != 0,
                    .maxAnisotropy = json["anisotropy"],
                    .mipFilter = json["mip_filter"],
                    .mipBias = json["bias"],
                    .minLod = json["min_lod"],
                    .maxLod = json["max_lod"],
                    .trilinearOptimization = (flags & 0x20) == 0};
    if (const nlohmann::json& view = json["view"]; !view.is_null()) {
        const size_t first = view[6].get<size_t>() / imagesPerLayer(descriptor.shape());
        sampler.view = {must(parseFormat(view[0].get<std::string>())), view[4], view[5], first,
                        first + view[7].get<size_t>() - view[6].get<size_t>()};
    }
    return sampler;
}

RecordedFetches recordedCase(const nlohmann::json& json)
{
    const Shape shape = must(parseShape(json["shape"].get<std::string>()));
    const Extent extent{json["extent"][0], json["extent"][1], json["extent"][2]};
    RecordedFetches recorded{.descriptor = Descriptor::of(shape, extent, extent.depth / imagesPerLayer(shape),
                                                          must(parseFormat(json["format"].get<std::string>())), 0,
                                                          json["levels"]),
                             .seed = json["seed"],
                             .mask = json["mask"],
                             .ones = json["ones"]};
    recorded.descriptor.pitch = json["pitch"];
    const std::string call = json["call"];
    const bool gathers = call.starts_with("gather");
    recorded.sampling = {recordedSampler(json, recorded.descriptor),
                         {gathers ? FetchCall::Gather : must(parseEnum<FetchCall>(call, kFetchCallNames)),
                          gathers ? call.back() - '0' : 0}};
    for (std::vector<float> p : json["points"]) {
        p.resize(11);
        recorded.points.push_back(
            {{p[0], p[1], p[2]}, static_cast<int>(p[3]), p[4], {p[5], p[6], p[7]}, {p[8], p[9], p[10]}});
    }
    for (const nlohmann::json& words : json["words"])
        recorded.words.push_back({{words[0], words[1], words[2], words[3]}});
    return recorded;
}

} // namespace

ArrayPtr RecordedFetches::makeArray(Device& device) const
{
    ArrayPtr array = must(device.create(descriptor));
    for (std::uint32_t level = 0; level < descriptor.levelCount(); ++level) {
        const size_t bytes = packedBytes(descriptor.format, descriptor.levelExtent(level));
        std::vector<std::uint32_t> texels(divideRoundingUp(bytes, 4));
        for (std::uint32_t i = 0; i < texels.size(); ++i) {
            std::uint32_t word = (i + (seed + level) * 65537) * 2654435761U;
            word = (word ^ word >> 15) * 2246822519U;
            texels[i] = ((word ^ word >> 13) & mask) | ones;
        }
        must(device.upload(wholeLevel(*array, level), std::as_bytes(std::span(texels)).first(bytes)));
    }
    return array;
}

const std::vector<RecordedFetches>& recordedFetches()
{
    static const std::vector<RecordedFetches> all = [] {
        std::vector<RecordedFetches> cases;
        for (const std::string& line : split(trimmed(readRecording("fetches.jsonl.gz")), "\n"))
            cases.push_back(recordedCase(nlohmann::json::parse(line)));
        return cases;
    }();
    return all;
}

std::vector<std::vector<std::string>> recordedRows(const std::string& name)
{
    std::vector<std::vector<std::string>> rows;
    for (const std::string& line : split(trimmed(readRecording(name)), "\n"))
        rows.push_back(split(line, "\t"));
    rows.erase(rows.begin());
    return rows;
}

} // namespace tb::test
