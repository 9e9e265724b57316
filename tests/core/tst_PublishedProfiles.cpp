#include "base/Checked.h"
#include "model/Profile.h"
#include "model/PublishedProfiles.h"
#include "model/Validation.h"
#include "support/Must.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

TEST(PublishedProfiles, AgreeWithTheRecordedH100)
{
    const Limits published = findBuiltInProfile("sm_90").value();
    EXPECT_EQ(published.attribute("MAXIMUM_TEXTURE2D_WIDTH"), 131072U);
    for (const auto& [name, value] : published.attributes)
        EXPECT_EQ(value, h100Profile().attributes.at(name)) << name;
}

TEST(PublishedProfiles, AreFoundAsPeopleTypeThem)
{
    const std::vector<std::pair<const char*, std::vector<const char*>>> spellings{
        {"RTX 4090", {"rtx4090", "RTX 4090", "4090", "NVIDIA GeForce RTX 4090", "rtx-4090 24GB"}},
        {"GTX 1080 Ti", {"GeForce GTX 1080 Ti", "1080ti"}},
        {"GTX 980", {"980"}},
        {"A100", {"a100"}},
        {"A100 40GB", {"NVIDIA A100-SXM4-40GB"}},
        {"A100 80GB", {"NVIDIA A100 80GB PCIe", "a100-80gb"}},
        {"T4", {"t4", "Tesla T4"}},
        {"RTX 6000 Ada", {"NVIDIA RTX 6000 Ada Generation"}},
        {"NVIDIA H100 80GB HBM3", {"H100", "NVIDIA H100 80GB HBM3"}},
        {"Compute capability 8.6", {"8.6", "sm86", "SM_86", "compute_86"}},
        {"Compute capability 12.0", {"12.0", "sm_120a"}},
        {"", {"", "sm_35", "8.5", "rtx", "RTX 4090 Laptop GPU", "a100 60gb", "H100 NVL"}}};
    for (const auto& [name, typed] : spellings) {
        for (const char* text : typed)
            EXPECT_EQ(findBuiltInProfile(text).value_or(Limits{}).name, name) << text;
    }
    EXPECT_EQ(findBuiltInProfile("a100")->totalMemory, 0U);
    EXPECT_EQ(findBuiltInProfile("a100-80gb")->totalMemory, 80 * kGiB);
}

TEST(PublishedProfiles, EachIsFoundByItsNameAndCanBeSaved)
{
    for (const Limits& profile : publishedProfiles()) {
        const std::string json = profileToJson(profile);
        EXPECT_EQ(profileToJson(findBuiltInProfile(profile.name).value()), json);
        EXPECT_EQ(profileToJson(must(profileFromJson(json))), json);
    }
    Limits damaged = publishedProfiles().front();
    damaged.attributes.erase("MAXIMUM_TEXTURE2D_WIDTH");
    EXPECT_THAT(errorOf(profileFromJson(profileToJson(damaged))), testing::HasSubstr("MAXIMUM_TEXTURE2D_WIDTH"));
}

TEST(PublishedProfiles, WhatTheyLeaveOutIsNeitherRefusedNorPromised)
{
    const Limits card = findBuiltInProfile("rtx4090").value();
    const Format bytes(Encoding::U8, 4);
    Descriptor pitched = Descriptor::of(Shape::Pitch2D, {10, 10, 1}, 1, bytes);
    EXPECT_THAT(validate(pitched, card).notKnown, testing::IsEmpty());
    pitched.pitch = 41;
    for (const Descriptor& descriptor :
         {pitched, Descriptor{64, 64, 0, bytes, flag::kSparse}, Descriptor{64, 64, 0, bytes, flag::kDeferredMapping},
          Descriptor{65536, 64, 0, bytes, 0, 2}, Descriptor{64, 64, 20000, bytes},
          Descriptor{64, 64, 0, {Encoding::Bc7, 4}}}) {
        EXPECT_TRUE(validate(descriptor, card).isValid());
        EXPECT_EQ(validate(descriptor, card).notKnown.size(), 1U);
        EXPECT_THAT(validate(descriptor, h100Profile()).notKnown, testing::IsEmpty());
    }
    for (const Descriptor& beyondEveryGpu : {Descriptor{64, 64, 32769, bytes}, Descriptor{8193, 1, 20000, bytes},
                                             Descriptor{64, 64, 20000, bytes, flag::kSurface}}) {
        EXPECT_FALSE(validate(beyondEveryGpu, card).isValid());
        EXPECT_FALSE(validate(beyondEveryGpu, h100Profile()).isValid());
    }
}

TEST(PublishedProfiles, TheGtxTitanIsNotTakenForTheTitanRtx)
{
    EXPECT_EQ(findBuiltInProfile("NVIDIA TITAN RTX").value().name, "Titan RTX");
    EXPECT_FALSE(findBuiltInProfile("GeForce GTX TITAN"));
}

} // namespace
} // namespace tb::test
