// OpenCL's memory flags and sub-buffers.
#include "import/Buffers.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

using namespace memflag;

class Buffers : public DeviceTest {
protected:
    void expectToWork(Descriptor descriptor, MemoryFlags flags)
    {
        SCOPED_TRACE(memoryFlagsText(flags));
        descriptor.memoryFlags = flags;
        ByteVector data = randomBytes(arrayBytes(descriptor), m_random);
        const ArrayPtr array = must(device().createFrom(descriptor, data));
        EXPECT_EQ(must(device().inspect(*array))->flags & ~kReadWrite, flags & ~kReadWrite);
        EXPECT_TRUE(readBytes(device(), wholeLevel(*array)) == data);
        EXPECT_EQ(device().readBack(wholeLevel(*array), data, {CopyPath::Pageable}).has_value(), hostMayRead(flags));
        data = randomBytes(data.size(), m_random);
        EXPECT_EQ(must(device().upload(wholeLevel(*array), data)).path,
                  hostMayWrite(flags) ? CopyPath::Pageable : CopyPath::DeviceCopy);
        EXPECT_TRUE(readBytes(device(), wholeLevel(*array)) == data);
    }

    std::mt19937 m_random{7};
};

TEST_P(Buffers, EveryLegalCombinationOfFlagsHoldsItsData)
{
    for (const Shape shape : {Shape::Linear, Shape::Pitch2D, Shape::TwoD, Shape::Cubemap}) {
        for (const MemoryFlags kernel : {kReadWrite, kReadOnly, kWriteOnly}) {
            for (const MemoryFlags host : {0U, kHostReadOnly, kHostWriteOnly, kHostNoAccess}) {
                for (const MemoryFlags location : {0U, kUseHostPointer, kAllocateHostPointer, kCopyHostPointer,
                                                   kAllocateHostPointer | kCopyHostPointer})
                    expectToWork(oddDescriptor(shape, {Encoding::U8, 4}), kernel | host | location);
            }
        }
    }
}

TEST_P(Buffers, ASubBufferSharesItsParentsBytes)
{
    const Format format(Encoding::U8, 1);
    const size_t offset = device().limits().attribute("CL_DEVICE_MEM_BASE_ADDR_ALIGN") / 8;
    const ArrayPtr parent = must(createBufferBySize(4096, format, kHostNoAccess, device())).array;
    const ArrayPtr part = must(device().createSubBuffer(parent, offset, must(describeBuffer(format, 16, 0))));
    const MemoryObject object = *must(device().inspect(*part));
    EXPECT_EQ(std::pair(object.offset, object.size), std::pair(offset, size_t{16}));
    EXPECT_EQ(object.context, must(device().inspect(*parent))->context);
    EXPECT_GE(object.referenceCount, 1U);

    const std::array where{texel::Float4{static_cast<float>(offset) + 0.5F, 0, 0, 0}};
    EXPECT_EQ(must(device().fetch(*parent, 0, where))[0][0], 0);
    must(device().upload(wholeLevel(*part), ByteVector(16, std::byte{9})));
    EXPECT_EQ(must(device().fetch(*parent, 0, where))[0][0], 9);
    Progress progress;
    must(device().reset(progress));
    must(device().upload({parent.get(), {0, offset, 0, 0, {}}}, ByteVector{std::byte{4}}));
    EXPECT_THAT(valuesOf<std::uint8_t>(device(), {part.get(), {0, 0, 0, 0, {2, 1, 1}}}), testing::ElementsAre(4, 9));

    EXPECT_THAT(errorOf(device().createSubBuffer(parent, 1, part->descriptor())),
                testing::HasSubstr("CL_MISALIGNED_SUB_BUFFER_OFFSET"));
    EXPECT_THAT(errorOf(device().createSubBuffer(parent, 4096, part->descriptor())),
                testing::HasSubstr("its parent has 4096"));
    EXPECT_THAT(errorOf(device().createSubBuffer(part, 0, part->descriptor())), testing::HasSubstr("Use its parent"));
    EXPECT_THAT(errorOf(device().createSubBuffer(parent, 0, must(describeBuffer(format, 16, kHostReadOnly)))),
                testing::HasSubstr("forbids"));
}

TB_ON_BACKENDS(Buffers, "opencl");

} // namespace
} // namespace tb::test
