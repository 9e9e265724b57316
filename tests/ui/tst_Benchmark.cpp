// The log of transfers; and the benchmark's earlier runs, mip chains, code and wording.
#include "Workbench.h"

#include "bench/KeptRuns.h"
#include "edits/Steps.h"
#include "io/OutputSet.h"
#include "ui/transfers/TransfersPanel.h"
#include "ui/widgets/Grid.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTabBar>

using namespace tb;
using namespace tb::test;

class BenchmarkTest : public QObject {
    Q_OBJECT

    /// "direction | array | place | texels" for each row, and then empties the log.
    static QStringList takeTransfers(Workbench& bench, bool clears = true)
    {
        ui::TransferModel& log = bench.session().transfers();
        QStringList rows;
        for (int row = 0; row < log.rowCount(); ++row) {
            QStringList cells;
            for (int column = 0; column <= ui::TransferModel::TexelsColumn; ++column)
                cells << log.index(row, column).data().toString();
            rows << cells.join(" | ");
        }
        if (clears)
            log.clear();
        return rows;
    }

    static void showTab(Workbench& bench, const QString& title)
    {
        auto& tabs = bench.find<QTabBar>("benchmarkView");
        for (int index = 0; index < tabs.count(); ++index) {
            if (tabs.tabText(index) == title)
                QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
        }
        QCOMPARE(tabs.tabText(tabs.currentIndex()), title);
        QVERIFY(tabs.tabRect(tabs.count() - 1).right() < tabs.width());
        bench.settle();
    }

    static void clickCell(QTableWidget& table, int row, int column)
    {
        table.scrollToItem(table.item(row, column));
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(table.item(row, column)).center());
    }

    static int rowOf(const QTableWidget& table, const QString& text)
    {
        return table.findItems(text, Qt::MatchExactly).at(0)->row();
    }

    static QString takeCode(Workbench& bench)
    {
        bench.click("benchmarkCode");
        QString code = bench.find<QPlainTextEdit>("code").toPlainText();
        bench.dialog()->reject();
        bench.settle();
        return code;
    }

    static void openCubes(Workbench& bench, size_t levels, const QString& name = "sky")
    {
        bench.open(Descriptor::of(Shape::CubemapLayered, {8, 8, 1}, 2, {Encoding::F32, 1}, 0, levels),
                   std::vector<float>(size_t{64} * 12), name);
    }

    static void timeThisArray(Workbench& bench)
    {
        bench.trigger("benchmarkPage");
        bench.click("benchmarkQuick");
        bench.click("benchmarkThisArray");
        bench.click("benchmarkRun");
    }

    static Path runsFolder(Workbench& bench) { return bench.path("texelbench-tests/benchmark-runs").toStdString(); }

