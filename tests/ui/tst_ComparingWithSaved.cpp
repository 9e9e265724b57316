#include "Workbench.h"
#include "edits/Steps.h"
#include "support/FailingDevice.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

using namespace tb;
using namespace tb::test;

class ComparingWithSavedTest : public QObject {
    Q_OBJECT

    static void step(Workbench& bench, const QString& text)
    {
        const size_t version = bench.array().history().version;
        bench.array().apply(must(parseStep(text.toStdString())));
        bench.settle();
        QVERIFY2(bench.array().history().version != version, qPrintable(bench.text("message")));
    }

    /// Three cubes of 8x8 faces in u8x1, of the values 10, 20 and 30, saved as skies.ktx2.
    static void saveThreeSkies(Workbench& bench)
    {
        std::vector<std::uint8_t> values;
        for (const std::uint8_t value : {10, 20, 30})
            values.insert(values.end(), kFaces * 64, value);
        bench.open(Descriptor::of(Shape::CubemapLayered, {8, 8}, 3, {Encoding::U8, 1}), values);
        bench.submit("save", {{"path", bench.path("skies.ktx2")}});
    }

    static QStringList parts(Workbench& bench)
    {
        const auto& box = bench.find<QComboBox>("compareParts");
        QStringList texts;
        for (int index = 0; box.isVisible() && index < box.count(); ++index)
            texts << box.itemText(index);
        return texts;
    }

    static QColor middle(Workbench& bench) { return bench.colorOf(3, 3, 0); }

    static bool nothingIsClipped(Workbench& bench)
    {
        return bench.window().size() == QSize(1366, 768) &&
               std::ranges::all_of(std::array{"compareNotice", "compareFindings"}, [&](const char* name) {
                   const auto& label = bench.find<QLabel>(name);
                   return label.fontMetrics().horizontalAdvance(label.text()) <= label.width();
               });
    }

private Q_SLOTS:
    void showsWhichSkyWasReplaced()
    {
        Workbench bench;
        saveThreeSkies(bench);
        step(bench, "fill 50 layer=1");
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified: all");
        bench.press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(bench.session().arrays().rowCount(), 1);
        QCOMPARE(bench.find<QToolButton>("compareFirst").text(), "A: Current array");
        QCOMPARE(bench.find<QToolButton>("compareSecond").text(), "B: skies.ktx2 on disk");
        // A third of the texels differ by 30.
        QCOMPARE(bench.text("compareFindings"), "Max 30 · RMSE 17.32 · PSNR 23.36 dB · peak 255");
        QCOMPARE(parts(bench), QStringList({"Cube 1 differs", "Cube 1"}));
        bench.choose("compareParts", "Cube 1");
        QCOMPARE(bench.pane().view().layer, 1U);
        bench.pane().changeView([](ViewSettings& view) {
            view.autoRange = false;
            view.range.reset();
        });
        bench.click("compareFirst");
        QCOMPARE(bench.colorOf(3, 3, 10), QColor(50, 50, 50));
        bench.press(Qt::Key_X);
        QCOMPARE(bench.colorOf(3, 3, 10), QColor(20, 20, 20));
        bench.click("compareWipe");
        QCOMPARE(bench.colorOf(3, 3, 7), QColor(50, 50, 50));
        QCOMPARE(bench.colorOf(3, 3, 11), QColor(20, 20, 20));
        bench.screenshot("compare-with-saved");
        bench.click("compareHeatMap");
        QVERIFY(bench.colorOf(3, 3, 10).lightness() > 150);

        step(bench, "set 2,2 31 layer=2 face=-y");
        QCOMPARE(parts(bench), QStringList({"2 of 3 cubes differ", "Cube 1", "Cube 2, face -Y"}));
        bench.press(Qt::Key_X, Qt::ShiftModifier);
        QVERIFY(bench.pane().view().mode == ViewMode::Image && bench.pane().shownRegion().z == 15);
        bench.press(Qt::Key_X, Qt::ShiftModifier);
        QVERIFY(viewModeName(bench.pane().view().mode) == "cross" && bench.pane().view().layer == 1);

        bench.submit("save", {{"path", bench.path("new.ktx2")}});
        QCOMPARE(bench.find<QToolButton>("compareSecond").text(), "B: new.ktx2 on disk");
        QCOMPARE(bench.text("compareFindings"), "Identical");
        QVERIFY(parts(bench).isEmpty() && bench.text("compareNotice").isEmpty());
        bench.trigger("undo");
        QCOMPARE(parts(bench).value(0), "Cube 2, face -Y differs");
        bench.submit("save");
        if (bench.dialog() != nullptr)
            bench.click("agree");
        QCOMPARE(bench.text("compareFindings"), "Identical");
    }

