#include "document/Texture.h"
#include "measure/Profile.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "support/FailingDevice.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "texel/Packing.h"

#include <cmath>

namespace tb::test {
namespace {

class LineProfiles : public DeviceTest {};

TEST_P(LineProfiles, HaveTheTexelsOfEveryShapeAndFormat)
{
    std::mt19937 random(1);
    Progress progress;
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (descriptor.has(flag::kSurface))
            continue;
        SCOPED_TRACE(summary(descriptor));
        Texture texture{randomArray(device(), descriptor, random)};
        texture.tags.content = Content::Labels;
        const Region all = wholeLevel(descriptor, descriptor.levelCount() > 1 ? 1 : 0);
        const TexelPatch patch = must(readTexels(texture, all, device()));
        const texel::Int3 size = forKernels(all.size);
        const ProfileLine line{all.level,
                               {size.x - 1, size.y / 3, size.z - 1},
                               {size.x / 3, size.y - 1, isCube(descriptor.shape()) ? size.z - 1 : size.z / 3}};
        const ProfileChannels channels = must(measureLine(texture, line, device(), progress));
        const Encoding encoding = patch.format.encoding();
        for (size_t sample = 0; sample < line.samples(); ++sample) {
            const texel::Double4 expected =
                texel::codesToValues(encoding, texel::unpack<double>(encoding, patch.at(line.texelNearest(sample))));
            for (int c = 0; c < patch.format.channels(); ++c)
                ASSERT_THAT(static_cast<double>(channels.at(c).values.at(sample)),
                            testing::NanSensitiveDoubleEq(expected[c]));
        }
    }
}

TB_ON_EVERY_BACKEND(LineProfiles);

TEST(LineProfile, TakesNeitherOneCopyOfAllNorOneForEachSample)
{
    constexpr long kPlenty = 1'000'000;
    const auto faults = std::make_shared<Faults>();
    const std::unique_ptr<Device> device = makeFailingDevice(faults);
    const Texture texture{must(device->create(Descriptor::of(Shape::TwoD, {4096, 4096}, 1, {Encoding::U8, 1})))};
    Progress progress;
    const auto callsFor = [&](texel::Int3 end) {
        faults->callsLeft = kPlenty;
        must(measureLine(texture, {0, {}, end}, *device, progress));
        return kPlenty - faults->callsLeft;
    };
    EXPECT_EQ(callsFor({4095, 0, 0}), 1);
    EXPECT_THAT(callsFor({4095, 4000, 0}), testing::AllOf(testing::Gt(16), testing::Lt(64)));
}

} // namespace
} // namespace tb::test
