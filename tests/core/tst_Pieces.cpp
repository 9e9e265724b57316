#include "base/Checked.h"
#include "cpu/CpuBackend.h"
#include "device/Pieces.h"
#include "document/Document.h"
#include "edits/Steps.h"
#include "measure/Statistics.h"
#include "model/FormatNames.h"
#include "model/Profile.h"
#include "model/ValueRules.h"
#include "pixels/PixelWork.h"
#include "support/RandomEdits.h"
#include "support/TestArrays.h"
#include "texel/kernels/Kernel.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

TEST(Pieces, CoverTheRegionOnceAndFit)
{
    const Region region{1, 3, 8, 2, {10, 37, 5}};
    const auto texelsIn = [](const Region& piece) { return piece.size.width * piece.size.height * piece.size.depth; };
    const std::vector<Region> pieces =
        cutIntoPieces(region, [&](const Region& piece) { return texelsIn(piece) <= 100; });
    size_t texels = 0;
    for (const Region& piece : pieces) {
        EXPECT_LE(texelsIn(piece), 100U);
        EXPECT_EQ(piece.y % 4, 0U);
        EXPECT_EQ(std::ranges::count_if(pieces, [&](const Region& other) { return overlap(piece, other); }), 1);
        texels += texelsIn(piece);
    }
    EXPECT_EQ(texels, texelsIn(region));
}

/// A piece must come out the same from a source in which everything outside its box is different.
void expectReadsOnlyItsBox(const texel::Kernel& kernel, Extent from, Extent to)
{
    const auto device = makeCpuDevice(h100Profile(), kGiB);
    std::mt19937 random(5);
    const auto randomOf = [&](Extent size) {
        return randomArray(*device, Descriptor::of(Shape::ThreeD, size, 1, {}), random);
    };
    const ArrayPtr source = randomOf(from);
    const ArrayPtr expected = randomOf(to);
    must(device->run(kernel, wholeLevel(*source), wholeLevel(*expected)));
    for (const Region& piece : cutIntoPieces({.size = to}, [](const Region&) { return false; })) {
        const Region box = sourceOfPiece(kernel, from, to, piece);
        const ArrayPtr other = randomOf(from);
        must(device->copy({source.get(), box}, {other.get(), box}));
        const ArrayPtr result = randomOf(to);
        must(device->run(kernel, wholeLevel(*other), wholeLevel(*result)));
        ASSERT_EQ(readBytes(*device, {result.get(), piece}), readBytes(*device, {expected.get(), piece}))
            << "kernel " << kernel.index() << ", row " << piece.y << " of image " << piece.z;
    }
}

TEST(Pieces, AKernelReadsOnlyTheBoxThatIsNamedForIt)
{
    const texel::Conversion same = makeConversion({}, {});
    for (const texel::Orientation turn : {texel::Orientation{true, false, true}, texel::Orientation{false, true, true}})
        expectReadsOnlyItsBox(texel::Remap{same, turn}, {18, 7, 2}, {7, 18, 2});
    expectReadsOnlyItsBox(texel::Remap{same, texel::kHalfTurn}, {7, 18, 2}, {7, 18, 2});
    expectReadsOnlyItsBox(texel::Halve{same}, {6, 36, 2}, {3, 18, 2});
    for (const auto& [from, to] :
         {std::pair(Extent{5, 61, 11}, Extent{3, 17, 4}), std::pair(Extent{3, 9, 4}, Extent{5, 31, 9})}) {
        expectReadsOnlyItsBox(texel::Resize{same}, from, to);
        for (const auto mode : {texel::Resample::Mode::Blend, texel::Resample::Mode::Nearest})
            expectReadsOnlyItsBox(texel::Resample{same, {}, mode, forKernels(from), forKernels(to)}, from, to);
    }
    expectReadsOnlyItsBox(texel::KaiserMip{same}, {5, 43, 15}, {2, 21, 7});
    expectReadsOnlyItsBox(texel::KaiserMip{same, {}, true}, {12, 12, 12}, {6, 6, 12});
}

TEST(Pieces, BlocksAreEditedAndMeasuredWithoutRoomToDecodeThem)
{
    const Descriptor descriptor = Descriptor::of(Shape::TwoD, {1602, 1605, 1}, 1, {Encoding::Bc1, 4}, 0, 2);
    const auto outcomeWith = [&](size_t memory) {
        const auto device = makeCpuDevice(h100Profile(), memory);
        Progress progress;
        Document document({must(device->create(descriptor)), {}}, nullptr);
        for (const char* step : {"paint 1 0,0 1601,1604 size=3", "scale 0.5 rect=1,2,1590,1601"})
            must(document.apply(must(parseStep(step)), *device, progress));
        const Statistics statistics =
            must(computeStatistics(document.texture(), wholeLevel(descriptor), true, *device, progress));
        return std::pair(contentsOf(document.texture(), *device), statistics.channels[0].histogram);
    };
    EXPECT_TRUE(outcomeWith(arrayBytes(descriptor) + 6 * kMiB) == outcomeWith(kGiB));
}

TEST(Pieces, APasteBetweenBlocksGivesTheSameBitsInPieces)
{
    const auto outcomeWith = [](size_t memory) {
        const auto device = makeCpuDevice(h100Profile(), memory);
        std::mt19937 random(1);
        const auto noise = [&](size_t height) {
            const Format nv12 = must(parseFormat("nv12"));
            return randomArray(*device, Descriptor::of(Shape::TwoD, {1024, height, 1}, 1, nv12), random);
        };
        const ArrayPtr clip = noise(2048);
        const ArrayPtr target = noise(2050);
        Progress progress;
        must(PixelWork(*device, progress)
                 .transform(wholeLevel(*clip), {target.get(), {0, 0, 1, 0, {1024, 2048, 1}}}, {}));
        return readBytes(*device, wholeLevel(*target));
    };
    EXPECT_TRUE(outcomeWith(40 * kMiB) == outcomeWith(kGiB));
}

} // namespace
} // namespace tb::test
