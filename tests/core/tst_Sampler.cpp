#include "base/Fields.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Profile.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "support/Must.h"
#include "support/RecordedFetches.h"
#include "userkernel/UserKernel.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> rulesOf(const std::vector<Problem>& problems)
{
    std::vector<std::string> rules;
    std::ranges::transform(problems, std::back_inserter(rules), &Problem::rule);
    return rules;
}

Descriptor described(Shape shape, const char* format, Flags flags = 0, size_t levels = 0)
{
    return Descriptor::of(shape, {8, 8, 8}, 3, must(parseFormat(format)), flags, levels);
}

TEST(SamplerRules, AgreeWithTheDriverOnFormatsAndFlags)
{
    size_t judged = 0;
    for (const std::vector<std::string>& row : recordedRows("samplers.tsv.gz")) {
        const Descriptor descriptor =
            Descriptor::of(Shape::TwoD, {8, 8, 1}, 1, must(parseFormat(row[0], std::stoi(row[1]))));
        const unsigned long flags = std::stoul(row[3], nullptr, 16);
        const Sampler sampler{.filter = must(parseEnum<Filter>(row[2], kFilterNames)),
                              .normalizedCoordinates = (flags & 2) != 0,
                              .readAsInteger = (flags & 1) != 0,
                              .srgb = (flags & 16) != 0};
        EXPECT_EQ(samplingProblems(descriptor, {sampler}).empty(), row[4] == "CUDA_SUCCESS") << join(row, " ");
        ++judged;
    }
    EXPECT_EQ(judged, 510U);
}

TEST(SamplerRules, AgreeWithTheDriverOnMemoryAndViews)
{
    const auto rows = recordedRows("textures.tsv.gz");
    EXPECT_GT(rows.size(), 1800U);
    for (const std::vector<std::string>& row : rows) {
        Descriptor descriptor = Descriptor::of(must(parseShape(row[0])), {std::stoul(row[1]), std::stoul(row[2]), 1}, 1,
                                               must(parseFormat(row[3])));
        descriptor.pitch = std::stoul(row[4]);
        descriptor.offset = std::stoul(row[5]);
        Sampler sampler = defaultSampler(descriptor);
        if (row[6] != "-")
            sampler.view = {must(parseFormat(row[6]))};
        const Validation validation = validate(descriptor, h100Profile());
        EXPECT_EQ(validation.isValid() && samplingProblems(descriptor, {sampler}).empty(), row[7] == "0")
            << join(row, " ");
        EXPECT_TRUE(validate(validation.nearest, h100Profile()).isValid()) << join(row, " ");
    }
}

TEST(SamplerRules, WarnOfWhatIsIgnoredOrMangled)
{
    using enum AddressMode;
    const auto warned = [](const Descriptor& descriptor, const Sampler& sampler, FetchCall call = FetchCall::Plain) {
        return rulesOf(samplingWarnings(descriptor, {sampler, {call}}));
    };
    const Descriptor flat = described(Shape::TwoD, "u8x4");
    const Descriptor mipmapped = described(Shape::TwoD, "f32x1", 0, 3);
    EXPECT_THAT(warned(flat, {.address = {Wrap, Clamp, Clamp}}), ElementsAre("wrap-unnormalized"));
    EXPECT_THAT(warned(flat, {.address = {Clamp, Clamp, Wrap}}), ElementsAre());
    EXPECT_THAT(warned(flat, {.filter = Filter::Linear, .readAsInteger = true}), ElementsAre("linear-integer"));
    EXPECT_THAT(warned(flat, {.address = {Border, Clamp, Clamp}, .borderColor = {{0.25F}}}),
                ElementsAre("border-quantized"));
    EXPECT_THAT(warned(flat, {.address = {Border, Clamp, Clamp}, .borderColor = {{7}}, .readAsInteger = true}),
                ElementsAre("border-bits"));
    EXPECT_THAT(warned(flat, {}, FetchCall::Gather), ElementsAre("gather-flag"));
    for (const auto& [width, height, count] : {std::tuple(64U, 16U, 0U), {70, 14, 1}, {1000, 30, 0}})
        EXPECT_EQ(warned(Descriptor::of(Shape::TwoD, {width, height, 1}, 1, must(parseFormat("nv12"))), {}).size(),
                  count);
    EXPECT_THAT(
        warned(described(Shape::OneD, "f32x1"), {.address = {Border, Border, Border}, .filter = Filter::Linear}),
        ElementsAre("tex1d-border"));
    EXPECT_THAT(warned(described(Shape::Linear, "f32x1"), {.filter = Filter::Linear}), ElementsAre("linear-ignores"));
    EXPECT_THAT(warned(described(Shape::Cubemap, "f32x1"), {.filter = Filter::Linear}), ElementsAre("cube-seams"));
    EXPECT_THAT(warned(mipmapped, {.srgb = true, .mipBias = 1}),
                ElementsAre("mipmap-unnormalized", "max-lod-zero", "bias-ignored", "srgb-ignored"));
    EXPECT_THAT(warned(mipmapped, defaultSampler(mipmapped)), ElementsAre());
}

