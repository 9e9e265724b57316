// The texture unit, or its model, against what an H100 returned. docs/sampling.md states the figures that this prints.

#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "sampler/TextureUnit.h"
#include "support/RecordedFetches.h"
#include "support/Recordings.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "texel/Coordinates.h"
#include "texel/Packing.h"

#include <cstring>
#include <map>

namespace tb::test {
namespace {

struct Tally {
    size_t fetches = 0;
    size_t exact = 0;
    size_t close = 0; ///< Within 1% of the value range.
    double worst = 0; ///< As a share of the value range.

    void add(bool isExact, double error)
    {
        ++fetches;
        exact += isExact ? 1 : 0;
        close += isExact || error <= 0.01 ? 1 : 0;
        worst = isExact ? worst : std::max(worst, error);
    }
    double percent(size_t count) const { return 100 * static_cast<double>(count) / static_cast<double>(fetches); }
};

void printTallies(const std::map<std::string, Tally>& tallies)
{
    for (const auto& [kind, tally] : tallies)
        fmt::print("{:<28} {:>6} fetches, {:>7.3f}% bit-exact, {:>5.1f}% close, worst {:.4f}% of the range\n", kind,
                   tally.fetches, tally.percent(tally.exact), tally.percent(tally.close), 100 * tally.worst);
}

std::string kindOfFetches(const RecordedFetches& recorded)
{
    const auto& [sampler, method] = recorded.sampling;
    const Descriptor viewed = viewedResource(recorded.descriptor, sampler);
    const bool blendsLevels = sampler.mipFilter == Filter::Linear && viewed.levelCount() > 1;
    if (!whyApproximate(recorded.descriptor, recorded.sampling).empty()) {
        if (readsIntegers(viewed.format, sampler))
            return "approximate: integers";
        if (method.call == FetchCall::Grad && isAnisotropic(viewed.shape(), sampler))
            return "approximate: anisotropy";
        return isCube(viewed.shape()) && method.call == FetchCall::Grad ? "approximate: cube gradients"
                                                                        : "approximate: LOD";
    }
    if (method.call == FetchCall::Gather)
        return "gather";
    if ((sampler.filter == Filter::Point && !blendsLevels) || viewed.shape() == Shape::Linear)
        return "point";
    if (srgbChannels(viewed.format, sampler) > 0)
        return "filtered sRGB";
    if (blendsLevels)
        return "filtered between levels";
    if (isCube(viewed.shape()))
        return "filtered cubemaps";
    return viewed.shape() == Shape::ThreeD ? "filtered 3D" : "filtered 1D, 2D and layered";
}

class Recorded : public DeviceTest {};

TEST_P(Recorded, OneChannelFetchesAreAsOnAnH100)
{
    std::map<std::string, Tally> tallies;
    std::map<std::string, ArrayPtr> arrays;
    for (const std::vector<std::string>& row : recordedRows("samples.tsv.gz")) {
        const bool isFloat = row[4] == "f32";
        ArrayPtr& array = arrays[row[0] + row[4]];
        if (!array) {
            const Descriptor descriptor =
                Descriptor::of(must(parseShape(row[0])), {std::stoul(row[1]), std::stoul(row[2]), std::stoul(row[3])},
                               1, must(parseFormat(row[4] + "x1")));
            std::vector<std::uint8_t> codes(arrayBytes(descriptor) / (isFloat ? 4 : 1));
            std::vector<float> values(codes.size());
            for (size_t i = 0; i < codes.size(); ++i) {
                codes[i] = (i * 73 + 19) % 251;
                values[i] = static_cast<float>(codes[i]) / 16 - 4;
            }
            array = isFloat ? arrayOf(device(), descriptor, values) : arrayOf(device(), descriptor, codes);
        }
        const auto address = must(parseEnum<AddressMode>(row[6], kAddressModeNames));
        const Sampler sampler{.address = {address, address, address},
                              .filter = must(parseEnum<Filter>(row[5], kFilterNames)),
                              .borderColor = {{0.25F}},
                              .normalizedCoordinates = row[7] == "1",
                              .seamless = row[8] == "1"};
        const FetchPoint point{{std::stof(row[9]), std::stof(row[10]), std::stof(row[11])}};
        const auto value = texel::bitCast<float>(must(device().sample(*array, {sampler}, {&point, 1}))[0][0]);
        tallies[fmt::format("{} {} {}", row[5], row[0], row[4])].add(
            value == std::stof(row[12]), std::abs(value - std::stof(row[12])) / (isFloat ? 250.0 / 16 : 1));
    }
    printTallies(tallies);
    EXPECT_EQ(tallies.size(), 16U);
    for (const auto& [kind, tally] : tallies)
        EXPECT_EQ(tally.exact, 768U) << kind;
}

TEST_P(Recorded, FetchesOfEveryShapeFormatAndSettingAreAsOnAnH100)
{
    std::map<std::string, Tally> tallies;
    for (const RecordedFetches& recorded : recordedFetches()) {
        // A few are wider than an OpenCL device's images may be.
        if (GetParam() == "opencl" && !checkCreatable(recorded.descriptor, device().limits()))
            continue;
        const ArrayPtr array = recorded.makeArray(device());
        const std::vector<texel::Bits> words = must(device().sample(*array, recorded.sampling, recorded.points));
        const Encoding encoding = wordEncoding(recorded.descriptor, recorded.sampling);
        const Format format = returnedFormat(recorded.descriptor, recorded.sampling);
        double range = texel::isNormalized(format.encoding()) ? 1 : texel::fullScaleCode(format.encoding(), 0);
        for (const texel::Bits& each : recorded.words)
            range = std::max(range, std::ranges::max(texel::unpack<double>(encoding, each).v));
        for (size_t i = 0; i < words.size(); ++i) {
            double error = 0;
            for (int c = 0; c < 4; ++c)
                error = std::max(error, std::abs(texel::unpack<double>(encoding, words[i])[c] -
                                                 texel::unpack<double>(encoding, recorded.words[i])[c]));
            tallies[kindOfFetches(recorded)].add(words[i] == recorded.words[i], error / range);
        }
    }
    printTallies(tallies);
    EXPECT_EQ(tallies.size(), 11U);
    for (const auto& [kind, tally] : tallies) {
        const bool isApproximate = kind.starts_with("approximate");
        EXPECT_GE(tally.percent(tally.exact), isApproximate ? 50 : 99.8) << kind;
        EXPECT_TRUE(isApproximate || tally.worst < 0.004) << kind;
    }
}

TEST_P(Recorded, BlocksAreFetchedAsOnAnH100)
{
    const std::string recording = readRecording("bc-fetches.bin.gz");
    Bytes rest = std::as_bytes(std::span(recording));
    std::vector<FetchPoint> centers;
    for (int y = 0; y < 32; ++y) {
        for (int x = 0; x < 256; ++x)
            centers.push_back({{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0}});
    }
    for (const char* name : {"bc1", "bc1-srgb", "bc2", "bc3", "bc4", "bc4-snorm", "bc5", "bc5-snorm", "bc6h",
                             "bc6h-signed", "bc7", "bc7-srgb"}) {
        const Descriptor descriptor = Descriptor::of(Shape::TwoD, {256, 32, 1}, 1, must(parseFormat(name)));
        const ArrayPtr array = must(device().create(descriptor));
        must(device().upload(wholeLevel(*array), rest.first(arrayBytes(descriptor))));
        rest = rest.subspan(arrayBytes(descriptor));
        const std::vector<texel::Bits> words = must(device().sample(*array, {defaultSampler(descriptor)}, centers));
        size_t different = 0;
        for (const texel::Bits& each : words) {
            different += std::memcmp(&each, rest.data(), sizeof each) != 0 ? 1 : 0;
            rest = rest.subspan(sizeof each);
        }
        EXPECT_EQ(different, 0U) << name;
    }
}

TB_ON_EVERY_BACKEND(Recorded);

} // namespace
} // namespace tb::test
