// Every kind of memory, the copies between them, streams and events, peers, and the reset.
#include "bench/CopyBenchmark.h"
#include "device/CopyEngine.h"
#include "limits/SupportMatrix.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "view/Composition.h"

#include <gmock/gmock.h>

#include <future>
#include <thread>

namespace tb::test {
namespace {

using testing::HasSubstr;

class Copies : public DeviceTest {
protected:
    CopyEngine& engine() const { return device().copyEngine(); }

    Allocation holding(MemoryKind kind, const Descriptor& descriptor, const ByteVector& bytes)
    {
        Allocation memory = must(engine().allocate(kind, descriptor));
        const Allocation host = isOnHost(kind) ? memory : must(engine().allocate(MemoryKind::Pageable, descriptor));
        std::ranges::copy(bytes, host.address);
        if (!isOnHost(kind))
            must(engine().copy(must(engine().plan(wholeOf(host), wholeOf(memory)))));
        return memory;
    }

    ByteVector contents(const Allocation& memory)
    {
        if (memory.array)
            return readBytes(device(), wholeLevel(*memory.array));
        const Allocation host =
            isOnHost(memory.kind) ? memory : must(engine().allocate(MemoryKind::Pageable, memory.descriptor));
        if (!isOnHost(memory.kind))
            must(engine().copy(must(engine().plan(wholeOf(memory), wholeOf(host)))));
        return {host.address, host.address + host.bytes()};
    }

    /// Whole or by region, blocking or on a stream, stated or inferred, by the bits of `manner`.
    void expectCopy(const Descriptor& d, MemoryKind from, MemoryKind to, unsigned manner)
    {
        const ByteVector pattern = randomBytes(arrayBytes(d), m_random);
        ByteVector expected = randomBytes(arrayBytes(d), m_random);
        const Allocation source = holding(from, d, pattern);
        const Allocation target = holding(to, d, expected);
        const Region region = (manner & 1) != 0 ? randomRegion(d, m_random) : source.whole();
        const Copy copy = must(engine().plan({&source, region}, {&target, region}, (manner & 2) != 0));
        must((manner & 4) != 0 ? must(engine().createStream())->copy(copy) : engine().copy(copy));

        const Extent size = d.levelExtent(0);
        copyBox(d.format, region.size, packedStorage(d.format, size, const_cast<std::byte*>(pattern.data()), region),
                packedStorage(d.format, size, expected.data(), region));
        EXPECT_TRUE(contents(target) == expected)
            << summary(d) << ", " << memoryKindName(from) << " to " << memoryKindName(to) << ", manner " << manner;
    }

