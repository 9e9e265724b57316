// Device Limits, Copy Benchmark, several devices, and OpenCL buffers.
#include "Workbench.h"

#include "base/Checked.h"
#include "cpu/CpuBackend.h"
#include "edits/Steps.h"
#include "io/OutputSet.h"
#include "model/FormatNames.h"
#include "model/Profile.h"
#include "support/TestDevices.h"
#include "ui/bench/Plot.h"
#include "ui/widgets/Grid.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTabBar>

using namespace tb;
using namespace tb::test;

class DevicesTest : public QObject {
    Q_OBJECT

    static void showView(Workbench& bench, const char* bar, int index)
    {
        bench.find<QTabBar>(bar).setCurrentIndex(index);
        bench.settle();
    }

    /// Each can access the other's memory.
    static Backends twoCpuDevices()
    {
        const auto open = [](size_t index) -> Result<std::unique_ptr<Device>> {
            return makeCpuDevice(h100Profile(), kGiB, fmt::format("cpu:{}", index), {fmt::format("cpu:{}", 1 - index)});
        };
        return {{"cpu", [open] { return Enumeration{{(*open(0))->info(), (*open(1))->info()}}; }, open}};
    }

    static Backends withDriver(int version)
    {
        const auto open = [version](size_t /*index*/) -> Result<std::unique_ptr<Device>> {
            Limits limits = h100Profile();
            limits.driverVersion = version;
            return makeCpuDevice(limits, kGiB);
        };
        return {{"cpu", [open] { return Enumeration{{(*open(0))->info()}}; }, open}};
    }

private Q_SLOTS:
    void limitsAreSearchedCopiedAndSaved()
    {
        Workbench bench;
        bench.trigger("cube");
        bench.trigger("limitsPage");
        bench.screenshot("limits");
        bench.choose("limitsSource", "Profile: NVIDIA H100");
        bench.type("limitsSearch", "texturecubemap_width");
        bench.click("limitsCopy");
        TB_VERIFY_CONTAINS(QApplication::clipboard()->text(), "Cubemap width\t32,768\t512 (1.6%)");
        QVERIFY(!QApplication::clipboard()->text().contains("2D"));
        bench.click("limitsSave");
        bench.chooseFile(bench.path("gpu.json"));
        QVERIFY(
            must(readTextFile(bench.path("gpu.json").toStdString(), 1 << 20).and_then(profileFromJson)).attributes ==
            h100Profile().attributes);
    }

