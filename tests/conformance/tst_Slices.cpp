// Slices of tensors on each device. tests/cli/tst_tensors.py holds the host's own against NumPy.

#include "document/Document.h"
#include "edits/Fill.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

#include <cstring>

namespace tb::test {
namespace {

class Slices : public DeviceTest {
protected:
    Document open(const TensorInfo& info, const std::string& axes, const std::function<void(MutableBytes)>& fill)
    {
        HostBuffer elements = must(HostBuffer::allocate(info.bytes()));
        fill(elements.bytes());
        Notes notes;
        const Slicing slicing = must(chooseSlicing(info, {.axes = axes}, {}, {}, notes));
        const TensorSlice slice =
            must(fittedToDevice({Tensor(info, std::move(elements)), slicing}, device(), progress));
        return {must(showSlice(slice, guessedTags(slice.info()), device(), progress)), SpillStore::forThisMachine()};
    }

    /// Each element is its position in C order.
    Document openCounting(const Index& shape, const std::string& axes)
    {
        return open({ElementType::U32, shape}, axes, [](MutableBytes bytes) {
            for (std::uint32_t position = 0; position < bytes.size() / 4; ++position)
                std::memcpy(&bytes[size_t{position} * 4], &position, 4);
        });
    }

    std::vector<std::byte> shown(const Document& document)
    {
        return readBytes(device(), wholeLevel(*document.texture().array));
    }

    std::uint32_t texelOf(const Document& document, size_t number)
    {
        std::uint32_t value = 0;
        std::memcpy(&value, &shown(document).at(4 * number), 4);
        return value;
    }

    void moveTo(Document& document, size_t axis, size_t index)
    {
        Slicing slicing = document.texture().tensor->slicing;
        slicing.first[axis] = index;
        must(document.reslice(slicing, device(), progress));
    }

    Slicing randomSlicing(const SliceInfo& slice)
    {
        const TensorInfo& info = slice.tensor;
        Slicing slicing =
            withRole(info, slice.slicing, random() % info.shape.size(), "whdcni"[random() % 6]).value_or(slice.slicing);
        for (size_t axis = 0; axis < info.shape.size(); ++axis) {
            if (slicing.axes[axis] == role::kSlider)
                slicing.first[axis] = random() % info.shape[axis];
            for (size_t& channel : slicing.channels)
                channel = slicing.axes[axis] == role::kChannel ? random() % info.shape[axis] : channel;
        }
        if (isComplex(info.type))
            slicing.part = static_cast<ComplexPart>(slicing.axisOf(role::kChannel) ? 1 + random() % 4 : random() % 5);
        return slicing;
    }

    Progress progress;
    std::mt19937 random{16};
};

TEST_P(Slices, OfAnyShapeTypeAndRolesHaveTheHostsBits)
{
    for (size_t turn = 0; turn < 6 * kElementTypeNames.size(); ++turn) {
        TensorInfo info{static_cast<ElementType>(turn % kElementTypeNames.size()), Index(1 + random() % 6)};
        std::ranges::generate(info.shape, [&] { return 1 + random() % 7; });
        Document document = open(info, {}, [&](MutableBytes bytes) {
            std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
        });
        for (int step = 0; step < 8; ++step) {
            must(document.reslice(randomSlicing(document.texture().tensor->info()), device(), progress));
            const TensorSlice& slice = *document.texture().tensor;
            const std::vector<std::byte> actual = shown(document);
            std::vector<std::byte> expected(actual.size());
            must(readTexels(slice, wholeLevel(document.texture().descriptor()), expected));
            ASSERT_TRUE(actual == expected) << summary(info) << " as " << slice.slicing.axes;
        }
    }
}

TEST_P(Slices, TakeTheElementsThatTheirRolesSay)
{
    Document document = openCounting({5, 300, 7, 400}, "wiih");
    moveTo(document, 1, 299);
    moveTo(document, 2, 3);
    for (const auto& [x, y] : {std::pair(0U, 0U), std::pair(4U, 1U), std::pair(2U, 399U)})
        EXPECT_EQ(texelOf(document, y * 5 + x), ((x * 300 + 299) * 7 + 3) * 400 + y);
}

TEST_P(Slices, KeepTheirEditsAndUndoThemFromAnotherSlice)
{
    Document document = openCounting({4, 200, 300}, "ihw");
    moveTo(document, 0, 2);
    must(document.apply(SetTexelEdit::at({0, 7, 1, 0, {1, 1, 1}}, "5"), device(), progress));
    moveTo(document, 0, 3);
    EXPECT_EQ(texelOf(document, 307), 180307U);
    moveTo(document, 0, 2);
    EXPECT_EQ(texelOf(document, 307), 5U);
    moveTo(document, 0, 0);
    must(document.undo(device(), progress));
    moveTo(document, 0, 1);
    moveTo(document, 0, 2);
    EXPECT_EQ(texelOf(document, 307), 120307U);
    must(document.redo(device(), progress));
    moveTo(document, 0, 1);
    moveTo(document, 0, 2);
    EXPECT_EQ(texelOf(document, 307), 5U);
}

TB_ON_EVERY_BACKEND(Slices);

} // namespace
} // namespace tb::test