    std::mt19937 m_random{6};
    Descriptor m_image = oddDescriptor(Shape::TwoDLayered, {Encoding::U16, 2});
};

TEST_P(Copies, GoBetweenAllKindsInEveryManner)
{
    std::vector<Descriptor> arrays{oddDescriptor(Shape::TwoDLayered, must(parseFormat("bc1"))),
                                   oddDescriptor(Shape::TwoDLayered, must(parseFormat("nv12")))};
    for (const Shape shape : std::span(kShapes).first(7))
        arrays.push_back(oddDescriptor(shape, {Encoding::U16, 2}));
    unsigned manner = 0;
    for (const MemoryKind from : engine().kinds()) {
        for (const MemoryKind to : engine().kinds()) {
            for (const Descriptor& descriptor : arrays) {
                for (int turn = 0; turn < 3 && engine().whyNoCopy(from, to, descriptor.format).empty(); ++turn)
                    expectCopy(descriptor, from, to, manner++);
            }
        }
    }
    EXPECT_GE(manner, 300U);
}

TEST_P(Copies, RefuseWhatDoesNotFit)
{
    const Allocation host = must(engine().allocate(MemoryKind::Pageable, m_image));
    const Allocation array = must(engine().allocate(MemoryKind::Array, m_image));
    EXPECT_THAT(errorOf(engine().plan(wholeOf(host), {&array, {}})), HasSubstr("same format and size"));
    EXPECT_THAT(errorOf(engine().plan(wholeOf(array), wholeOf(array))), HasSubstr("overlap"));
    EXPECT_FALSE(engine().plan({&host, {0, 1000, 0, 0, {}}}, {&array, {}}));
    EXPECT_THAT(errorOf(must(engine().createStream())->set(wholeOf(array), {})), HasSubstr("linear or pitched"));
}

TEST_P(Copies, MemsetChangesItsRegionOnly)
{
    for (const MemoryKind kind : engine().kinds()) {
        for (int turn = 0; turn < 8 && (kind == MemoryKind::Linear || kind == MemoryKind::Pitched); ++turn) {
            ByteVector expected = randomBytes(arrayBytes(m_image), m_random);
            const Allocation memory = holding(kind, m_image, expected);
            const Region region = turn == 0 ? memory.whole() : randomRegion(m_image, m_random);
            must(must(engine().createStream())->set({&memory, region}, std::byte{0xab}));
            ByteVector set(expected.size(), std::byte{0xab});
            copyBox(m_image.format, region.size, packedStorage(m_image.format, region.size, set.data()),
                    packedStorage(m_image.format, m_image.levelExtent(0), expected.data(), region));
            EXPECT_TRUE(contents(memory) == expected) << memoryKindName(kind);
        }
    }
}

TEST_P(Copies, AStreamWaitsForAnotherThroughAnEvent)
{
    const ByteVector pattern = randomBytes(arrayBytes(m_image), m_random);
    const Allocation source = holding(MemoryKind::Linear, m_image, pattern);
    const Allocation between = must(engine().allocate(MemoryKind::Array, m_image));
    const Allocation target = holding(MemoryKind::Linear, m_image, ByteVector(pattern.size()));
    const auto start = must(engine().createEvent({}));
    const auto copied = must(engine().createEvent({.blocking = true}));
    const auto first = must(engine().createStream());
    const auto second = must(engine().createStream());
    const Copy there = must(engine().plan(wholeOf(source), wholeOf(between)));
    const Copy onward = must(engine().plan(wholeOf(between), wholeOf(target)));
    // The first copy of a kind may load code, which waits for the whole device.
    must(engine().copy(onward));
    EXPECT_TRUE(must(copied->isReached()));

    std::promise<void> gate;
    std::atomic<bool> wasCalled = false;
    must(first->record(*start));
    must(start->synchronize());
    must(first->call([opened = gate.get_future().share()] { opened.wait_for(std::chrono::seconds(5)); }));
    must(first->copy(there));
    must(first->record(*copied));
    must(second->wait(*copied));
    must(second->copy(onward));
    must(second->call([&] { wasCalled = true; }));
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    EXPECT_FALSE(must(copied->isReached()) || must(second->isIdle()) || wasCalled);
    EXPECT_THAT(errorOf(copied->secondsSince(*start)), HasSubstr("reached"));

    gate.set_value();
    must(engine().synchronize());
    EXPECT_TRUE(must(copied->isReached()) && wasCalled);
    EXPECT_TRUE(contents(target) == pattern);
    EXPECT_THAT(must(copied->secondsSince(*start)), testing::AllOf(testing::Gt(0.025), testing::Lt(5)));
}

TEST_P(Copies, AnEventWithoutTimingHasNoTime)
{
    const auto stream = must(engine().createStream());
    const auto event = must(engine().createEvent({.timing = false}));
    must(stream->record(*event));
    must(stream->synchronize());
    EXPECT_THAT(errorOf(event->secondsSince(*event)), HasSubstr("without timing"));
}

TEST_P(Copies, SchedulingIsCudasOnly)
{
    if (GetParam() != "cuda") {
        EXPECT_THAT(errorOf(engine().setScheduling(Scheduling::Spin)), HasSubstr("CUDA"));
        return;
    }
    Scheduling before = Scheduling::Automatic;
    for (const Scheduling each : {Scheduling::Spin, Scheduling::Yield, Scheduling::Block, Scheduling::Automatic}) {
        EXPECT_EQ(must(engine().setScheduling(each)), std::exchange(before, each));
        const bool pins = engine().whyNoCopy(MemoryKind::Pinned, MemoryKind::Array, m_image.format).empty();
        expectCopy(m_image, pins ? MemoryKind::Pinned : MemoryKind::Pageable, MemoryKind::Array, 4);
    }
}

TEST_P(Copies, ThePeerCallCopiesEveryShape)
{
    for (const Shape shape : kShapes) {
        const ArrayPtr source = randomArray(device(), oddDescriptor(shape, {Encoding::F32, 2}), m_random);
        const ArrayPtr target = must(device().create(source->descriptor()));
        must(device().copyFromPeer(device().info().id, wholeLevel(*source), wholeLevel(*target)));
        EXPECT_TRUE(readBytes(device(), wholeLevel(*target)) == readBytes(device(), wholeLevel(*source)))
            << shapeName(shape);
    }
}

TEST_P(Copies, ArraysAndFramesOutliveAReset)
{
    std::vector<std::pair<ArrayPtr, ByteVector>> kept;
    for (const Descriptor& d :
         {oddDescriptor(Shape::Cubemap, {Encoding::F16, 4}, flag::kSurface, 3),
          oddDescriptor(Shape::Pitch2D, {Encoding::U8, 1}), oddDescriptor(Shape::TwoD, must(parseFormat("nv12")))}) {
        const ArrayPtr array = randomArray(device(), d, m_random);
        kept.emplace_back(array, readBytes(device(), wholeLevel(*array, d.levelCount() - 1)));
    }
    Array& cube = *kept[0].first;
    const Scene scene = compose(cube.descriptor(), {}, defaultView(cube.descriptor()), {64, 48}).scene;
    const Frame before = must(device().draw(cube, scene));
    Progress progress;
    must(device().reset(progress));
    must(device().reset(progress));
    for (const auto& [array, bytes] : kept)
        EXPECT_TRUE(readBytes(device(), wholeLevel(*array, array->descriptor().levelCount() - 1)) == bytes)
            << summary(array->descriptor());
    EXPECT_TRUE(std::equal(before.pixels(), before.pixels() + 64 * 48, must(device().draw(cube, scene)).pixels()));
    must(device().zero(cube));
    EXPECT_THAT(readBytes(device(), wholeLevel(cube)), testing::Each(std::byte{0}));
}

TEST_P(Copies, TheBenchmarkVerifiesEveryShapeInEveryManner)
{
    for (const bool isOdd : {false, true}) {
        const CopyPlan plan{.shapes = {kShapes.begin(), kShapes.end()},
                            .formats = {{Encoding::F32, 1}, must(parseFormat("bc7")), must(parseFormat("nv12"))},
                            .smallest = 9000,
                            .largest = 9000,
                            .repeats = 1,
                            .asynchronous = isOdd,
                            .infersDirection = isOdd,
                            .byRegion = isOdd};
        CopyRun run;
        Progress progress;
        must(runCopyBenchmark(device(), nullptr, plan, [&](const CopyRun& now) { run = now; }, progress));
        EXPECT_GT(run.results.size(), 50U);
        EXPECT_GE(run.concurrency.size(), 3U);
        for (const CopyResult& result : run.results)
            EXPECT_TRUE(result.verified) << result.route.name() << " " << shapeName(result.shape) << " "
                                         << result.format.name();
        EXPECT_TRUE(run.isVerified());
    }
}

TEST_P(Copies, TheDriverAgreesWithTheValidator)
{
    Progress progress;
    for (const SupportCell& cell : must(probeSupport(device().limits(), &device(), progress)))
        EXPECT_FALSE(cell.disagrees()) << cell.describe();
    // Recorded with cuArrayGetMemoryRequirements.
    if (device().info().name.find("H100") != std::string::npos && GetParam() == "cuda") {
        EXPECT_EQ(device().footprint(Descriptor::of(Shape::TwoD, {1000, 1000, 1}, 1, {Encoding::F32, 1})), 4'128'768U);
    }
}

TB_ON_EVERY_BACKEND(Copies);

} // namespace
} // namespace tb::test
