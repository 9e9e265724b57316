// Features in each other's company. On a GPU, each test runs a second time with that nearly full, so the suite needs
// the GPU to itself.
#include "PaneDriving.h"
#include "ShowingProgram.h"
#include "edits/Steps.h"
#include "engine/JobContext.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenuBar>
#include <QStandardPaths>
#include <QToolButton>

#include <numeric>

using namespace tb;
using namespace tb::test;

class TogetherTest : public QObject {
    Q_OBJECT

    using Taken = std::shared_ptr<std::vector<ArrayPtr>>;

    struct TakeMemory {
        static Result<Taken> run(JobContext& context)
        {
            return std::make_shared<std::vector<ArrayPtr>>(takeAllBut(context.device, 64 * kMiB));
        }
    };

    static void addRooms()
    {
        QTest::addColumn<bool>("isFull");
        QTest::newRow("roomy") << false;
        if (qEnvironmentVariable("TEXELBENCH_REQUIRE").contains("cuda"))
            QTest::newRow("nearly full") << true;
    }

    [[nodiscard]] static Taken fillIfAsked(Workbench& bench)
    {
        QFETCH(bool, isFull);
        Taken taken;
        if (isFull)
            bench.session().run({}, TakeMemory(), "Filling", &bench.window(),
                                [&](const Taken& arrays) { taken = arrays; });
        bench.settle();
        if (isFull && !taken)
            throw std::runtime_error("The device could not be filled");
        return taken;
    }

    static void apply(Workbench& bench, const std::string& step)
    {
        bench.array().apply(must(parseStep(step)));
        bench.settle();
    }

    /// Opens a.npy with `count` floats, edits it, and writes other values to the file. Returns the file's new bytes.
    static QByteArray editAndRewriteFile(Workbench& bench, const QString& shape, size_t count, const std::string& step)
    {
        const auto write = [&](float value) {
            const std::vector<float> values(count, value);
            return writeNpy(bench.path("a.npy"), "<f4", shape, std::as_bytes(std::span(values)));
        };
        bench.drop({write(1)});
        apply(bench, step);
        return bytesOfFile(write(7));
    }

    static void stepTo(Workbench& bench, const QString& action)
    {
        bench.trigger(action);
        for (int turn = 0; turn < 5; ++turn) {
            QTest::qWait(20);
            bench.settle();
        }
    }

    static void showSlice(Workbench& bench, size_t index)
    {
        Slicing slicing = bench.array().slice()->slicing;
        slicing.first[0] = index;
        bench.array().reslice(slicing);
        bench.settle();
    }

private Q_SLOTS:
    void initTestCase() { QStandardPaths::setTestModeEnabled(true); }

    void aShownTensorIsInLinkedPanesAgainstAFile_data() { addRooms(); }
    void aShownTensorIsInLinkedPanesAgainstAFile()
    {
        Workbench bench;
        std::vector<float> truth(size_t{3} * 5 * 256 * 256);
        std::iota(truth.begin(), truth.end(), 0.F);
        const QString file =
            writeNpy(bench.path("truth.npy"), "<f4", "(3, 5, 256, 256)", std::as_bytes(std::span(truth)));
        ShowingProgram program(bench);
        program.run(QString("x = there(np.load('%1')); x += 1; tb.show(x, 'out', wait=True)").arg(file));
        const Taken taken = fillIfAsked(bench);
        bench.drop({file});
        bench.trigger("layOut");
        bench.trigger("useAsReference");
        bench.trigger("nextPane");
        bench.click("compareHeatMap");
        QCOMPARE(paneTitles(bench), (QStringList{"out: absolute error", "truth.npy (reference)"}));
        program.run("x[2, 1, 7, 9] += 4; tb.show(x, 'out', wait=True)");
        QTRY_VERIFY2(bench.text("compareFindings").startsWith("Max 5 "), qPrintable(bench.text("compareFindings")));
        bench.trigger("goToWorst");
        QCOMPARE(paneAt(bench, 1).array().slice()->slicing.first[0], 2U);
        bench.hover(placeIn(bench.canvas(), 9, 7));
        QCOMPARE(bench.text("paneValue1"), "1: 5");
        QCOMPARE(bench.text("paneValue2"), QString("2: %1").arg((2 * 5 + 1) * 65536 + 7 * 256 + 9));
    }

    void anEditedTensorIsRecovered_data() { addRooms(); }
    void anEditedTensorIsRecovered()
    {
        const QTemporaryDir root;
        std::vector<double> values(size_t{3} * 5 * 256 * 256);
        std::iota(values.begin(), values.end(), 1e15);
        const auto write = [&](const QString& name) {
            return writeNpy(root.filePath(name), "<f8", "(3, 5, 256, 256)", std::as_bytes(std::span(values)));
        };
        {
            Workbench bench(root.filePath("state"));
            const Taken taken = fillIfAsked(bench);
            bench.drop({write("tensor.npy")});
            apply(bench, "set 1,0 0.1 layer=0");
            showSlice(bench, 2);
            apply(bench, "set 2,0 0.2 layer=0");
            bench.waitForProtection();
        }
        Workbench bench(root.filePath("state"));
        const Taken taken = fillIfAsked(bench);
        bench.click("recoveryTake");
        bench.submit("save", {{"path", root.filePath("saved.npy")}});
        values[1] = 0.1;
        values[2 * 5 * 65536 + 2] = 0.2;
        const qsizetype bytes = std::ssize(std::as_bytes(std::span(values)));
        QVERIFY(bytesOfFile(root.filePath("saved.npy")).right(bytes) ==
                bytesOfFile(write("expected.npy")).right(bytes));
    }

