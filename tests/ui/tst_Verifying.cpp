#include "Workbench.h"
#include "base/Checked.h"
#include "cpu/CpuBackend.h"
#include "edits/Steps.h"
#include "engine/JobContext.h"
#include "model/Profile.h"
#include "support/TestDevices.h"

#include <QAction>

using namespace tb;
using namespace tb::test;

namespace {

/// Changes a texel behind the document's back, as failing memory would.
struct DamageTexel {
    Region texel;

    Result<void> run(JobContext& context) const
    {
        const ArrayRegion part{context.texture().array.get(), texel};
        ByteVector bytes = readBytes(context.device, part);
        bytes.front() ^= std::byte{1};
        TB_TRY(context.device.upload(part, bytes));
        return {};
    }
};

} // namespace

class VerifyingTest : public QObject {
    Q_OBJECT

    static void step(Workbench& bench, const QString& text, UndoPolicy undo = UndoPolicy::Keep)
    {
        const size_t version = bench.array().history().version;
        bench.array().send(ApplyEdit{must(parseStep(text.toStdString())), undo});
        bench.settle();
        QVERIFY2(bench.array().history().version != version, qPrintable(bench.text("message")));
    }

    static QString verdict(Workbench& bench)
    {
        bench.press(Qt::Key_R, Qt::ControlModifier);
        return bench.text("message");
    }

    /// The verdict while one texel is damaged.
    static QString verdictOnDamage(Workbench& bench, const Region& texel)
    {
        const auto flip = [&] {
            bench.session().engine().run(bench.array().target(), DamageTexel{texel}, {}, nullptr, [](const auto&) {});
        };
        flip();
        QString text = verdict(bench);
        flip();
        return text;
    }