private Q_SLOTS:
    void placesAreNamedInTheWordsOfTheShape()
    {
        const auto place = [](Shape shape, size_t levels, size_t first, size_t count) {
            return placeText(Descriptor::of(shape, {8, 8, 20}, 3, {}, 0, levels),
                             {levels / 2, 0, 0, first, {1, 1, count}});
        };
        QCOMPARE(place(Shape::TwoD, 0, 0, 1), "");
        QCOMPARE(place(Shape::TwoD, 4, 0, 1), "level 2");
        QCOMPARE(place(Shape::ThreeD, 0, 4, 16), "slices 4 to 19");
        QCOMPARE(place(Shape::OneDLayered, 2, 1, 2), "level 1, layers 1 to 2");
        QCOMPARE(place(Shape::Cubemap, 0, 1, 3), "faces -X to -Y");
        QCOMPARE(place(Shape::CubemapLayered, 0, 6, 6), "cube 1, all faces");
        QCOMPARE(place(Shape::CubemapLayered, 0, 6, 12), "cubes 1 to 2, all faces");
        QCOMPARE(place(Shape::CubemapLayered, 0, 4, 4), "cube 0, face +Z to cube 1, face -X");
    }

    void aTransferKeepsItsArraysNameThroughRenamingAndClosing()
    {
        Workbench bench;
        const QAbstractItemModelTester tester(&bench.session().transfers());
        for (const char* name : {"right", "left", "top", "bottom", "front", "back"})
            bench.writeImage(QStringLiteral("sky/%1.png").arg(name), {4, 4}, Qt::red);
        bench.drop({bench.path("sky")});
        bench.click("accept");
        const QString name = bench.array().name();
        QStringList rows = takeTransfers(bench, false);
        QCOMPARE(rows.size(), 6);
        QVERIFY2(rows.contains("Upload | " + name + " | face -Y | 4×4 unorm8x4"), qPrintable(rows.join('\n')));

        bench.session().engine().rename(bench.array().id(), "<b>dusk");
        bench.trigger("close");
        bench.drop({bench.writeImage("other.png", {3, 2}, Qt::red)});
        rows = takeTransfers(bench, false);
        QCOMPARE(rows.filter("Upload | <b>dusk | face").size(), 6);
        QCOMPARE(rows.last(), "Upload | other.png | the only image | 3×2 unorm8x4");
    }

    void savesNameLevelsCubesAndTemporaries()
    {
        Workbench bench;
        openCubes(bench, 2);
        openCubes(bench, 0, "other");
        bench.session().setCurrent(bench.session().arrays().at(0));
        bench.array().apply(must(parseStep("resize 4x4")));
        bench.settle();
        takeTransfers(bench);
        bench.submit("save", {{"path", bench.path("sky.ktx2")}});
        const QString rows = takeTransfers(bench).join('\n');
        TB_VERIFY_CONTAINS(rows, "Readback | sky.ktx2 | level 1, cube");
        QVERIFY2(!rows.contains("other") && !rows.contains("temporary"), qPrintable(rows));

        ImportRequest request;
        request.inputs = {bench.writeImage("red.png", {3, 2}, Qt::red).toStdString()};
        request.format = Format(Encoding::F32, 4);
        bench.session().open("floats", ArraySource(request));
        bench.settle();
        QCOMPARE(takeTransfers(bench), QStringList{"Upload | temporary for floats | the only image | 3×2 unorm8x4"});
    }

    void theLogFitsItsPanelAndIsCopied()
    {
        Workbench bench;
        openCubes(bench, 2);
        bench.submit("save", {{"path", bench.path("sky.dds")}});
        ui::TransfersPanel panel(bench.session().transfers());
        panel.resize(800, 200);
        panel.show();
        QVERIFY(QTest::qWaitForWindowExposed(&panel));
        QVERIFY(panel.header()->length() <= panel.viewport()->width());
        const QString longest = "level 0, cube 1, face +X";
        QVERIFY(panel.columnWidth(ui::TransferModel::PlaceColumn) > panel.fontMetrics().horizontalAdvance(longest));
        panel.actions().front()->trigger();
        TB_VERIFY_CONTAINS(QApplication::clipboard()->text(),
                           "Readback\tsky.dds\tlevel 1, cube 1, face -Z\t4×4 f32x1\t64 B");
        bench.trigger("transfersDockShow");
        bench.screenshot("transfers");
    }

    void aMipChainIsTimedAndAnyCopyBecomesCode()
    {
        Workbench bench;
        openCubes(bench, 4);
        timeThisArray(bench);
        TB_VERIFY_CONTAINS(bench.text("benchmarkConclusion"), "All 4 mip levels");
        auto& table = bench.find<QTableWidget>("benchmarkTable");
        // The last row is the memset. After pitched memory come arrays and the device's own path.
        const int pitched = table.columnCount() - 3;
        QCOMPARE(table.horizontalHeaderItem(pitched)->text(), "GB/s to\npitched");
        clickCell(table, table.rowCount() - 1, pitched);
        TB_VERIFY_CONTAINS(bench.text("benchmarkCodeChoice"), "memset to pitched");
        TB_VERIFY_CONTAINS(takeCode(bench), "cudaMemset2DAsync");
        bench.screenshot("benchmark-matrix");

        showTab(bench, "Mip Chain");
        const int row = rowOf(table, "array to linear");
        QCOMPARE(table.item(row, 2)->text(), "3 KiB");
        QCOMPARE(table.item(row, 5)->text(), "4");
        QCOMPARE(table.item(row, 6)->text().toStdString(), formatBytes(size_t{64 + 16 + 4 + 1} * 12 * 4));
        QCOMPARE(table.findItems("verified", Qt::MatchExactly).size(), table.rowCount());
        clickCell(table, row, 0);
        const QString code = takeCode(bench);
        TB_VERIFY_CONTAINS(code, "from an array to linear memory");
        TB_VERIFY_CONTAINS(code, "partCount = 4, bytes = 4080");
        bench.screenshot("benchmark-chain");

        if (!bench.session().device()->info.emulated)
            return;
        showTab(bench, "Table");
        clickCell(table, rowOf(table, "threaded to array"), 0);
        QVERIFY(!bench.find<QWidget>("benchmarkCode").isEnabled());
        TB_VERIFY_CONTAINS(bench.text("benchmarkCodeChoice"), "only the CPU device has the threaded path");
    }

    void theSetupAddsMipsAndEachSizeHasItsCode()
    {
        Workbench bench;
        openCubes(bench, 0);
        bench.trigger("benchmarkPage");
        bench.click("benchmarkQuick");
        bench.click("benchmarkSetup");
        QTRY_VERIFY(bench.dialog() != nullptr);
        bench.type("to", "16K");
        bench.click("mips");
        bench.screenshot("benchmark-setup");
        bench.click("accept");
        TB_VERIFY_CONTAINS(bench.text("benchmarkConclusion"), "For the timed array (2d 64x64 u8x4");
        TB_VERIFY_CONTAINS(bench.text("benchmarkConclusion"), "All 7 mip levels");
        bench.screenshot("benchmark-speed");
        showTab(bench, "Table");
        clickCell(bench.find<QTableWidget>("benchmarkTable"), 0, 0);
        TB_VERIFY_CONTAINS(takeCode(bench), "make_cudaExtent(32, 32, 0)");
    }

    void thisArrayIsSaidOnlyOfTheArrayThatWasTimed()
    {
        Workbench bench;
        openCubes(bench, 0);
        ui::OpenArray* sky = &bench.array();
        timeThisArray(bench);
        const auto says = [&](const char* words) { return bench.text("benchmarkConclusion").contains(words); };
        const char* const byName = "For the array sky (cubemap-layered 8x8 f32x1, 2 cubes, 3 KiB)";
        QVERIFY(says("For this array (cubemap-layered 8x8"));
        openCubes(bench, 0, "twin");
        QVERIFY(says(byName) && !says("this array"));
        bench.session().setCurrent(sky);
        QVERIFY(says("For this array"));
        sky->apply(must(parseStep("resize 4x4")));
        bench.settle();
        QVERIFY(says(byName));
        bench.trigger("undo");
        QVERIFY(says("For this array"));

        bench.trigger("benchmarkPage");
        showTab(bench, "Runs");
        bench.click("benchmarkShowRun");
        QVERIFY(says(byName));
    }

    void earlierRunsOutlastTheWindowAndAreOverlaidShownAndRemoved()
    {
        const QTemporaryDir between;
        QString firstRate;
        {
            Workbench bench;
            openCubes(bench, 0);
            timeThisArray(bench);
            firstRate = bench.find<QTableWidget>("benchmarkTable").item(0, 0)->text();
            std::filesystem::copy(runsFolder(bench), between.path().toStdString());
        }
        // Each Workbench has its settings in a folder of its own.
        Workbench bench;
        create_directories(runsFolder(bench));
        std::filesystem::copy(between.path().toStdString(), runsFolder(bench));
        openCubes(bench, 2, "dusk");
        timeThisArray(bench);
        auto& table = bench.find<QTableWidget>("benchmarkTable");
        const QString secondRate = table.item(0, 0)->text();
        showTab(bench, "Runs");
        auto& runs = bench.find<QTableWidget>("benchmarkRuns");
        QCOMPARE(runs.rowCount(), 2);
        QCOMPARE(runs.item(0, 0)->text(), "shown");
        QVERIFY(std::abs(QDateTime::fromString(runs.item(1, 1)->text(), "yyyy-MM-dd HH:mm:ss")
                             .secsTo(QDateTime::currentDateTime())) < 600);
        const DeviceInfo& device = bench.session().device()->info;
        QCOMPARE(runs.item(1, 2)->text().toStdString(), device.emulated ? "CPU (emulation)" : device.name);
        TB_VERIFY_CONTAINS(runs.item(1, 3)->text(), "sky: cubemap-layered 8x8");
        QCOMPARE(runs.item(0, 4)->text(), "quick, blocking, mip chain");

        clickCell(runs, 1, 1);
        bench.click("benchmarkOverlayRun");
        QCOMPARE(runs.item(1, 0)->text(), "overlay");
        bench.screenshot("benchmark-runs");
        showTab(bench, "Matrix");
        QCOMPARE(table.item(0, 0)->text(), secondRate + " (" + firstRate + ")");
        showTab(bench, "Runs");
        bench.click("benchmarkOverlayRun");
        bench.click("benchmarkShowRun");
        QCOMPARE(table.item(0, 0)->text(), firstRate);
        TB_VERIFY_CONTAINS(takeCode(bench), "cudaMalloc3DArray");

        showTab(bench, "Runs");
        bench.click("benchmarkRemoveRun");
        QCOMPARE(runs.rowCount(), 1);
        QCOMPARE(readKeptRuns(runsFolder(bench)).runs.at(0).run.arrayName, "dusk");
    }

    void onlyTheLatestRunsAreKeptAndOtherFilesStay()
    {
        Workbench bench;
        const Path folder = runsFolder(bench);
        for (size_t index = 0; index < kMostKeptRuns + 2; ++index) {
            must(keepRun(folder, {.deviceName = std::to_string(index)}));
            must(writeTextFile(folder / "run-0.json", R"({"version": 2})", IfExists::Replace));
        }
        bench.trigger("benchmarkPage");
        showTab(bench, "Runs");
        const auto& runs = bench.find<QTableWidget>("benchmarkRuns");
        QCOMPARE(runs.rowCount(), 20);
        QCOMPARE(runs.item(0, 2)->text(), "21");
        QCOMPARE(runs.item(19, 2)->text(), "2");
        TB_VERIFY_CONTAINS(bench.text("benchmarkRunsRemark"), "version 2");
    }
};

TB_SUITE(BenchmarkTest)
#include "tst_Benchmark.moc"
