#include "document/Document.h"
#include "edits/Steps.h"
#include "model/DescriptorText.h"
#include "support/RandomEdits.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "view/Marks.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace tb::test {
namespace {

class NanWork : public DeviceTest {
protected:
    Document documentOf(const ArrayPtr& array) { return Document({array, guessedTags(array->format())}, m_store); }

    Notes apply(Document& document, const std::string& step, Device& on)
    {
        return must(document.apply(must(parseStep(step)), on, m_progress));
    }

    /// Random numbers, of which about every third is NaN, in half precision so that every float format holds them.
    Document withHoles(const Descriptor& descriptor, Device& on)
    {
        std::mt19937 random(5);
        const ArrayPtr array = must(on.create(descriptor));
        const bool isHalf = descriptor.format.encoding() == Encoding::F16;
        const size_t step = isHalf ? 2 : 4;
        ByteVector bytes(packedBytes(descriptor.format, descriptor.levelExtent(0)));
        for (size_t at = 0; at < bytes.size(); at += step) {
            const std::uint32_t half = random() % 3 == 0 ? 0x7e01 : random() & 0xbfff;
            const std::uint32_t bits = isHalf ? half : std::bit_cast<std::uint32_t>(texel::halfToFloat(half));
            std::memcpy(&bytes[at], &bits, step);
        }
        must(on.upload(wholeLevel(*array), bytes));
        return documentOf(array);
    }

    std::shared_ptr<SpillStore> m_store = SpillStore::forThisMachine();
    Progress m_progress;
};

TEST_P(NanWork, FillingGivesTheBitsOfTheCpuAndIsUndone)
{
    Device& cpu = *must(sharedDevice("cpu"));
    size_t tried = 0;
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (!descriptor.format.isPlain() || !texel::isFloat(descriptor.format.encoding()))
            continue;
        SCOPED_TRACE(summary(descriptor));
        Document own = withHoles(descriptor, device());
        Document reference = withHoles(descriptor, cpu);
        const auto before = contentsOf(own.texture(), device());
        EXPECT_EQ(apply(own, "replace-nan", device()), apply(reference, "replace-nan", cpu));
        EXPECT_TRUE(contentsOf(own.texture(), device()) == contentsOf(reference.texture(), cpu));
        const MarkedSearch any{MarkedSearch::Goal::Next, texel::mark::kNan, true};
        EXPECT_FALSE(must(findMarked(own.texture(), {}, any, device(), m_progress)));
        must(own.undo(device(), m_progress));
        EXPECT_TRUE(contentsOf(own.texture(), device()) == before);
        ++tried;
    }
    EXPECT_GT(tried, 10U);
}

TEST_P(NanWork, SearchVisitsEachNanOfALargeArrayInBothDirections)
{
    // Each layer is more than the search takes at once.
    constexpr int kWidth = 301;
    constexpr int kHeight = 223;
    const std::vector<texel::Int3> places{{0, 0, 0},   {300, 222, 0}, {7, 100, 3},
                                          {8, 100, 3}, {0, 222, 3},   {300, 222, 4}};
    std::vector<float> values(size_t{kWidth} * kHeight * 5, INFINITY);
    for (const texel::Int3& place : places)
        values[(place.z * kHeight + place.y) * kWidth + place.x] = NAN;
    const Document document = documentOf(
        arrayOf(device(), Descriptor::of(Shape::TwoDLayered, {kWidth, kHeight}, 5, {Encoding::F32, 1}), values));
    for (const MarkedSearch::Goal goal : {MarkedSearch::Goal::Next, MarkedSearch::Goal::Previous}) {
        MarkedSearch search{goal, texel::mark::kNan};
        for (size_t step = 0; step <= places.size(); ++step) {
            const std::optional<FoundMark> found =
                must(findMarked(document.texture(), {}, search, device(), m_progress));
            ASSERT_TRUE(found);
            const size_t index = step % places.size();
            EXPECT_EQ(found->texel.place, places[goal == MarkedSearch::Goal::Next ? index : places.size() - 1 - index]);
            EXPECT_EQ(found->hasWrapped, step == places.size());
            search.from = found->texel;
        }
    }
}

TB_ON_EVERY_BACKEND(NanWork);

} // namespace
} // namespace tb::test
