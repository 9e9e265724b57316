#include "Workbench.h"

#include "edits/EditKind.h"
#include "edits/Steps.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QTableView>
#include <QTreeWidget>

using namespace tb;
using namespace tb::test;

namespace {

using Floats = std::vector<float>;

Descriptor floatArray(Shape shape, Extent size, size_t layers = 1, int channels = 1)
{
    return Descriptor::of(shape, size, layers, {Encoding::F32, channels}, flag::kSurface);
}

} // namespace

class EditorTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void typesValuesOnTheCanvasAndInTheTable()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoD, {2, 2}), Floats{1, 2, 3, 4});
        bench.drag({bench.positionOf(1, 0, 0)});
        bench.press(Qt::Key_Return);
        bench.type("texelValue", "ten");
        TB_VERIFY_CONTAINS(bench.text("texelHint"), "ten");
        bench.type("texelValue", "-1e9");
        bench.press(Qt::Key_Return);
        QCOMPARE(bench.values<float>(), (Floats{1, -1e9, 3, 4}));

        bench.trigger("texelsDockShow");
        auto& table = bench.find<QTableView>("texelTable");
        const QAbstractItemModelTester tester(table.model());
        QTRY_COMPARE(table.model()->index(1, 1).data().toString(), "4");
        table.setFocus();
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Left, Qt::Key_9, Qt::Key_1, Qt::Key_Return})
            bench.press(key);
        QCOMPARE(bench.values<float>(), (Floats{1, -1e9, 91, 4}));
    }

    void aStrokeCrossesFacesAndIsOneStep()
    {
        Workbench bench;
        Floats faces(size_t{6} * 64);
        faces[2 * 64 + 9] = -70000;
        bench.open(floatArray(Shape::Cubemap, {8, 8}), faces);
        bench.press(Qt::Key_I);
        bench.drag({bench.positionOf(1, 1, 2)});
        bench.press(Qt::Key_B);
        bench.type("brushSize", "1");
        bench.drag({bench.positionOf(5, 3, 4), bench.positionOf(7, 3, 4), bench.positionOf(1, 3, 0)});
        Floats painted = faces;
        for (const int index : {4 * 64 + 29, 4 * 64 + 30, 4 * 64 + 31, 24, 25})
            painted[index] = -70000;
        QCOMPARE(bench.values<float>(), painted);
        bench.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(bench.values<float>(), faces);
        QVERIFY(!bench.array().isModified());
        bench.press(Qt::Key_Y, Qt::ControlModifier);
        QCOMPARE(bench.values<float>(), painted);
    }

    void aDabStaysInItsImageOfASheet()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoDLayered, {4, 4}, 4), Floats(64));
        bench.trigger("modeAllImages");
        bench.press(Qt::Key_B);
        bench.type("brushSize", "31");
        bench.drag({bench.positionOf(3, 3, 0)});
        Floats painted(64);
        std::fill_n(painted.begin(), 16, 1.F);
        QCOMPARE(bench.values<float>(), painted);
    }

    void aDabAmongAllMipsChangesOneLevel()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {8, 8}, 1, {Encoding::F32, 1}, flag::kSurface, 4), Floats(64));
        bench.trigger("modeAllMips");
        bench.press(Qt::Key_B);
        bench.type("brushSize", "15");
        const texel::PixelRect area = bench.canvas().shown().layer().panels.at(3).area;
        bench.drag({QPoint(area.left + 3, area.top + 3)});
        QCOMPARE(bench.values<float>(3), Floats{1});
        for (const size_t level : {0, 1, 2})
            QCOMPARE(bench.values<float>(level), Floats(64 >> (2 * level)));
    }

    void onlyShownChannelsArePaintedAndFilled()
    {
        Workbench bench;
        using Codes = std::vector<std::uint8_t>;
        bench.open(Descriptor::of(Shape::TwoD, {2, 1}, 1, {Encoding::Unorm8, 4}, flag::kSurface),
                   Codes{1, 2, 3, 4, 5, 6, 7, 8});
        const auto show = [&](unsigned channels) {
            bench.pane().changeView([&](ViewSettings& view) { view.channels = channels; });
            bench.settle();
        };
        show(8);
        bench.press(Qt::Key_B);
        bench.type("brushSize", "1");
        bench.drag({bench.positionOf(1, 0, 0)});
        QCOMPARE(bench.values<std::uint8_t>(), (Codes{1, 2, 3, 4, 5, 6, 7, 255}));
        show(2);
        bench.trigger("fill");
        bench.type("value", "0");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "Stored as 0x00 in g.");
        bench.click("accept");
        QCOMPARE(bench.values<std::uint8_t>(), (Codes{1, 0, 3, 4, 5, 0, 7, 255}));
        show(1);
        bench.submit("scaleBias", {{"scale", "2"}});
        QCOMPARE(bench.values<std::uint8_t>(), (Codes{2, 0, 3, 4, 10, 0, 7, 255}));
        bench.submit("pattern", {{"pattern", "Gradient"}});
        QCOMPARE(bench.values<std::uint8_t>(), (Codes{0, 0, 3, 4, 255, 0, 7, 255}));
    }

    void theBrushStopsAtAWipe()
    {
        for (const Shape shape : {Shape::TwoD, Shape::Cubemap}) {
            Workbench bench;
            const size_t images = isCube(shape) ? 6 : 1;
            bench.open(floatArray(shape, {4, 4}), Floats(16 * images), "B");
            ui::OpenArray& second = bench.array();
            bench.open(floatArray(shape, {4, 4}), Floats(16 * images), "A");
            if (isCube(shape))
                bench.trigger("modeLookAround");
            bench.session().compare(bench.array(), &second);
            bench.press(Qt::Key_B);
            bench.type("brushSize", "15");
            bench.drag({bench.canvas().rect().center() + QPoint(40, 0)});
            // The camera looks at +Z, and the wipe halves it.
            Floats painted(16 * images);
            for (size_t index = 0; index < 16; ++index)
                painted[(isCube(shape) ? 64 : 0) + index] = index % 4 < 2 ? 1 : 0;
            QCOMPARE(bench.values<float>(), painted);
        }
    }

    void theDifferenceOfNanIsNan()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoD, {3, 1}), Floats{1, 2, 3}, "B");
        ui::OpenArray& second = bench.array();
        bench.open(floatArray(Shape::TwoD, {3, 1}), Floats{NAN, 2, 5}, "A");
        bench.session().compare(bench.array(), &second);
        bench.pane().show(PaneShows::Errors);
        bench.settle();
        QVERIFY2(!bench.labels().contains("inf"), qPrintable(bench.labels().join(' ')));
        QCOMPARE(bench.colorOf(0, 0, 0), QColor(Qt::magenta));
    }

    void largeIntegersGoFromBlackToWhite()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {2, 1}, 1, {Encoding::U32, 1}),
                   std::vector{4'000'000'001U, 4'000'000'002U});
        QCOMPARE(bench.colorOf(0, 0, 0), QColor(Qt::black));
        QCOMPARE(bench.colorOf(1, 0, 0), QColor(Qt::white));
    }

    void fillsAndCopiesASelectionBetweenLayersAndArrays()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoDLayered, {3, 1}, 2), Floats{1, 2, 3, 4, 5, 6});
        bench.press(Qt::Key_S);
        bench.drag({bench.positionOf(0, 0, 0), bench.positionOf(1, 0, 0)});
        bench.press(Qt::Key_C, Qt::ControlModifier);
        bench.submit("fill", {{"value", "9"}});
        bench.press(Qt::Key_PageDown);
        bench.drag({bench.positionOf(1, 0, 1)});
        bench.press(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(bench.values<float>(), (Floats{9, 9, 3, 4, 1, 2}));
        bench.trigger("pasteAsNew");
        QCOMPARE(bench.values<float>(), (Floats{1, 2}));

        QImage picture(1, 1, QImage::Format_RGB32);
        picture.fill(QColor(51, 51, 51));
        QApplication::clipboard()->setImage(picture);
        bench.trigger("paste");
        QCOMPARE(bench.values<float>(), (Floats{0.2F, 2}));
    }

    void texelDialogsDoWhatTheySayAndHistoryGoesBack()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoD, {2, 1}, 1, 2), Floats{1, 2, 3, NAN});
        const std::vector<std::byte> original = bench.bytes();
        bench.submit("replaceNan", {{"value", "4"}});
        bench.submit("swizzle", {{"channels", "gr"}});
        QCOMPARE(bench.values<float>(), (Floats{2, 1, 4, 3}));
        bench.submit("scaleBias", {{"scale", "10,1"}, {"bias", "-1"}});
        bench.submit("orient", {{"orientation", "Rotate 90° counter"}});
        QCOMPARE(bench.values<float>(), (Floats{39, 2, 19, 0}));
        bench.submit("pattern", {{"pattern", "Coordinates"}});
        QCOMPARE(bench.values<float>(), (Floats{0, 0, 0, 1}));

        bench.trigger("historyDockShow");
        auto& history = bench.find<QTreeWidget>("history");
        QCOMPARE(history.topLevelItem(2)->text(0), "Swizzle");
        QTest::mouseClick(history.viewport(), Qt::LeftButton, {},
                          history.visualItemRect(history.topLevelItem(0)).center());
        bench.settle();
        QVERIFY(bench.bytes() == original && bench.array().descriptor().width == 2);
    }

    void structureDialogsDoWhatTheySay()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoDLayered, {3, 1}, 3), Floats{0, 1, 3, 0, 3, 5, 0, 5, 7});
        bench.submit("crop", {{"x", "1"}});
        bench.submit("resize", {{"width", "1"}});
        QCOMPARE(bench.values<float>(), (Floats{2, 4, 6}));
        bench.submit("insertLayers", {{"count", "4"}, {"copiesof", "0"}});
        bench.submit("deleteLayers", {{"from", "5"}});
        bench.submit("moveLayer", {{"from", "5"}, {"to", "0"}});
        QCOMPARE(bench.values<float>(), (Floats{6, 2, 2, 2, 2, 2}));
        bench.submit("redefine", {{"format", "u8x1"}, {"shape", "Cubemap"}});
        bench.submit("swapFaces", {{"face", "+X"}, {"with", "-Y"}});
        QCOMPARE(bench.values<std::uint8_t>(), (std::vector<std::uint8_t>{2, 2, 2, 6, 2, 2}));
        bench.trigger("resize");
        bench.type("width", "40000");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "32768");
    }

    void everyDeclaredDialogStartsWithAnEditThatWorks()
    {
        Workbench bench;
        bench.open(floatArray(Shape::CubemapLayered, {2, 2}, 2), Floats(size_t{12} * 4));
        for (const EditKind& kind : editKinds()) {
            // The others are for particular arrays, and tst_Lighting has them.
            if (kind.info.action == nullptr || kind.info.topic != EditInfo::Topic::General)
                continue;
            // An edit that changes nothing leaves no step.
            if (kind.info.action == QLatin1String("replaceNan")) {
                bench.array().apply(must(parseStep("set 0,0 nan layer=0 face=+x")));
                bench.settle();
            }
            bench.submit(kind.info.action);
            const std::vector<HistoryStep> steps = bench.array().history().steps;
            QVERIFY2(!steps.empty() && findEditKind(steps.back().edits->at(0)) == &kind, kind.info.action);
        }
    }

    void mipsFollowAnEditUnlessItNamesALevel()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoD, {2, 2}), Floats{1, 2, 3, 6});
        bench.submit("generateMips");
        QCOMPARE(bench.values<float>(1), Floats{3});
        bench.submit("fill", {{"value", "8"}, {"part", "Mip level 0"}});
        QCOMPARE(bench.values<float>(1), Floats{3});
        bench.press(Qt::Key_B);
        bench.type("brushSize", "1");
        bench.type("brushValue", "4");
        bench.drag({bench.positionOf(0, 0, 0)});
        QCOMPARE(bench.values<float>(1), Floats{7});
    }

    void compressesWithPsnrAndPaintsOnlyTouchedBlocks()
    {
        Workbench bench;
        bench.trigger("layers");
        bench.submit("compress", {{"format", "bc1"}});
        TB_VERIFY_CONTAINS(bench.text("message"), "PSNR");
        std::vector<std::uint64_t> blocks = bench.values<std::uint64_t>();
        bench.press(Qt::Key_B);
        bench.type("brushSize", "1");
        bench.drag({bench.positionOf(41, 82, 0)});
        const std::vector<std::uint64_t> painted = bench.values<std::uint64_t>();
        QVERIFY(std::exchange(blocks[20 * 64 + 10], painted[20 * 64 + 10]) != painted[20 * 64 + 10]);
        QVERIFY(blocks == painted);
    }

    void findsAndMendsSeams()
    {
        Workbench bench;
        bench.trigger("cube");
        const std::vector<std::byte> original = bench.bytes();
        bench.trigger("seams");
        QVERIFY(bench.pane().seams().value_or(SeamReport{}).seams.size() == 12 &&
                !bench.find<QWidget>("messageAction").isVisible());
        bench.submit("orient", {{"orientation", "Rotate 180"}});
        bench.trigger("seams");
        TB_VERIFY_CONTAINS(bench.text("message"), "4 of");
        bench.screenshot("seams");
        bench.click("messageAction");
        QVERIFY(bench.bytes() == original);
    }

    void movesToTheCpuAndBack()
    {
        Workbench bench;
        bench.trigger("volume");
        const std::string home = bench.array().device().info.id;
        if (home == "cpu")
            QSKIP("There is only one device");
        const std::vector<std::byte> original = bench.bytes();
        bench.chooseFromMenu("moveTo", "cpu");
        QVERIFY(bench.array().device().info.id == "cpu" && bench.bytes() == original);
        bench.trigger("undo");
        QVERIFY(bench.array().device().info.id == home && bench.bytes() == original);
    }

    void aDialogTakesTypingAtOnce()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoD, {1, 1}), Floats{1});
        bench.trigger("fill");
        bench.dialog()->activateWindow();
        QTRY_VERIFY(bench.dialog()->isActiveWindow());
        bench.press(Qt::Key_7);
        bench.press(Qt::Key_Return);
        QCOMPARE(bench.values<float>(), Floats{7});
    }

    void aSavedFileBecomesTheSource()
    {
        Workbench bench;
        bench.drop({bench.writeImage("red.png", {9, 5}, Qt::red)});
        bench.submit("fill", {{"value", "1"}});
        bench.submit("save");
        TB_VERIFY_CONTAINS(bench.window().windowTitle(), "red.ktx2");
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified");
    }

    void closingEditsAsksFirst()
    {
        Workbench bench;
        bench.open(floatArray(Shape::TwoD, {1, 1}), Floats{1});
        bench.submit("fill", {{"value", "2"}});
        for (const char* command : {"close", "reload"}) {
            bench.trigger(command);
            QVERIFY(bench.dialog() != nullptr);
            bench.dialog()->reject();
        }
        QVERIFY(!bench.window().close());
        QCOMPARE(bench.values<float>(), Floats{2});
    }
};

TB_SUITE(EditorTest)
#include "tst_Editor.moc"
