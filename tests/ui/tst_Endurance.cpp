// The window's speed and memory targets. CTest does not run them; see docs/performance.md.
#include "ShowingProgram.h"
#include "app/Backends.h"
#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/Stopwatch.h"
#include "edits/Fill.h"
#include "engine/LiveRun.h"

#include <QSlider>
#include <QTimer>
#include <fstream>
#include <malloc.h>
#include <numeric>

using namespace tb;
using namespace tb::test;

namespace {

double usedOnDeviceMiB(Workbench& bench)
{
    bench.settle();
    const MemoryUse now = bench.session().device()->memory.value();
    return static_cast<double>(now.total - now.free) / kMiB;
}

/// What has been allocated on the host and not freed.
double allocatedMiB()
{
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / kMiB;
}

/// Floats of three axes.
QString writeVolume(const Workbench& bench, const Index& shape)
{
    std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': {}, }}", shapeText(shape));
    header.resize(117, ' ');
    std::ofstream file(bench.path("volume.npy").toStdString(), std::ios::binary);
    file << std::string_view("\x93NUMPY\1\0\x76\0", 10) << header << '\n';
    std::vector<float> slice(shape[1] * shape[2]);
    for (size_t z = 0; z < shape[0]; ++z) {
        std::iota(slice.begin(), slice.end(), static_cast<float>(z));
        file.write(reinterpret_cast<const char*>(slice.data()),
                   static_cast<std::streamsize>(slice.size() * sizeof(float)));
    }
    return bench.path("volume.npy");
}

/// From a move of the slider until the window has painted the new slice, and has nothing more to do.
double millisecondsOfStep(Workbench& bench, size_t axis)
{
    auto& slider = bench.find<QSlider>(QString("axisSlider%1").arg(axis));
    const ui::OpenArray& array = bench.array();
    const ui::Canvas& canvas = bench.canvas();
    const Stopwatch stopwatch;
    slider.setValue(slider.value() + 1);
    while (std::cmp_not_equal(array.slice()->slicing.first[axis], slider.value()) ||
           !bench.session().engine().isIdle() || !canvas.isSettled())
        QCoreApplication::processEvents();
    QCoreApplication::processEvents();
    return stopwatch.seconds() * 1000;
}

/// The longest time for which the event loop did not turn, in milliseconds.
double longestStallDuring(const std::function<void()>& work)
{
    double longest = 0;
    Stopwatch sinceTick;
    QTimer ticker;
    ticker.callOnTimeout([&] { longest = std::max(longest, std::exchange(sinceTick, {}).seconds() * 1000); });
    ticker.start(1);
    work();
    return longest;
}

} // namespace

class EnduranceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theWindowAppearsBeforeTheDevice()
    {
        const QTemporaryDir folder;
        const Stopwatch stopwatch;
        ui::Session session(allBackends(), SpillStore::forThisMachine(), folder.path().toStdString());
        ui::MainWindow window(session);
        window.show();
        session.selectDevice("auto");
        QVERIFY(QTest::qWaitForWindowExposed(&window));
        const double shown = stopwatch.seconds();
        QTRY_VERIFY_WITH_TIMEOUT(session.device() != nullptr, 60'000);
        qInfo("Window after %.2f s, device after %.2f s", shown, stopwatch.seconds());
        QVERIFY(shown < 1);
    }

    void aGigabyteNeverStallsTheWindowAndItsEditsAreProtectedInTime()
    {
        Workbench bench;
        const QString file = writeVolume(bench, {256, 1024, 1024});
        const auto expectNoStall = [](const char* name, const std::function<void()>& work) {
            const double stall = longestStallDuring(work);
            qInfo("Longest stall while %s: %.0f ms", name, stall);
            QVERIFY(stall < 100);
        };
        const double hostBefore = residentMiB();
        expectNoStall("loading", [&] { bench.drop({file}); });
        for (const size_t slices : {64, 1, 256}) {
            expectNoStall("editing", [&] {
                std::optional<Stopwatch> sinceEdit;
                bench.array().send(ApplyEdit{FillEdit{"1", {.slices = SliceRange{0, slices}}}},
                                   [&] { sinceEdit.emplace(); });
                QVERIFY(QTest::qWaitFor([&] { return sinceEdit.has_value(); }, 60'000));
                if (slices > 64)
                    TB_VERIFY_CONTAINS(bench.text("protection"), "not yet protected");
                bench.waitForProtection();
                qInfo("%zu MiB protected after %.2f s", slices * 4, sinceEdit->seconds());
                QVERIFY(slices > 64 || sinceEdit->seconds() < 5);
            });
        }
        expectNoStall("undoing", [&] { bench.trigger("undo"); });
        expectNoStall("measuring", [&] { bench.trigger("statisticsDockShow"); });
        expectNoStall("verifying", [&] { bench.trigger("verify"); });
        expectNoStall("asking", [&] { bench.trigger("close"); });
        expectNoStall("closing", [&] { bench.click("agree"); });
        const double host = residentMiB();
        qInfo("Host %.0f MiB before loading, and %.0f after closing", hostBefore, host);
        QVERIFY(host - hostBefore < 256);
    }

    void aSlidersStepIsPaintedInTime()
    {
        double slowest = 0;
        for (const std::string axes : {"ihw", "hiw", "hwi"}) {
            Workbench bench;
            bench.window().resize(1920, 1080);
            const bool isEmulated = bench.session().device()->info.emulated;
            const size_t axis = axes.find(role::kSlider);
            Index shape{1080, 1920};
            shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), isEmulated ? 52 : 518);
            ImportRequest request = ui::requestToOpen({writeVolume(bench, shape).toStdString()});
            request.reading.slice.axes = axes;
            bench.session().open("Tensor", request);
            bench.settle();
            const double first = millisecondsOfStep(bench, axis);
            std::array<double, 31> times{};
            std::ranges::generate(times, [&] { return millisecondsOfStep(bench, axis); });
            std::ranges::sort(times);
            qInfo("%s: first step %.0f ms, then a median of %.2f ms and at most %.2f", axes.c_str(), first, times[15],
                  times.back());
            slowest = isEmulated ? 0 : std::max(slowest, times[15]);
        }
        QVERIFY(slowest < 5);
    }

    void aShownTensorIsPaintedInTime()
    {
        Workbench bench;
        bench.window().resize(1920, 1080);
        ShowingProgram program(bench);
        program.run("x = there(np.random.rand(2160, 3840, 4).astype('f4')); tb.show(x, 'x', wait=True)");
        const std::vector<StepStatistics>& steps =
            bench.session().engine().live().timeline().capture().resources[0].figures;
        const ui::OpenArray& array = bench.array();
        const ui::Canvas& canvas = bench.canvas();
        std::array<double, 31> times{};
        for (double& time : times) {
            const size_t writes = array.state().writes;
            program.begin("called = time.monotonic(); tb.show(x, 'x'); print(called, end='')");
            while (array.state().writes == writes || !bench.session().engine().isIdle() || !canvas.isSettled())
                QCoreApplication::processEvents();
            QCoreApplication::processEvents();
            const std::chrono::duration<double> painted = std::chrono::steady_clock::now().time_since_epoch();
            time = (painted.count() - program.output().toDouble()) * 1000;
        }
        std::ranges::sort(times);
        qInfo("From the call to the frame: a median of %.2f ms and at most %.2f", times[15], times.back());
        QCOMPARE(steps.size(), times.size() + 1);
        QVERIFY(bench.session().device()->info.emulated || times[15] < 20);
    }

    void aThousandOpeningsLeaveMemoryFlat()
    {
        Workbench bench;
        const QString file = bench.writeImage("a.png", {1000, 1000}, Qt::red);
        const auto cycle = [&](int times) {
            for (int round = 0; round < times; ++round) {
                bench.drop({file});
                bench.session().close(bench.array());
            }
            bench.settle();
            return std::tuple(allocatedMiB(), residentMiB(), usedOnDeviceMiB(bench));
        };
        const auto [allocatedBefore, residentBefore, deviceBefore] = cycle(50);
        const auto [allocated, resident, device] = cycle(1000);
        qInfo("Allocated %.1f to %.1f MiB, resident %.1f to %.1f MiB, device %.1f to %.1f MiB", allocatedBefore,
              allocated, residentBefore, resident, deviceBefore, device);
        // One array is 4 MiB.
        QVERIFY(allocated - allocatedBefore < 4);
        // The C library may keep one freed array resident in the heap of each thread that has loaded one.
        QVERIFY(resident - residentBefore < 16 + 4 * static_cast<double>(hardwareThreads()));
        QVERIFY(bench.session().device()->info.emulated || device - deviceBefore < 4);
    }
};

TB_SUITE(EnduranceTest)
#include "tst_Endurance.moc"
