#include "PaneDriving.h"
#include "edits/Fill.h"

#include <QAction>
#include <QListView>

using namespace tb;
using namespace tb::test;

namespace {

void clickRow(Workbench& bench, int row, Qt::KeyboardModifiers modifiers = {})
{
    auto& list = bench.find<QListView>("arrayList");
    const QModelIndex index = list.model()->index(row, 0);
    list.scrollTo(index);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, modifiers, list.visualRect(index).center());
    bench.settle();
}

void turnWheel(Workbench& bench, ui::Canvas& canvas, QPoint at, int units)
{
    QWheelEvent wheel(at, canvas.mapToGlobal(at), {}, {0, units}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&canvas, &wheel);
    bench.settle();
}

} // namespace

class PanesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSelectedResourcesAreLaidOutAndSixIsTheMost()
    {
        Workbench bench;
        for (int index = 0; index < 7; ++index)
            openRamp(bench, QString("r%1").arg(index), 8);
        QVERIFY(!bench.find<QWidget>("linkButtons").isVisible());
        clickRow(bench, 1);
        clickRow(bench, 4, Qt::ControlModifier);
        bench.trigger("layOut");
        QCOMPARE(paneTitles(bench), (QStringList{"r1", "r4"}));
        QVERIFY(bench.find<QWidget>("linkButtons").isVisible());

        // Gathering rows leaves the panes alone, and a plain click replaces what the active one shows.
        clickRow(bench, 2, Qt::ControlModifier);
        QCOMPARE(paneTitles(bench), (QStringList{"r1", "r4"}));
        clickRow(bench, 5);
        QCOMPARE(paneTitles(bench), (QStringList{"r1", "r5"}));
        clickRow(bench, 1);
        QCOMPARE(bench.session().panes().activeIndex(), 0);

        bench.trigger("layOut");
        QCOMPARE(paneTitles(bench).size(), 6);
        TB_VERIFY_CONTAINS(bench.text("message"), "first 6 of the 7");
        QVERIFY(!bench.find<QAction>("splitPane").isEnabled());
        for (const ui::Canvas* canvas : bench.canvases().all()) {
            QCOMPARE(canvas->size(), bench.canvas().size());
            QVERIFY(bench.canvases().rect().contains(canvas->geometry()));
        }
        QCOMPARE(bench.window().size(), QSize(1366, 768));
        bench.click("closePane1");
        bench.trigger("close");
        QCOMPARE(paneTitles(bench), (QStringList{"r2", "r3", "r4", "r5"}));
        bench.trigger("onePane");
        QCOMPARE(bench.canvas().size(), bench.canvases().size());
    }

    void aDroppedResourceIsShownAddedOrOverlaid()
    {
        Workbench bench;
        for (const char* name : {"a", "b", "c"})
            openRamp(bench, name, 8);
        dropRow(bench, 0, canvasAt(bench, 0), {0.9, 0.5});
        QCOMPARE(paneTitles(bench), (QStringList{"c", "a"}));
        dropRow(bench, 1, canvasAt(bench, 0), {0.3, 0.3});
        QCOMPARE(paneTitles(bench), (QStringList{"b", "a"}));
        dropRow(bench, 2, canvasAt(bench, 1), {0.3, 0.9});
        QCOMPARE(paneTitles(bench), (QStringList{"b", "a with c"}));
        clickRow(bench, 2);
        dropRow(bench, 0, canvasAt(bench, 0), {0.3, 0.3});
        bench.session().close(*bench.session().arrays().at(2));
        bench.settle();
        QVERIFY(!bench.pane().overlay());
    }

    void positionCursorAndPinAreLinkedAcrossSizes()
    {
        Workbench bench;
        openRamp(bench, "large", 64, 1000);
        openRamp(bench, "small", 16);
        bench.trigger("layOut");
        turnWheel(bench, canvasAt(bench, 0), placeIn(canvasAt(bench, 0), 41, 22), 600);
        QCOMPARE(bench.session().panes().activeIndex(), 1);
        QCOMPARE(paneAt(bench, 1).view().zoom, paneAt(bench, 0).view().zoom * 4);
        const QPoint at = placeIn(canvasAt(bench, 1), 10, 5, 0.55);
        QCOMPARE(canvasAt(bench, 0).texelAt(at)->place, (texel::Int3{42, 22, 0}));

        bench.hover(at);
        QCOMPARE(canvasAt(bench, 0).echo()->place, (texel::Int3{42, 22, 0}));
        QCOMPARE(bench.text("paneValue1"), "1: 1042");
        QCOMPARE(bench.text("paneValue2"), "2: 10");
        const QPoint cross = placeIn(canvasAt(bench, 0), 42, 22) + QPoint(6, 0);
        QCOMPARE(canvasAt(bench, 0).grab().toImage().pixelColor(cross), QColor(Qt::white));
        QVERIFY(canvasAt(bench, 0).picture().pixelColor(cross) != QColor(Qt::white));
        bench.drag({at});
        QCOMPARE(paneAt(bench, 0).pin()->place, (texel::Int3{42, 22, 0}));
        bench.trigger("select");
        bench.drag({placeIn(bench.canvas(), 9, 5), placeIn(bench.canvas(), 10, 6)});
        QCOMPARE(paneAt(bench, 0).selection(), (Region{0, 36, 20, 0, {8, 8, 1}}));

        bench.click("linkPositionButton");
        bench.trigger("fit");
        QVERIFY(!paneAt(bench, 0).view().fit);
        bench.click("linkPositionButton");
        QVERIFY(paneAt(bench, 0).view().fit);
    }

    void linkedPanesShareOneRangeAndColorMap()
    {
        Workbench bench;
        openRamp(bench, "low", 8);
        openRamp(bench, "high", 8, 7);
        bench.trigger("layOut");
        for (const size_t index : {0, 1})
            QCOMPARE(paneAt(bench, index).view().range, (ValueRange{0, 14}));
        bench.trigger("map-viridis");
        QCOMPARE(colorIn(canvasAt(bench, 0), 7, 3), colorIn(canvasAt(bench, 1), 0, 3));
        QCOMPARE(colorIn(canvasAt(bench, 0), 0, 3), QColor(68, 1, 84));
        bench.array().apply(SetTexelEdit{{0, 0, 0}, "50"});
        bench.settle();
        QCOMPARE(paneAt(bench, 0).view().range, (ValueRange{0, 50}));

        bench.click("linkToneButton");
        QCOMPARE(paneAt(bench, 0).view().range, (ValueRange{0, 7}));
        bench.trigger("brighter");
        QCOMPARE(paneAt(bench, 0).view().exposure, 0);

        // Unlike values are not linked unasked.
        bench.drop({bench.writeImage("picture.png", {8, 8}, Qt::red)});
        bench.trigger("layOut");
        QVERIFY(!bench.find<QAction>("linkTone").isChecked());
        QCOMPARE(colorIn(canvasAt(bench, 2), 3, 3), QColor(Qt::red));
        bench.open(Descriptor::of(Shape::TwoD, {8, 8}, 1, {Encoding::Unorm8, 1}), std::vector<std::uint8_t>(64, 1));
        bench.session().panes().layOut({bench.session().arrays().at(0), &bench.array()});
        QVERIFY(!bench.session().panes().links().tone);
    }

    void oneArrayIsInTwoPanesAtOtherLayers()
    {
        Workbench bench;
        openRamp(bench, "stack", 8, 0, 4);
        bench.trigger("splitPane");
        bench.trigger("nextLayer");
        QCOMPARE(paneAt(bench, 0).view().layer, 1);
        bench.click("linkSliceButton");
        bench.trigger("nextLayer");
        QCOMPARE(paneTitles(bench), (QStringList{"stack, layer 1", "stack, layer 2"}));
        bench.hover(placeIn(bench.canvas(), 3, 3));
        QCOMPARE(bench.text("paneValue1"), "1: 103");
        QCOMPARE(bench.text("paneValue2"), "2: 203");

        // An edit shows in both, and the pane that remains is the array's own.
        bench.array().apply(SetTexelEdit{{3, 3, 1}, "7"});
        bench.settle();
        QCOMPARE(bench.text("paneValue1"), "1: 7");
        bench.click("closePane1");
        QCOMPARE(bench.pane().view().layer, 2);
    }

    void upAndDownStepWhileZoomAndExposureHold()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {32, 32}, {100, 0, 0})});
        bench.drop({bench.writeImage("b.png", {64, 64}, {0, 100, 0})});
        turnWheel(bench, bench.canvas(), placeIn(bench.canvas(), 40, 20), 720);
        bench.trigger("brighter");
        const QPoint at = placeIn(bench.canvas(), 40, 20);
        const int green = colorIn(bench.canvas(), 40, 20).green();
        QVERIFY(green > 100);
        bench.press(Qt::Key_Up);
        QCOMPARE(bench.array().name(), "a.png");
        QCOMPARE(bench.canvas().texelAt(at)->place, (texel::Int3{20, 10, 0}));
        QCOMPARE(colorIn(bench.canvas(), 20, 10), QColor(green, 0, 0));
        bench.trigger("darker");
        bench.find<QListView>("arrayList").setFocus();
        bench.press(Qt::Key_Down);
        QCOMPARE(bench.array().name(), "b.png");
        QCOMPARE(colorIn(bench.canvas(), 40, 20), QColor(0, 100, 0));
    }

    void theLayoutComesBackWithTheSession()
    {
        const QTemporaryDir root;
        QStringList titles;
        {
            Workbench bench(root.path());
            for (const auto& [name, red] : {std::pair("a.png", 10), {"b.png", 20}, {"truth.png", 30}}) {
                QVERIFY(QFile::copy(bench.writeImage(name, {16, 16}, {red, 0, 0}), root.filePath(name)));
                bench.drop({root.filePath(name)});
            }
            bench.trigger("useAsReference");
            bench.trigger("layOut");
            bench.trigger("toneMap-agx");
            bench.chooseFromMenu("overlayWith", "b.png");
            bench.trigger("nextPane");
            bench.trigger("splitPane");
            bench.trigger("error-signed");
            bench.trigger("linkPosition");
            bench.trigger("zoomIn");
            titles = paneTitles(bench);
            QCOMPARE(titles,
                     (QStringList{"a.png", "b.png", "truth.png with b.png (reference)", "a.png: signed error"}));
            QVERIFY(bench.window().close());
        }
        Workbench bench(root.path());
        bench.trigger("restore");
        QCOMPARE(paneTitles(bench), titles);
        QCOMPARE(bench.session().panes().activeIndex(), 3);
        QCOMPARE(bench.session().panes().links(), (PaneLinks{false, true, true}));
        QVERIFY(paneAt(bench, 0).view().fit && !paneAt(bench, 3).view().fit);
        QCOMPARE(paneAt(bench, 1).view().toneMap, ToneMap::Agx);
    }
};

TB_SUITE(PanesTest)
#include "tst_Panes.moc"
