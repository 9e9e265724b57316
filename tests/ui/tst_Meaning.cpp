#include "Workbench.h"

#include <QClipboard>
#include <QFile>
#include <QGuiApplication>
#include <QMessageBox>

using namespace tb;
using namespace tb::test;

class MeaningTest : public QObject {
    Q_OBJECT

    static QString input(const char* name)
    {
        return QFileInfo(QStringLiteral("tests/data/faults/") + name).absoluteFilePath();
    }

    static QString question(Workbench& bench)
    {
        const auto* box = qobject_cast<QMessageBox*>(bench.dialog());
        return box != nullptr ? box->text() : QString();
    }

    /// Leaves the dialog open.
    static QString saveFeedback(Workbench& bench, const QString& name)
    {
        bench.trigger("save");
        bench.type("path", bench.path(name));
        return bench.text("feedback");
    }

private Q_SLOTS:
    void showsTagsAndChangesThem()
    {
        Workbench bench;
        bench.drop({input("stack.tif")});
        QCOMPARE(bench.text("descriptorContent"), "Data");
        QCOMPARE(bench.text("descriptorSpacing"), "0.1, 0.1, 0.3 µm");
        bench.submit("tags", {{"content", "Labels"}, {"spacing", "2, 2, 5"}, {"unit", "mm"}});
        QCOMPARE(bench.text("descriptorContent"), "Labels");
        QCOMPARE(bench.text("descriptorSpacing"), "2, 2, 5 mm");
        bench.trigger("undo");
        QCOMPARE(bench.text("descriptorSpacing"), "0.1, 0.1, 0.3 µm");

        bench.drop({input("region.exr")});
        QCOMPARE(bench.text("descriptorWindows"), "At 4, 2 in a frame of 8x8");
        bench.drop({input("mid.png")});
        bench.click("changeTags");
        bench.choose("curve", "Linear");
        bench.click("convert");
        bench.screenshot("tags");
        bench.click("accept");
        QCOMPARE(bench.values<std::uint8_t>().front(), 55);
        QVERIFY(std::abs(bench.colorOf(1, 1, 0).red() - 128) <= 1);
    }

    void pastesAndLoadsByMeaning()
    {
        Workbench bench;
        bench.drop({input("light.exr")});
        QGuiApplication::clipboard()->setImage(QImage(input("mid.png")));
        bench.trigger("paste");
        QVERIFY(std::abs(bench.values<float>().front() - 0.21586F) < 1e-4F);
        bench.trigger("undo");
        bench.trigger("loadImage");
        bench.click("chooseFiles");
        bench.chooseFile(input("mid.png"));
        bench.click("accept");
        QVERIFY(std::abs(bench.values<float>().front() - 0.21586F) < 1e-4F);
    }

    void compressingToBc5FiltersTheMipsAsData()
    {
        Workbench bench;
        bench.drop({input("ridges.png")});
        bench.submit("generateMips");
        bench.submit("compress", {{"format", "bc5"}});
        QCOMPARE(bench.text("descriptorContent"), "Data");
        bench.submit("redefine", {{"format", "unorm8x2"}});
        QVERIFY(std::abs(bench.values<std::uint8_t>(1).front() - 128) <= 1);
    }

    void savesOverAnExrWithItsOtherLayers()
    {
        Workbench bench;
        QVERIFY(QFile::copy(input("layers.exr"), bench.path("a.exr")));
        bench.drop({bench.path("a.exr")});
        TB_VERIFY_CONTAINS(bench.text("descriptorOmitted"), "albedo");
        bench.submit("fill", {{"value", "1"}});
        QCOMPARE(saveFeedback(bench, "a.exr"), "Nothing is lost.");
        bench.click("accept");
        bench.click("agree");
        QCOMPARE(must(openSourceFile(bench.path("a.exr").toStdString())).decoder.entries.size(), 3U);

        bench.submit("resize", {{"width", "2"}});
        TB_VERIFY_CONTAINS(saveFeedback(bench, "b.exr"), "albedo");
        bench.click("accept");
        TB_VERIFY_CONTAINS(question(bench), "albedo");
        QVERIFY(!QFile::exists(bench.path("b.exr")));
        bench.click("agree");
        QVERIFY(QFile::exists(bench.path("b.exr")));
    }

    void savesNumPyInItsOwnShape()
    {
        Workbench bench;
        bench.drop({input("batch.npy")});
        bench.submit("save", {{"path", bench.path("a.npy")}});
        QFile before(input("batch.npy"));
        QFile after(bench.path("a.npy"));
        QVERIFY(before.open(QIODevice::ReadOnly) && after.open(QIODevice::ReadOnly));
        QCOMPARE(after.readAll(), before.readAll());
    }

    void integersThatNoFormatHoldsAreReadExactly()
    {
        Workbench bench;
        bench.drop({input("ids-a.npy")});
        bench.hover(bench.positionOf(0, 0, 0));
        TB_VERIFY_CONTAINS(bench.text("readoutValues"), "5000000000");
        QCOMPARE(bench.values<float>().front(), 5e9F);
    }

    void asksWhatToDoWithDataThatWouldBeClamped()
    {
        Workbench bench;
        bench.drop({input("ct.npy")});
        TB_VERIFY_CONTAINS(saveFeedback(bench, "a.png"), "-1000 to 1200");
        bench.screenshot("save-range");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
        bench.click("normalize");
        bench.click("accept");
        const QImage saved(bench.path("a.png"));
        QCOMPARE(saved.pixelColor(0, 0).red(), 0);
        QCOMPARE(saved.pixelColor(1, 1).red(), 255);
    }

    void comparesAsTheCommandLineDoes()
    {
        Workbench bench;
        const auto compare = [&](const char* first, const char* second) {
            bench.drop({input(second)});
            bench.drop({input(first)});
            bench.chooseFromMenu("compareWith", second);
            return bench.text("compareFindings");
        };
        TB_VERIFY_CONTAINS(compare("firefly.npy", "reference.npy"), "RMSE 125 · PSNR -41.94 dB · peak 1");
        TB_VERIFY_CONTAINS(compare("z5.exr", "z9.exr"), "but A also has the layer \"Z\"");
        TB_VERIFY_CONTAINS(compare("region.exr", "corner.exr"), "windows differ");
    }
};

TB_SUITE(MeaningTest)
#include "tst_Meaning.moc"