    void aProfileIsComparedAndJudgesNewArrays()
    {
        Workbench bench;
        Limits small = h100Profile();
        small.name = "Small";
        small.attributes["MAXIMUM_TEXTURE2D_WIDTH"] = 256;
        must(writeTextFile(bench.path("small.json").toStdString(), profileToJson(small), IfExists::Refuse));
        bench.trigger("limitsPage");
        bench.click("limitsOpen");
        bench.chooseFile(bench.path("small.json"));
        bench.chooseFromMenu("limitsCompareMenu", "Profile: NVIDIA H100");
        bench.click("limitsOnlyDifferences");
        bench.click("limitsCopy");
        TB_VERIFY_CONTAINS(QApplication::clipboard()->text(), "2D width\t256\t131,072");
        QVERIFY(!QApplication::clipboard()->text().contains("height"));
        showView(bench, "limitsView", 2);
        QCOMPARE(bench.find<QTableWidget>("largestArrays").item(1, 0)->text(), "256 × 256");

        bench.trigger("new");
        bench.choose("judge", "Profile: Small");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "256");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
    }

    void publishedProfilesSayWhatIsNotKnown()
    {
        Workbench bench;
        bench.trigger("limitsPage");
        QVERIFY(!bench.find<QWidget>("limitsPublished").isVisible());
        bench.choose("limitsSource", "Compute capability 6.1");
        QVERIFY(bench.find<QWidget>("limitsPublished").isVisible());
        bench.chooseFromMenu("limitsCompareMenu", "Profile: NVIDIA H100");
        bench.chooseFromMenu("limitsCompareCards", "RTX 4090");
        bench.click("limitsCopy");
        TB_VERIFY_CONTAINS(QApplication::clipboard()->text(), "Total memory\tnot known\t79.2 GiB\t24 GiB");
        TB_VERIFY_CONTAINS(QApplication::clipboard()->text(), "Warp size\tnot known\t32\tnot known");
        bench.click("limitsOnlyDifferences");
        bench.click("limitsCopy");
        TB_VERIFY_CONTAINS(QApplication::clipboard()->text(), "1D linear width\t134,217,728\t268,435,456");
        QVERIFY(!QApplication::clipboard()->text().contains("Warp size"));
        showView(bench, "limitsView", 1);
        QCOMPARE(bench.find<QTableWidget>("supportMatrix").item(0, 1)->text(), "PMSG??");

        bench.trigger("new");
        bench.choose("judge", "Compute capability 8.6");
        bench.choose("format", "bc7");
        TB_VERIFY_CONTAINS(bench.text("memory"), "not known");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "(published limits). It is not known whether this GPU has bc7.");
        QVERIFY(bench.find<QWidget>("accept").isEnabled());
    }

    void newArrayNamesTheDriverThatAFormatNeeds()
    {
        Workbench bench(withDriver(12020), "cpu");
        bench.trigger("new");
        bench.choose("format", "p010  (P010), needs driver 555");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "and this one has CUDA 12.2");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
        bench.click("fix");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().format.name(), "f32x4");
    }

    void unsavedYuvIsRecoveredTwiceUnderAnOlderDriver()
    {
        const QTemporaryDir root;
        std::vector<std::byte> edited;
        for (const int version : {13000, 12020, 12020}) {
            Workbench bench(withDriver(version), "cpu", root.path());
            if (version == 13000) {
                bench.open(Descriptor::of(Shape::TwoD, {2, 2, 1}, 1, must(parseFormat("p010"))),
                           std::vector<std::uint16_t>{4096, 8192, 16384, 32768, 32768, 32768});
            } else {
                QTRY_VERIFY(bench.find<QWidget>("recoveryTake").isVisible());
                bench.click("recoveryTake");
                QCOMPARE(bench.array().descriptor().format.name(), "f32x4");
                QVERIFY(edited.empty() || bench.bytes() == edited);
            }
            bench.array().apply(must(parseStep("flip x")));
            bench.settle();
            bench.waitForProtection();
            edited = version == 13000 ? edited : bench.bytes();
        }
    }

    void theSupportMatrixComesFromTheDevice()
    {
        Workbench bench;
        bench.trigger("limitsPage");
        showView(bench, "limitsView", 1);
        QCOMPARE(bench.find<QTableWidget>("supportMatrix").item(0, 1)->text(), "PMSGRD");
        TB_VERIFY_CONTAINS(bench.text("supportSummary"),
                           bench.session().device()->info.emulated ? "no driver" : "agree on all");
        bench.screenshot("support");
        showView(bench, "limitsView", 2);
        bench.screenshot("largest");
    }

    void theBenchmarkIsPlottedExportedAndOverlaid()
    {
        Workbench bench;
        bench.trigger("benchmarkPage");
        bench.click("benchmarkQuick");
        bench.click("benchmarkRun");
        const auto& plot = bench.find<ui::Plot>("benchmarkPlot");
        const Chart chart = plot.chart();
        QCOMPARE(chart.points.size(), 8U * (bench.session().device()->info.emulated ? 6 : 14));
        TB_VERIFY_CONTAINS(QString::fromStdString(chart.points[7].text), "pageable to array, 64 MiB");
        TB_VERIFY_CONTAINS(bench.text("benchmarkConclusion"), "For the timed array (2d 2048x2048 u8x4, 16 MiB)");
        bench.screenshot("benchmark");

        bench.chooseFromMenu("benchmarkExportMenu", "JSON");
        bench.chooseFile(bench.path("run.json"));
        bench.click("benchmarkOverlay");
        bench.chooseFile(bench.path("run.json"));
        QCOMPARE(plot.chart().points.size(), 2 * chart.points.size());
        bench.chooseFromMenu("benchmarkExportMenu", "PNG");
        bench.chooseFile(bench.path("run.png"));
        QCOMPARE(QImage(bench.path("run.png")).size(), plot.size());
        showView(bench, "benchmarkView", 2);
        const QString cell = bench.find<QTableWidget>("benchmarkTable").item(0, 0)->text();
        const QString rate = cell.section(' ', 0, 0);
        QVERIFY(rate.toDouble() > 0);
        QCOMPARE(cell, QStringLiteral("%1 (%1)").arg(rate));
        bench.screenshot("matrix");
    }

    void chosenPathsAreTimedOnThisArrayAndBecomeCode()
    {
        Workbench bench;
        bench.trigger("layers");
        bench.trigger("benchmarkPage");
        bench.click("benchmarkSetup");
        QTRY_VERIFY(bench.dialog() != nullptr);
        bench.type("from", "lots");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "not a size");
        bench.dialog()->reject();
        bench.click("benchmarkThisArray");
        bench.click("benchmarkSetup");
        QTRY_VERIFY(bench.dialog() != nullptr);
        QVERIFY(!bench.find<QWidget>("from").isEnabled());
        bench.find<QListWidget>("paths").item(0)->setCheckState(Qt::Checked);
        bench.click("matrix");
        bench.click("accept");
        const auto& table = bench.find<QTableWidget>("benchmarkTable");
        QCOMPARE(table.rowCount() * table.columnCount(), 1);
        bench.click("benchmarkCode");
        TB_VERIFY_CONTAINS(bench.dialog()->findChild<QPlainTextEdit*>()->toPlainText(), "cudaArrayLayered");
    }

    void aMoveGoesPeerToPeerOnceThatIsEnabled()
    {
        Workbench bench(twoCpuDevices(), "cpu:0");
        const std::vector<float> values{1, 2, 3, 4};
        bench.open(Descriptor::of(Shape::TwoD, {2, 2, 1}, 1, {Encoding::F32, 1}), values);
        const auto peerCopies = [&] {
            return bench.session()
                .transfers()
                .match(bench.session().transfers().index(0, 0), Qt::DisplayRole, "Peer to peer", -1)
                .size();
        };
        bench.chooseFromMenu("moveTo", "cpu:1");
        QCOMPARE(peerCopies(), 0);
        bench.find<QTableWidget>("peerMatrix").item(0, 1)->setCheckState(Qt::Checked);
        bench.settle();
        bench.trigger("undo");
        QCOMPARE(peerCopies(), 1);
        QCOMPARE(bench.array().device().info.id, "cpu:0");
        QVERIFY(bench.values<float>() == values);
        bench.find<QTableWidget>("peerMatrix").item(0, 1)->setCheckState(Qt::Unchecked);
        bench.settle();
        bench.trigger("redo");
        bench.trigger("undo");
        QCOMPARE(peerCopies(), 1);
    }

    void aResetKeepsTheDocumentAndItsHistory()
    {
        Workbench bench;
        if (bench.session().device()->info.emulated && !sharedDevice("opencl"))
            QSKIP("There is no device with a driver.");
        if (bench.session().device()->info.emulated)
            bench.chooseFromMenu("useDevice", "opencl:0");
        bench.open(Descriptor::of(Shape::TwoD, {2, 1, 1}, 1, {Encoding::F32, 1}), std::vector<float>{0, 1});
        bench.submit("fill", {{"value", "1"}});
        bench.trigger("resetDevice");
        TB_VERIFY_CONTAINS(bench.text("message"), "was reset");
        QVERIFY(bench.values<float>() == std::vector<float>({1, 1}));
        bench.trigger("undo");
        QCOMPARE(bench.colorOf(1, 0, 0), QColor(Qt::white));
        QCOMPARE(bench.colorOf(0, 0, 0), QColor(Qt::black));
    }

    void aBufferThatTheHostMayNotReadIsShownAndInspected()
    {
        if (!sharedDevice("opencl"))
            QSKIP("There is no OpenCL device.");
        Workbench bench;
        bench.chooseFromMenu("useDevice", "opencl:0");
        bench.open(Descriptor::of(Shape::TwoD, {2, 1, 1}, 1, {Encoding::F32, 1}), std::vector<float>{0, 1});
        bench.trigger("newBuffer");
        bench.choose("location", "Use");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "CL_INVALID_HOST_PTR");
        bench.choose("origin", "An image");
        bench.choose("hostAccess", "None");
        bench.click("accept");
        QCOMPARE(bench.colorOf(1, 0, 0), QColor(Qt::white));
        TB_VERIFY_CONTAINS(bench.text("descriptorRemarks"), "may not read");
        bench.screenshot("opencl");
        bench.submit("newBuffer", {{"bytes", "4K"}});
        bench.submit("newBuffer", {{"origin", "A sub-buffer"}, {"offset", "1024"}, {"bytes", "8"}});
        QCOMPARE(bench.array().descriptor().width, 8U);
    }
};

TB_SUITE(DevicesTest)
#include "tst_Devices.moc"
