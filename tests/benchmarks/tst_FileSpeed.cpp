// Loading and saving 2 GiB, beside what threads that do nothing else reach. TMPDIR chooses the file system.
#include "Timing.h"
#include "device/CopyEngine.h"
#include "export/Export.h"
#include "import/Import.h"
#include "view/AutoRange.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace tb::test {
namespace {

class FileSpeed : public SpeedTest {
protected:
    static constexpr size_t kBytes = 2 * kGiB;
    static constexpr double kTarget = 0.6;

    void TearDown() override { std::filesystem::remove_all(m_folder); }

    Path pathOf(const std::string& name) const
    {
        std::filesystem::create_directory(m_folder);
        return m_folder / name;
    }

    /// The seconds that 14 threads take to move a file, each through 8 MiB of pinned memory and a stream of its own.
    /// A save includes waiting for the disk, as ours does.
    double ceiling(const Path& path, Direction direction)
    {
        constexpr size_t kThreads = 14;
        constexpr size_t kChunk = 8 * kMiB;
        constexpr size_t kWidth = 32768;
        constexpr size_t kRowBytes = kWidth * 4;
        const auto image = [](size_t bytes) {
            return Descriptor::of(Shape::TwoD, {kWidth, bytes / kRowBytes, 1}, 1, {Encoding::U8, 4});
        };
        CopyEngine& engine = device().copyEngine();
        const Allocation array = must(engine.allocate(MemoryKind::Array, image(kBytes)));
        std::vector<Allocation> chunks(kThreads);
        for (Allocation& chunk : chunks)
            chunk = must(engine.allocate(MemoryKind::Pinned, image(kChunk)));

        const bool loads = direction == Direction::Upload;
        const Stopwatch watch;
        const int file = open(path.c_str(), loads ? O_RDONLY : O_WRONLY | O_CREAT | O_EXCL, 0600);
        std::atomic<size_t> next = 0;
        const auto move = [&](const Allocation& chunk) {
            // Made here, since that also makes the context this thread's.
            const std::unique_ptr<Stream> stream = must(engine.createStream());
            for (size_t offset = next.fetch_add(kChunk); offset < kBytes; offset = next.fetch_add(kChunk)) {
                const AllocationRegion rows{&array, {0, 0, offset / kRowBytes, 0, chunk.whole().size}};
                const auto place = static_cast<off_t>(offset);
                const ssize_t read = loads ? pread(file, chunk.address, kChunk, place) : 0;
                must(stream->copy(loads ? Copy{wholeOf(chunk), rows} : Copy{rows, wholeOf(chunk)}));
                must(stream->synchronize());
                EXPECT_EQ(loads ? read : pwrite(file, chunk.address, kChunk, place), kChunk);
            }
        };
        std::vector<std::jthread> threads;
        threads.reserve(kThreads);
        for (const Allocation& chunk : chunks)
            threads.emplace_back(move, std::cref(chunk));
        threads.clear();
        EXPECT_EQ(loads ? 0 : fdatasync(file), 0);
        close(file);
        return watch.seconds();
    }

    double save(const Texture& texture, const Path& path)
    {
        const Stopwatch watch;
        const ExportPlan plan = must(planExport(texture, {path}, device(), m_progress));
        must(runExport(plan, texture, device(), m_progress));
        return watch.seconds();
    }

    /// All that the window waits for: the headers, the new array, its texels, and the statistics for its first view.
    double load(const Path& path)
    {
        const Stopwatch watch;
        const Texture texture = must(loadArray(ImportRequest{{path}}, device(), m_progress)).texture;
        must(openingView(texture, device(), m_progress));
        return watch.seconds();
    }

    static void report(const std::string& title, double ours, double best)
    {
        fmt::print("{:<24} {:6.2f} GB/s, ceiling {:6.2f} GB/s: {:.0f}%\n", title, gigabytesPerSecond(kBytes, ours),
                   gigabytesPerSecond(kBytes, best), 100 * best / ours);
        EXPECT_GE(best / ours, kTarget) << title;
    }

    void measure(const Texture& texture, std::initializer_list<const char*> names)
    {
        ASSERT_EQ(arrayBytes(texture.descriptor()), kBytes);
        const Path bare = pathOf("ceiling");
        const double savingCeiling = ceiling(bare, Direction::ReadBack);
        std::filesystem::remove(bare);
        for (const std::string name : names) {
            const Path path = pathOf(name);
            report("Save " + name, save(texture, path), savingCeiling);
            std::array<double, 5> ours{};
            std::array<double, 5> best{};
            for (size_t round = 0; round < ours.size(); ++round) {
                best[round] = ceiling(path, Direction::Upload);
                ours[round] = load(path);
            }
            std::ranges::sort(ours);
            std::ranges::sort(best);
            report("Load " + name, ours[2], best[2]);
            std::filesystem::remove(path);
        }
    }

private:
    Path m_folder = std::filesystem::temp_directory_path() / fmt::format("texelbench-speed-{}", getpid());
};

TEST_P(FileSpeed, OfAVolume)
{
    measure(noise(Shape::ThreeD, {1024, 1024, 512}, {Encoding::F32, 1}), {"volume.npy", "volume.raw", "volume.ktx2"});
}

TEST_P(FileSpeed, OfOneImage)
{
    measure(noise(Shape::TwoD, {32768, 16384, 1}, {Encoding::Unorm8, 4}), {"image.dds"});
}

TB_ON_BACKENDS(FileSpeed, "cuda");

} // namespace
} // namespace tb::test