TEST(SamplerRules, RefuseWhatWouldReadBeyondTheArrayAndCanMendIt)
{
    const Descriptor layered = described(Shape::TwoDLayered, "u32x2", 0, 2);
    const Sampling wrong{{.seamless = true, .view = ResourceView{must(parseFormat("bc7")), 0, 2, 1, 3}},
                         {FetchCall::Surface}};
    EXPECT_THAT(rulesOf(samplingProblems(layered, wrong)), ElementsAre("surface-flag"));
    EXPECT_THAT(rulesOf(samplingProblems(layered, {wrong.sampler, {FetchCall::Gather}})),
                ElementsAre("seamless-shape", "view-format", "view-levels", "view-layers", "gather-shape"));
    EXPECT_TRUE(checkSampling(layered, fittedTo(layered, wrong)));
}

TEST(SamplerText, EveryRecordedSamplerSurvivesJson)
{
    for (const RecordedFetches& recorded : recordedFetches())
        ASSERT_EQ(must(fieldsFromJson<Sampler>(fieldsToJson(recorded.sampling.sampler).dump())),
                  recorded.sampling.sampler);
    EXPECT_THAT(errorOf(fieldsFromJson<Sampler>(R"({"filter": 3})")), HasSubstr("field \"filter\""));
}

TEST(SamplerText, CallsAreSpelledAsCudaHasThem)
{
    const FetchPoint point{{1.5F, 2, -1}, 2, 0.25F, {1, 0, 0}, {0, 1, 0}};
    EXPECT_EQ(fetchExpression(described(Shape::TwoDLayered, "u8x2"), {{}, {FetchCall::Lod}}, point),
              "tex2DLayeredLod<float2>(tex, 1.5f, 2.0f, 2, 0.25f)");
    EXPECT_EQ(fetchExpression(described(Shape::OneD, "i16x1"), {{.readAsInteger = true}, {FetchCall::Grad}}, point),
              "tex1DGrad<short>(tex, 1.5f, 1.0f, 0.0f)");
    EXPECT_EQ(fetchExpression(described(Shape::TwoD, "f16x4", flag::kSurface), {{}, {FetchCall::Surface}}, point),
              "surf2Dread<ushort4>(surf, 1 * 8, 2, cudaBoundaryModeZero)");
    EXPECT_EQ(must(parsePoint(Shape::TwoDLayered, "(1.5f, 2.0f; 2)")), (FetchPoint{{1.5F, 2, 0}, 2}));
    EXPECT_EQ(must(parsePoint(Shape::Linear, "200000001")).index, 200000001);
    EXPECT_THAT(errorOf(parsePoint(Shape::TwoD, "1 2 3")), HasSubstr("2 numbers (x, y)"));
}

class KernelCompiler : public testing::Test {
protected:
    static Result<KernelReport> compile(const std::string& source, const Descriptor& descriptor)
    {
        Progress progress;
        return compileUserKernel(source, std::array{KernelTexture{descriptor, defaultSampler(descriptor)}}, progress);
    }

    void SetUp() override
    {
        if (const auto tried = compile("", described(Shape::TwoD, "u8x4"));
            !tried && tried.error().kind == ErrorKind::MissingDevice)
            GTEST_SKIP() << tried.error().cause;
    }
};

TEST_F(KernelCompiler, EveryExampleCompilesForEveryShape)
{
    const std::array formats{"u8x4", "f16x1", "u32x2"};
    for (size_t i = 0; i < kShapes.size(); ++i) {
        const Descriptor descriptor =
            described(kShapes[i], formats[i % 3], 0, isInLinearMemory(kShapes[i]) ? 0 : i % 2 * 2);
        for (const KernelExample& example : kernelExamples({descriptor, defaultSampler(descriptor)})) {
            for (const CompilerMessage& message : must(compile(example.source, descriptor)).messages)
                ADD_FAILURE() << summary(descriptor) << "\n" << example.source << message.text;
        }
    }
}

TEST_F(KernelCompiler, ErrorsNameTheUsersLine)
{
    const Descriptor descriptor = described(Shape::TwoD, "u8x4");
    const KernelReport report =
        must(compile("\n__device__ float texel(Site at)\n{\n    return at.nothing;\n}\n", descriptor));
    ASSERT_EQ(report.messages.size(), 1U);
    EXPECT_EQ(report.messages[0].line, 4U);
    EXPECT_THAT(report.messages[0].text, HasSubstr("nothing"));
    EXPECT_THAT(must(compile("int other();", descriptor)).messages.at(0).text, HasSubstr("must define"));
}

} // namespace
} // namespace tb::test