    static void openRed(Workbench& bench) { bench.drop({bench.writeImage("red.png", {8, 8}, Qt::red)}); }

private Q_SLOTS:
    void replaysEditsStrokesAndPastes()
    {
        Workbench bench;
        openRed(bench);
        bench.submit("generateMips");
        TB_VERIFY_CONTAINS(verdict(bench), "Verified: all 340 B match bit for bit. Replayed on the CPU device: loading "
                                           "red.png and Generate Mips.");
        bench.pane().setSelection(Region{0, 0, 0, 0, {2, 2, 1}});
        bench.trigger("copy");
        bench.pane().setSelection(Region{0, 4, 4, 0, {2, 2, 1}});
        bench.trigger("paste");
        bench.pane().setSelection(std::nullopt);
        bench.press(Qt::Key_B);
        bench.type("brushSize", "2");
        bench.drag({bench.positionOf(1, 6, 0), bench.positionOf(3, 6, 0), bench.positionOf(6, 6, 0)});
        step(bench, "format f16x4");
        step(bench, "resize 6x6");
        const QString text = verdict(bench);
        TB_VERIFY_CONTAINS(text, "Verified: all");
        TB_VERIFY_CONTAINS(text, "Generate Mips, Paste, Paint, Convert to f16x4 and Resize.");
        bench.screenshot("verified");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {1, 2, 1, 0, {}}),
                           "1 texel differs from the replay. The first is at (2, 1), mip 1");
        for (int undone = 0; undone < 3; ++undone)
            bench.trigger("undo");
        TB_VERIFY_CONTAINS(verdict(bench), "loading red.png, Generate Mips and Paste.");
        bench.trigger("redo");
        step(bench, "fill 0.5 rect=0,0,2,2", UndoPolicy::Discard);
        TB_VERIFY_CONTAINS(verdict(bench), "Verified in part");
        TB_VERIFY_CONTAINS(bench.text("message"), "the history had no room for the texels of Paste");
    }

    void replaysWholeCubesFromFilesArraysAndTheClipboard()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::Cubemap, {4, 4}, 1, {}), std::vector<std::uint8_t>(kFaces * 64, 9), "Other");
        for (const char* face : {"px", "nx", "py", "ny", "pz", "nz"})
            bench.writeImage(QStringLiteral("faces/%1.png").arg(face), {4, 4}, Qt::red);
        bench.session().open("Skies", ImportRequest{{bench.path("faces").toStdString()}});
        bench.settle();
        step(bench, "mips");
        step(bench, "append \"" + bench.writeImage("panorama.png", {32, 16}, Qt::green) + '"');
        step(bench, "insert 1 \"" + bench.writeImage("cross.png", {24, 18}, Qt::blue) + "\" scale=yes");
        bench.trigger("copy");
        bench.submit("pasteAsLayer");
        bench.submit("loadImage", {{"source", "Array: Other"}});
        bench.session().close(*bench.session().arrays().at(0));
        bench.settle();
        TB_VERIFY_CONTAINS(verdict(bench), "bit for bit. Replayed on the CPU device: loading faces, Generate Mips, "
                                           "Append, Insert, Insert Copy and Paste.");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {1, 1, 0, 8, {}}), "The first is at (1, 0), cube 1, face +Y, mip 1");

        QVERIFY(QFile::remove(bench.path("panorama.png")));
        TB_VERIFY_CONTAINS(verdict(bench), "the array after Append, because panorama.png");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {0, 1, 0, 8, {}}), "The first is at (1, 0), cube 1, face +Y, mip 0");
    }

    void replaysAcrossAnEditWithoutUndo()
    {
        Workbench bench;
        openRed(bench);
        step(bench, "mips", UndoPolicy::Discard);
        TB_VERIFY_CONTAINS(verdict(bench),
                           "bit for bit. Replayed on the CPU device: loading red.png and Generate Mips.");
    }

    void startsFromASaveOverTheSource()
    {
        Workbench bench;
        openRed(bench);
        step(bench, "fill 0 rect=0,0,2,2");
        bench.submit("save", {{"path", bench.path("red.png")}});
        bench.click("agree");
        step(bench, "mips");
        TB_VERIFY_CONTAINS(verdict(bench),
                           "bit for bit. Replayed on the CPU device: loading red.png as it was saved and "
                           "Generate Mips. What came before that save is taken as given.");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {0, 7, 7, 0, {}}), "The first is at (7, 7)");
        bench.trigger("undo");
        bench.trigger("undo");
        TB_VERIFY_CONTAINS(verdict(bench),
                           "Verified in part: no difference in 256 B. Taken as given, and only checked for "
                           "later changes: the array after loading red.png, because red.png changed");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {0, 7, 7, 0, {}}), "have changed since loading red.png");
    }

    void outlivesTheSource()
    {
        Workbench bench;
        openRed(bench);
        step(bench, "mips");
        bench.writeImage("red.png", {8, 8}, Qt::blue);
        QTRY_VERIFY(bench.text("message").contains("has changed on the disk"));
        TB_VERIFY_CONTAINS(verdict(bench),
                           "no difference in 340 B. Replayed on the CPU device: Generate Mips. Taken as given");
        bench.screenshot("verified-in-part");
        bench.trigger("reload");
        bench.click("agree");
        TB_VERIFY_CONTAINS(verdict(bench), "bit for bit. Replayed on the CPU device: reloading red.png.");
        bench.trigger("undo");
        QVERIFY(QFile::remove(bench.path("red.png")));
        TB_VERIFY_CONTAINS(verdict(bench), "Verified in part");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {2, 1, 1, 0, {}}), "The first is at (1, 1), mip 2");
    }

    void outlivesTheFileOfAStep_data()
    {
        QTest::addColumn<QString>("verb");
        QTest::newRow("load") << "load";
        QTest::newRow("paste") << "paste";
    }

    void outlivesTheFileOfAStep()
    {
        QFETCH(QString, verb);
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoDLayered, {8, 8}, 2, {}), std::vector<std::uint8_t>(512, 9));
        step(bench, verb + " \"" + bench.writeImage("part.png", {8, 8}, Qt::green) + "\" layer=1");
        step(bench, "mips");
        TB_VERIFY_CONTAINS(verdict(bench), "Verified: all");
        bench.writeImage("part.png", {9, 8}, Qt::blue);
        TB_VERIFY_CONTAINS(verdict(bench), "Verified in part");
        TB_VERIFY_CONTAINS(bench.text("message"), "because part.png changed or went after being read");
        QVERIFY(QFile::remove(bench.path("part.png")));
        bench.trigger("undo");
        TB_VERIFY_CONTAINS(verdict(bench), "Verified in part");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {0, 3, 2, 0, {}}), "The first is at (3, 2), layer 0");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {0, 3, 2, 1, {}}), "within rows 0 to 7, layer 1");
    }

    void followsTheArrayToAnotherDevice()
    {
        const auto open = [](size_t index) -> Result<std::unique_ptr<Device>> {
            return makeCpuDevice(h100Profile(), kGiB, fmt::format("cpu:{}", index));
        };
        Workbench bench({{"cpu", [open] { return Enumeration{{(*open(0))->info(), (*open(1))->info()}}; }, open}},
                        "cpu:0");
        openRed(bench);
        step(bench, "mips");
        bench.array().send(MoveToDevice{"cpu:1"});
        bench.settle();
        QCOMPARE(bench.array().state().device, "cpu:1");
        TB_VERIFY_CONTAINS(verdict(bench), "loading red.png and Generate Mips.");
        step(bench, "fill 0");
        TB_VERIFY_CONTAINS(verdict(bench),
                           "bit for bit. Replayed on the CPU device: loading red.png, Generate Mips and Fill.");
    }

    void takesARecoveredArrayAsGiven()
    {
        const QTemporaryDir root;
        {
            Workbench crashed(root.path());
            crashed.open(Descriptor::of(Shape::TwoD, {2, 2}, 1, {Encoding::F32, 1}), std::vector<float>{1, 2, 3, 4});
            step(crashed, "set 1,0 9");
            crashed.waitForProtection();
        }
        Workbench bench(root.path());
        bench.click("recoveryTake");
        step(bench, "set 0,1 5");
        TB_VERIFY_CONTAINS(verdict(bench),
                           "Replayed on the CPU device: Set Texel. Taken as given, and only checked for "
                           "later changes: the array after its recovery");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {0, 1, 1, 0, {}}), "have changed since its recovery");
    }

    void takesAKernelsResultAsGiven()
    {
        if (!qEnvironmentVariable("TEXELBENCH_REQUIRE").contains("cuda"))
            QSKIP("It needs a GPU.");
        Workbench bench;
        openRed(bench);
        bench.array().send(RunKernel{
            {"__device__ float4 texel(Site at) { return make_float4(0, 1, 0, 1); }", {{bench.array().id(), {}}}}});
        bench.settle();
        step(bench, "mips");
        TB_VERIFY_CONTAINS(verdict(bench),
                           "loading red.png and Generate Mips. Taken as given, and only checked for later "
                           "changes: the result of Run Kernel, because the CPU device cannot run it.");
    }

    void allowsForWritesThroughASubBuffer()
    {
        if (!sharedDevice("opencl"))
            QSKIP("There is no OpenCL device.");
        Workbench bench;
        bench.chooseFromMenu("useDevice", "opencl:0");
        bench.submit("newBuffer", {{"origin", "By size"}, {"bytes", "4K"}});
        ui::OpenArray& parent = bench.array();
        bench.submit("newBuffer", {{"origin", "A sub-buffer"}, {"offset", "1024"}, {"bytes", "16"}});
        bench.submit("fill", {{"value", "1"}});
        TB_VERIFY_CONTAINS(verdict(bench), "Verified in part");
        bench.session().setCurrent(&parent);
        TB_VERIFY_CONTAINS(verdict(bench), "another buffer has written to its bytes");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified in part");
        TB_VERIFY_CONTAINS(verdictOnDamage(bench, {}), "have changed since");
    }
};

TB_SUITE(VerifyingTest)
#include "tst_Verifying.moc"
