#include "model/DescriptorText.h"
#include "model/Layout.h"
#include "model/Profile.h"
#include "model/Validation.h"
#include "support/Must.h"
#include "support/Recordings.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void expectAgreementWithDriver(const std::string& recording, size_t rowCount)
{
    const std::vector<RecordedDescriptor> rows = recordedDescriptors(recording);
    ASSERT_EQ(rows.size(), rowCount);
    int disagreements = 0;
    for (const auto& [descriptor, accepted, levelsCreated] : rows) {
        const Validation validation = validate(descriptor, h100Profile());
        const bool levelsAgree = !accepted || !descriptor.isMipmapped() || descriptor.levelCount() == levelsCreated;
        if (validation.isValid() != accepted || !levelsAgree ||
            !validate(validation.nearest, h100Profile()).isValid()) {
            ADD_FAILURE() << driverText(descriptor) << " mips " << descriptor.mipLevels << ": the driver "
                          << (accepted ? "accepts, with levels " : "refuses, with levels ") << levelsCreated;
            ASSERT_LT(++disagreements, 40);
        }
    }
}

std::vector<std::string> brokenRules(const Validation& validation)
{
    std::vector<std::string> rules;
    std::ranges::transform(validation.problems, std::back_inserter(rules), &Problem::rule);
    return rules;
}

TEST(Validation, AgreesWithTheDriverOnFormatsShapesAndLimits)
{
    expectAgreementWithDriver("descriptors.tsv.gz", 18544);
}

TEST(Validation, AgreesWithTheDriverOnFlagsAndRandomDescriptors)
{
    expectAgreementWithDriver("descriptors-flags-and-random.tsv.gz", 39314);
}

TEST(Validation, GivesTheNumbersAndTheNearestDescriptor)
{
    const Validation result = validate(Descriptor::of(Shape::CubemapLayered, {64, 64, 1}, 400, {}), h100Profile());
    ASSERT_EQ(result.problems.size(), 1U);
    EXPECT_EQ(result.problems[0].message,
              "A layered cubemap holds at most 2046 faces on this device (341 cubes); you asked for 400 cubes.");
    EXPECT_EQ(result.nearest.layers(), 341U);
}

TEST(Validation, GivesEveryBrokenRule)
{
    const Descriptor descriptor{40000, 9, 7, {Encoding::F32, 3}, flag::kCubemap | flag::kGather};
    const Validation result = validate(descriptor, h100Profile());
    EXPECT_THAT(brokenRules(result),
                ElementsAre("cubemap-square", "cubemap-faces", "three-channels", "gather-shape", "max-width"));
    EXPECT_EQ(summary(result.nearest), "cubemap 32768x32768, f32x4");
}

TEST(Validation, RecognizesAWidthInBytes)
{
    const Validation cube = validate({2048, 512, 6, {Encoding::U8, 4}, flag::kCubemap}, h100Profile());
    EXPECT_THAT(cube.problems.at(0).message, HasSubstr("counts texels, not bytes"));
    EXPECT_EQ(cube.nearest.width, 512U);
    EXPECT_THAT(validate({32768, 64, 64, {Encoding::F32, 4}}, h100Profile()).problems.at(0).fix, HasSubstr("2048"));
}

TEST(Validation, HoldsAShapeToWhatWasMeant)
{
    const Descriptor flat = Descriptor::of(Shape::ThreeD, {4, 4, 0}, 1, {});
    EXPECT_THAT(brokenRules(validate(flat, h100Profile(), Shape::ThreeD)), ElementsAre("zero-size"));
    const Descriptor layered = Descriptor::of(Shape::TwoD, {4, 4, 1}, 1, {}, flag::kLayered);
    EXPECT_THAT(brokenRules(validate(layered, h100Profile(), Shape::TwoD)), ElementsAre("shape-flag"));
}

TEST(Validation, AcceptsSparseArraysWithANoteThatCreationTurnsIntoARefusal)
{
    const Descriptor sparse = Descriptor::of(Shape::TwoD, {64, 64, 1}, 1, {}, flag::kSparse);
    EXPECT_TRUE(validate(sparse, h100Profile()).isValid());
    EXPECT_THAT(validate(sparse, h100Profile()).notes, ElementsAre(testing::Field(&Note::text, HasSubstr("sparse"))));
    EXPECT_THAT(errorOf(checkCreatable(sparse, h100Profile())), HasSubstr("sparse"));
}

TEST(Validation, FollowsTheProfile)
{
    Limits small = h100Profile();
    small.attributes["MAXIMUM_TEXTURE2D_WIDTH"] = 100;
    const Limits loaded = must(profileFromJson(profileToJson(small)));
    EXPECT_EQ(validate({101, 1, 0, {}}, loaded).nearest.width, 100U);
    small.attributes.erase("MAXIMUM_SURFACE3D_DEPTH");
    EXPECT_THAT(errorOf(profileFromJson(profileToJson(small))), HasSubstr("MAXIMUM_SURFACE3D_DEPTH"));
    EXPECT_THAT(errorOf(profileFromJson(R"({"version": 2})")), HasSubstr("version 2"));
}

TEST(Layout, CountsBlocksPlanesAndLevelsWithoutOverflow)
{
    EXPECT_EQ(arrayBytes(Descriptor::of(Shape::TwoD, {13, 7, 1}, 1, {Encoding::Bc3, 4}, 0, 4)), (8U + 2 + 1 + 1) * 16);
    EXPECT_EQ(arrayBytes(Descriptor::of(Shape::TwoD, {1920, 1080, 1}, 1, {formatTable()[35], 3})),
              1920U * 1080 * 3 / 2);
    EXPECT_EQ(arrayBytes(Descriptor::of(Shape::ThreeD, {1U << 31, 1U << 31, 1U << 31}, 1, {})), SIZE_MAX);
}

} // namespace
} // namespace tb::test