    void pairsCubesAcrossAnInsertionOrADeletion()
    {
        Workbench bench;
        saveThreeSkies(bench);
        bench.trigger("compareWithSaved");
        step(bench, "insert-layers 1");
        step(bench, "fill 200 layer=1");
        step(bench, "mips");
        QCOMPARE(bench.text("compareStructure"),
                 "A has 4 cubes and 4 mip levels; B has 3 cubes and 1 mip level. Only A has cube 1. Each cube that "
                 "has moved is compared with its old self.");
        QCOMPARE(bench.text("compareFindings"), "Equal in what can be compared");
        bench.choose("compareParts", "Cube 1 (not in B)");
        for (const char* mode : {"compareSecond", "compareHeatMap", "compareWipe"}) {
            bench.click(mode);
            QVERIFY2(bench.labels().contains("Not in B"), mode);
        }
        step(bench, "fill 33 layer=3 face=+z");
        // Begun afresh, it finds the pairs although no cube at the end is as it was.
        bench.click("compareClose");
        bench.trigger("compareWithSaved");
        QCOMPARE(parts(bench), QStringList({"2 of 4 cubes differ", "Cube 1 (not in B)", "Cube 3, face +Z"}));
        // One of the 18 faces that both have differs by 3.
        TB_VERIFY_CONTAINS(bench.text("compareFindings"), "Max 3 · RMSE 0.7071");
        QVERIFY(nothingIsClipped(bench));
        bench.screenshot("compare-structure");

        bench.array().send(GoToStep{0});
        bench.settle();
        QCOMPARE(bench.text("compareFindings"), "Identical");
        QVERIFY(!bench.find<QLabel>("compareStructure").isVisible());
        step(bench, "delete-layers 0");
        TB_VERIFY_CONTAINS(bench.text("compareStructure"), "Only B has cube 0.");
        QCOMPARE(bench.text("compareFindings"), "Equal in what can be compared");
    }

    void pairsCubesAsTheHistoryMovedThem()
    {
        Workbench bench;
        saveThreeSkies(bench);
        for (const char* edit : {"fill 1 layer=0", "fill 2 layer=1", "insert-layers 0 2", "insert-layers 4"})
            step(bench, edit);
        step(bench, "append \"" + bench.writeImage("panorama.png", {32, 16}, Qt::green) + '"');
        bench.trigger("compareWithSaved");
        TB_VERIFY_CONTAINS(bench.text("compareStructure"), "Only A has cubes 0 to 1, cube 4 and cube 6.");
        QVERIFY(parts(bench).filter("Cube 5").isEmpty());

        // Undone past a save, the file has what the array lacks.
        bench.click("compareClose");
        bench.submit("save", {{"path", bench.path("more.ktx2")}});
        bench.array().send(GoToStep{3});
        bench.settle();
        bench.trigger("compareWithSaved");
        TB_VERIFY_CONTAINS(bench.text("compareStructure"), "Only B has cube 4 and cube 6.");
        QCOMPARE(bench.text("compareFindings"), "Equal in what can be compared");
    }

    void comparesAcrossOtherStructures_data()
    {
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("structure");
        QTest::newRow("format") << "format unorm16x4" << "A has the format unorm16x4; B has the format unorm8x4.";
        QTest::newRow("resize") << "resize 8x4"
                                << "A has the size 8x4; B has the size 16x8. B is scaled to the size of A.";
        QTest::newRow("crop") << "crop 1,0,4,4" << "B is cropped as A was.";
        QTest::newRow("cube") << "shape cubemap" << "B is converted to a cubemap.";
    }