    void aPrefilteredCubeIsCopiedAsACommand_data() { addRooms(); }
    void aPrefilteredCubeIsCopiedAsACommand()
    {
        Workbench bench;
        const Taken taken = fillIfAsked(bench);
        std::vector<float> sky(size_t{128} * 64 * 4, 0.5F);
        std::fill_n(&sky[4 * (20 * 128 + 30)], 3, 5000);
        ImportRequest request{
            {writeNpy(bench.path("sky.npy"), "<f4", "(64, 128, 4)", std::as_bytes(std::span(sky))).toStdString()}};
        request.shape = Shape::Cubemap;
        request.size = {32};
        bench.session().open("Sky", ArraySource(request));
        bench.settle();
        for (const char* step : {"prefilter levels=4", "turn y 30", "format bc6h"})
            apply(bench, step);
        QCOMPARE(bench.array().history().position, 3U);
        bench.trigger("copyAsCommand");
        QProcess shell;
        shell.setWorkingDirectory(bench.path(""));
        shell.start("bash", {"-c", "PATH=\"$0:$PATH\"; " + QGuiApplication::clipboard()->text(),
                             QCoreApplication::applicationDirPath()});
        QVERIFY2(shell.waitForFinished() && shell.exitCode() == 0, shell.readAllStandardError());
        bench.submit("save", {{"path", bench.path("saved.ktx2")}});
        QVERIFY(bytesOfFile(bench.path("saved.ktx2")).size() > 6000);
        QVERIFY(bytesOfFile(bench.path("saved.ktx2")) == bytesOfFile(bench.path("Sky-copy.ktx2")));
    }

    void aCapturedBufferStaysTheReference_data() { addRooms(); }
    void aCapturedBufferStaysTheReference()
    {
        Workbench bench;
        const Taken taken = fillIfAsked(bench);
        bench.drop({bench.copyOfCapture("convolution")});
        stepTo(bench, "nextEvent");
        bench.choose("captureArray", "Buffer 1");
        QTRY_VERIFY(bench.array().name().endsWith("Buffer 1"));
        bench.trigger("useAsReference");
        ui::OpenArray& reference = bench.array();
        const QByteArray result = bytesOfFile(bench.path("convolution/result.bin"));
        bench.drop({writeNpy(bench.path("cpu.npy"), "<f4", "(64, 128)", std::as_bytes(std::span(result)))});
        QTRY_COMPARE(bench.text("compareFindings"), "Identical");
        for (int step = 0; step < 4; ++step)
            stepTo(bench, "previousEvent");
        QCOMPARE(bench.session().comparisons().reference(), &reference);
        QTRY_VERIFY2(bench.text("compareFindings").startsWith("Max"), qPrintable(bench.text("compareFindings")));
        bench.session().setCurrent(&reference);
        QCOMPARE(QByteArrayView(bench.bytes()), result);
    }

    void errorsOfDoublesAreExact_data() { addRooms(); }
    void errorsOfDoublesAreExact()
    {
        Workbench bench;
        const Taken taken = fillIfAsked(bench);
        std::vector<double> values(size_t{2} * 5 * 16 * 16, 1e9);
        bench.drop({writeNpy(bench.path("a.npy"), "<f8", "(2, 5, 16, 16)", std::as_bytes(std::span(values)))});
        bench.trigger("useAsReference");
        values[5 * 256 + 3 * 16 + 4] -= 0.25;
        bench.drop({writeNpy(bench.path("b.npy"), "<f8", "(2, 5, 16, 16)", std::as_bytes(std::span(values)))});
        bench.click("compareHeatMap");
        showSlice(bench, 1);
        bench.pane().changeView([](ViewSettings& view) { view.layer = 0; });
        for (const auto& [choice, text] :
             {std::pair("Signed", "signed error -0.25"), {"Absolute", "absolute error 0.25"}}) {
            bench.choose("compareErrorView", choice);
            bench.hover(placeIn(bench.canvas(), 4, 3));
            TB_VERIFY_CONTAINS(bench.text("readoutPlace"), text);
        }
        QCOMPARE(bench.pane().view().range, (ValueRange{0, 0.25}));
        QVERIFY(colorIn(bench.canvas(), 4, 3).lightness() > 150 && colorIn(bench.canvas(), 5, 3).lightness() < 20);
    }