    void comparesAcrossOtherStructures()
    {
        QFETCH(QString, edit);
        QFETCH(QString, structure);
        Workbench bench;
        bench.session().open("red.png",
                             ImportRequest{.inputs = {bench.writeImage("red.png", {16, 8}, Qt::red).toStdString()},
                                           .shape = Shape::TwoD});
        bench.settle();
        step(bench, edit);
        bench.trigger("compareWithSaved");
        TB_VERIFY_CONTAINS(bench.text("compareStructure"), structure);
        QCOMPARE(bench.text("compareFindings"), "Equal in what can be compared");
        step(bench, "fill 0");
        TB_VERIFY_CONTAINS(bench.text("compareFindings"), "Max 1 ");
    }

    void saysWhenTheSavedFileIsReloaded()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a rather long name for a picture.png", {8, 8}, Qt::red)});
        step(bench, "fill 1");
        bench.trigger("compareWithSaved");
        bench.click("compareSecond");
        QCOMPARE(middle(bench), QColor(Qt::red));
        const QRect canvas = bench.canvas().geometry();
        const QString file = bench.writeImage("a rather long name for a picture.png", {8, 8}, Qt::blue);
        QTRY_VERIFY(bench.text("compareNotice").startsWith("B reloaded at"));
        bench.settle();
        QCOMPARE(middle(bench), QColor(Qt::blue));
        QVERIFY(bench.find<QLabel>("compareNotice").isVisible() && nothingIsClipped(bench));
        bench.screenshot("compare-reloaded");
        bench.click("messageDismiss");
        QCOMPARE(bench.canvas().geometry(), canvas);

        bench.click("compareClose");
        bench.trigger("compareWithSaved");
        QCOMPARE(bench.text("compareNotice"), "B has changed since A was read");
        bench.click("compareClose");
        QVERIFY(QFile::remove(file));
        bench.trigger("compareWithSaved");
        QCOMPARE(bench.text("compareFindings"), "Not compared");
        TB_VERIFY_CONTAINS(bench.text("compareStructure"), "picture.png");
        bench.settle();
        QCOMPARE(middle(bench), QColor(Qt::white));
        bench.writeImage("a rather long name for a picture.png", {8, 8}, Qt::white);
        QTRY_COMPARE(bench.text("compareFindings"), "Identical");
    }

    void saysWhenAnotherOpenArrayIsReloaded()
    {
        Workbench bench;
        bench.drop({bench.writeImage("reference.png", {8, 8}, Qt::red)});
        bench.drop({bench.writeImage("result.png", {8, 8}, Qt::blue)});
        bench.chooseFromMenu("compareWith", "reference.png");
        QCOMPARE(bench.text("compareNotice"), "");
        bench.writeImage("reference.png", {8, 8}, Qt::blue);
        QTRY_COMPARE(bench.text("compareFindings"), "Identical");
        TB_VERIFY_CONTAINS(bench.text("compareNotice"), "B reloaded at");
    }

    void freesTheReferenceWhenItEnds()
    {
        const auto faults = std::make_shared<Faults>();
        Workbench bench({failingBackend(faults)}, "failing:0");
        bench.drop({bench.writeImage("red.png", {8, 8}, Qt::red)});
        const long alone = faults->liveArrays;
        for (const bool byMenu : {true, false}) {
            bench.trigger("compareWithSaved");
            QVERIFY(bench.find<QAction>("compareWithSaved").isChecked());
            QCOMPARE(faults->liveArrays.load(), alone + 1);
            if (byMenu)
                bench.trigger("compareWithSaved");
            else
                bench.click("compareClose");
            QCOMPARE(faults->liveArrays.load(), alone);
        }
        bench.trigger("compareWithSaved");
        bench.trigger("close");
        QCOMPARE(faults->liveArrays.load(), alone - 1);
    }

    void saysWhyNothingIsSaved()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {1, 1}, 1, {Encoding::U8, 1}), std::vector<std::uint8_t>{1});
        bench.trigger("compareWithSaved");
        TB_VERIFY_CONTAINS(bench.text("message"), "Test did not come from a file, and has not been saved");
        QVERIFY(!bench.find<QAction>("compareWithSaved").isChecked());
        bench.click("messageAction");
        bench.type("path", bench.path("test.ktx2"));
        bench.click("accept");
        bench.trigger("compareWithSaved");
        QCOMPARE(bench.text("compareFindings"), "Identical");
    }
};

TB_SUITE(ComparingWithSavedTest)
#include "tst_ComparingWithSaved.moc"