    void bytesEqualFloatsThatRunToOneOrTo255()
    {
        for (const float white : {1.0F, 255.0F}) {
            std::vector<std::uint8_t> bytes(size_t{16} * 16 * 3);
            std::iota(bytes.begin(), bytes.end(), 0);
            std::vector<float> floats;
            floats.reserve(bytes.size());
            for (const std::uint8_t byte : bytes)
                floats.push_back(static_cast<float>(byte) / (255 / white));
            floats[(size_t{3} * 16 + 4) * 3] += white / 4;
            Workbench bench;
            bench.drop({writeNpy(bench.path("a.npy"), "|u1", "(16, 16, 3)", std::as_bytes(std::span(bytes)))});
            bench.trigger("useAsReference");
            bench.drop({writeNpy(bench.path("b.npy"), "<f4", "(16, 16, 3)", std::as_bytes(std::span(floats)))});
            bench.click("compareHeatMap");
            QCOMPARE_LT(std::abs(bench.pane().view().range.value_or(ValueRange()).white - white / 4), 1e-6);
            QVERIFY(colorIn(bench.canvas(), 4, 3).lightness() > 150 && colorIn(bench.canvas(), 5, 3).lightness() < 20);
        }
    }

    void aSaveAsksBeforeItReplacesAnotherProgramsChanges()
    {
        Workbench bench;
        const QByteArray newer = editAndRewriteFile(bench, "(6, 6)", 36, "scale 2");
        QTRY_VERIFY(bench.array().state().filesHaveChanged);
        bench.trigger("save");
        bench.type("path", bench.path("a.npy"));
        TB_VERIFY_CONTAINS(bench.text("feedback"), "has changed since it was read");
        bench.click("accept");
        QVERIFY(bench.dialog()->inherits("QMessageBox") && bytesOfFile(bench.path("a.npy")) == newer);
        bench.click("agree");
        QVERIFY(!bench.array().isModified());
    }

    void aSaveThatLosesSomethingAsksAboutTheChangesToo()
    {
        Workbench bench;
        const QByteArray newer = editAndRewriteFile(bench, "(3, 6, 5, 7)", 630, "resize 4x4");
        QTRY_VERIFY(bench.array().state().filesHaveChanged);
        bench.submit("save", {{"path", bench.path("a.npy")}});
        for (const char* question : {"Save all the same?", "has changed since it was read"}) {
            TB_VERIFY_CONTAINS(bench.dialog()->property("text").toString(), question);
            QVERIFY(bytesOfFile(bench.path("a.npy")) == newer);
            bench.click("agree");
        }
        QVERIFY(!bench.array().isModified() && bytesOfFile(bench.path("a.npy")) != newer);
    }

    void aBatchOfColorImagesNamesTheOneThatDiffers()
    {
        Workbench bench;
        std::vector<float> values(5 * 6 * 7 * 3, 0.5F);
        const auto drop = [&](const QString& name) {
            bench.drop({writeNpy(bench.path(name), "<f4", "(5, 6, 7, 3)", std::as_bytes(std::span(values)))});
        };
        drop("a.npy");
        bench.trigger("useAsReference");
        values[3 * 6 * 7 * 3 + 10] = 0.75F;
        drop("b.npy");
        QTRY_COMPARE(bench.find<QComboBox>("compareParts").currentText(), "Slice 3 differs");
    }

    void savingOneEntryLeavesTheOthersInPeace()
    {
        Workbench bench;
        QFile::copy("tests/data/faults/entries.npz", bench.path("a.npz"));
        for (const char* entry : {"ids", "w"}) {
            ImportRequest request = ui::requestToOpen({bench.path("a.npz").toStdString()});
            request.reading.entry = entry;
            bench.session().open(entry, ArraySource(request));
            bench.settle();
            apply(bench, "scale 2");
        }
        bench.submit("save", {{"path", bench.path("a.npz")}});
        bench.click("agree");
        QTest::qWait(1500);
        TB_VERIFY_CONTAINS(bench.text("message"), "Saved");
        QVERIFY(!bench.session().arrays().at(0)->state().filesHaveChanged);
        QVERIFY(bytesOfFile(bench.path("a.npz")).contains("names.npy"));
    }

    void aCubemapBringsNoControlOfOtherFeatures()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::Cubemap, {4, 4, 1}, 1, {Encoding::F32, 1}), std::vector<float>(96));
        for (const char* name : {"captureDockButton", "rankingDockButton", "axisBar", "entriesDock", "compareBar"})
            QVERIFY2(!bench.find<QWidget>(name).isVisible(), name);
        for (const char* name : {"nextEvent", "nextIndex"})
            QVERIFY2(!bench.find<QAction>(name).isVisible(), name);
        bench.drop({bench.copyOfCapture("volume")});
        QTRY_VERIFY(bench.find<QWidget>("captureDockButton").isVisible() &&
                    bench.find<QAction>("nextEvent").isVisible());
    }
};

TB_SUITE(TogetherTest)
#include "tst_Together.moc"
