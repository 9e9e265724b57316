#include "Workbench.h"
#include "edits/Fill.h"
#include "edits/Size.h"
#include "ui/canvas/PaneTitle.h"

#include <QAction>
#include <QListView>
#include <QMimeData>
#include <QSlider>
#include <QTreeWidget>
#include <numeric>

using namespace tb;
using namespace tb::test;

namespace {

/// One channel of floats: `offset`, plus 100 for each layer, plus the column.
void openRamp(Workbench& bench, const QString& name, size_t side, float offset = 0, size_t layers = 1)
{
    std::vector<float> values(side * side * layers);
    for (size_t index = 0; index < values.size(); ++index) {
        const size_t layer = index / (side * side);
        values[index] = offset + static_cast<float>(layer * 100 + index % side);
    }
    bench.open(Descriptor::of(layers > 1 ? Shape::TwoDLayered : Shape::TwoD, {side, side}, layers, {Encoding::F32, 1}),
               values, name);
}

ui::Pane& paneAt(Workbench& bench, size_t index)
{
    return *bench.session().panes().all().at(index);
}

ui::Canvas& canvasAt(Workbench& bench, size_t index)
{
    return *bench.canvases().all().at(index);
}

QStringList paneTitles(Workbench& bench)
{
    QStringList titles;
    for (size_t index = 0; index < bench.session().panes().all().size(); ++index)
        titles << dynamic_cast<ui::PaneTitle&>(bench.find<QWidget>(QString("paneTitle%1").arg(index + 1))).title();
    return titles;
}

QPoint placeIn(const ui::Canvas& canvas, int x, int y, double within = 0.5)
{
    const ScreenPoint at = pointAt(canvas.shown().layer().panels.front(),
                                   {static_cast<float>(x + within), static_cast<float>(y + within), 0});
    return {qFloor(at.x), qFloor(at.y)};
}

QColor colorIn(ui::Canvas& canvas, int x, int y)
{
    return canvas.picture().pixelColor(placeIn(canvas, x, y, 0.12));
}

void clickRow(Workbench& bench, int row, Qt::KeyboardModifiers modifiers = {})
{
    auto& list = bench.find<QListView>("arrayList");
    const QModelIndex index = list.model()->index(row, 0);
    list.scrollTo(index);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, modifiers, list.visualRect(index).center());
    bench.settle();
}

/// At a place given in shares of the canvas's width and height.
void dropRow(Workbench& bench, int row, ui::Canvas& canvas, QPointF share)
{
    const ui::ArrayListModel& arrays = bench.session().arrays();
    const std::unique_ptr<QMimeData> data(arrays.mimeData({arrays.index(row)}));
    const QPointF at(share.x() * canvas.width(), share.y() * canvas.height());
    QDragEnterEvent enter(at.toPoint(), Qt::CopyAction, data.get(), Qt::LeftButton, {});
    QDropEvent dropped(at, Qt::CopyAction, data.get(), Qt::LeftButton, {});
    QCoreApplication::sendEvent(&canvas, &enter);
    QCoreApplication::sendEvent(&canvas, &dropped);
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

    void everyPaneShowsItsErrorsAgainstTheReference()
    {
        Workbench bench;
        openRamp(bench, "near", 16, 0.5F);
        openRamp(bench, "far", 16, -2);
        openRamp(bench, "truth", 16);
        bench.trigger("layOut");
        bench.trigger("useAsReference");
        TB_VERIFY_CONTAINS(bench.text("compareFindings"), "truth is the reference");
        const QSize size = bench.canvas().size();
        bench.trigger("nextPane");
        QCOMPARE(bench.canvas().size(), size);
        bench.click("compareHeatMap");
        QCOMPARE(paneTitles(bench), (QStringList{"near: absolute error", "far: absolute error", "truth (reference)"}));
        QCOMPARE(paneAt(bench, 0).view().range, (ValueRange{0, 2}));
        QCOMPARE(paneAt(bench, 2).view().colorMap, ColorMap::None);

        for (const auto& [choice, near, far] :
             {std::tuple("Signed", "0.5", "-2"), {"Squared", "0.25", "4"}, {"Relative", "0.1246883", "0.4987531"}}) {
            bench.choose("compareErrorView", choice);
            bench.hover(placeIn(bench.canvas(), 4, 9));
            QCOMPARE(bench.text("paneValue1").left(9), QString("1: %1").arg(near).left(9));
            QCOMPARE(bench.text("paneValue2").left(9), QString("2: %1").arg(far).left(9));
            QCOMPARE(bench.text("paneValue3"), "3: 4");
        }
        bench.choose("compareErrorView", "SSIM");
        QVERIFY(bench.text("paneValue1").mid(3).toDouble() > bench.text("paneValue2").mid(3).toDouble());
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "SSIM 0.9");
        TB_VERIFY_CONTAINS(bench.text("compareSimilarity"), "SSIM 0.9");

        bench.choose("compareErrorView", "Signed");
        bench.trigger("statisticsDockShow");
        QCOMPARE(bench.find<QTreeWidget>("statistics").topLevelItem(0)->text(3), "0.5");
        bench.type("whitePoint", "4\r");
        QCOMPARE(paneAt(bench, 1).view().range->white, 4);

        // The range controls are the errors' own, and the values get theirs back.
        bench.choose("compareErrorView", "Absolute");
        const QColor before = colorIn(canvasAt(bench, 0), 4, 9);
        bench.trigger("brighter");
        QVERIFY(colorIn(canvasAt(bench, 0), 4, 9).lightness() > before.lightness());
        QCOMPARE(paneAt(bench, 1).view().exposure, 0.5);
        QCOMPARE(paneAt(bench, 2).view().exposure, 0);
        bench.click("compareFirst");
        QCOMPARE(paneAt(bench, 0).view().exposure, 0);
        QCOMPARE(paneAt(bench, 1).view().range, (ValueRange{-2, 15.5}));

        bench.click("compareHeatMap");
        bench.session().close(*bench.session().comparisons().reference());
        bench.settle();
        QCOMPARE(paneTitles(bench), (QStringList{"near", "far"}));
        QVERIFY(!bench.find<QWidget>("compareBar").isVisible());
    }

    void theReadoutIsOfThePaneUnderTheCursor()
    {
        Workbench bench;
        openRamp(bench, "guess", 16, 2);
        openRamp(bench, "truth", 16);
        bench.trigger("useAsReference");
        bench.trigger("layOut");
        bench.trigger("nextPane");
        bench.trigger("compareErrors");
        bench.drag({placeIn(bench.canvas(), 1, 1)});
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "absolute error 2");
        QEvent leave(QEvent::Leave);
        QCoreApplication::sendEvent(&bench.canvas(), &leave);
        const QPoint at = placeIn(canvasAt(bench, 1), 7, 8);
        QMouseEvent move(QEvent::MouseMove, at, at, Qt::NoButton, Qt::NoButton, {});
        QCoreApplication::sendEvent(&canvasAt(bench, 1), &move);
        bench.settle();
        QCOMPARE(bench.text("readoutPlace"), "Pane 2 · x 7, y 8");
    }

    void aLoneNanIsMarkedAndTheFiguresFollowTheSelection()
    {
        Workbench bench;
        openRamp(bench, "truth", 16);
        bench.trigger("useAsReference");
        openRamp(bench, "guess", 16);
        bench.array().apply(SetTexelEdit{{12, 2, 0}, "nan"});
        bench.array().apply(SetTexelEdit{{3, 9, 0}, "7"});
        bench.settle();
        for (const char* error : {"error-absolute", "error-signed", "error-squared", "error-relative"}) {
            bench.trigger(error);
            QCOMPARE(colorIn(bench.canvas(), 12, 2), QColor(255, 0, 255));
        }
        TB_VERIFY_CONTAINS(bench.text("compareSimilarity"), "1 not finite");
        bench.trigger("select");
        bench.drag({placeIn(bench.canvas(), 2, 8), placeIn(bench.canvas(), 5, 11)});
        bench.choose("compareScope", "Selection");
        TB_VERIFY_CONTAINS(bench.text("compareFindings"), "Max 4 · RMSE 1 ");
        bench.click("compareWorst");
        QCOMPARE(bench.pane().pin()->place, (texel::Int3{3, 9, 0}));
    }

    void steppingKeepsTheErrorViewAndThePictureStaysPut()
    {
        Workbench bench;
        openRamp(bench, "truth", 8);
        bench.trigger("useAsReference");
        openRamp(bench, "other size", 4);
        openRamp(bench, "one", 8, 1);
        openRamp(bench, "three", 8, 3);
        bench.trigger("compareErrors");
        const QRect area = bench.canvases().geometry();
        for (const auto& [name, shows] :
             {std::pair("truth", PaneShows::Values), {"other size", PaneShows::Values}, {"one", PaneShows::Errors}}) {
            bench.press(Qt::Key_Down);
            QCOMPARE(bench.array().name(), name);
            QCOMPARE(bench.pane().shows(), shows);
            QCOMPARE(bench.canvases().size(), area.size());
        }
        QCOMPARE(bench.pane().view().range, (ValueRange{0, 3}));
        bench.trigger("autoRange");
        QCOMPARE(bench.pane().view().range, (ValueRange{0, 1}));
    }

    void theValuesKeepTheirToneWhateverEndsTheErrors()
    {
        Workbench bench;
        openRamp(bench, "one", 16, 1, 3);
        openRamp(bench, "two", 16, 2, 3);
        openRamp(bench, "truth", 16, 0, 3);
        bench.trigger("layOut");
        bench.trigger("useAsReference");
        bench.trigger("nextPane");
        bench.trigger("previousLayer");
        bench.trigger("statisticsDockShow");
        bench.trigger("error-ssim");
        bench.array().apply(CropEdit{.rect = TexelRect{0, 0, 8, 8}});
        bench.settle();
        QCOMPARE(paneTitles(bench).mid(0, 1), QStringList{"one"});
        bench.trigger("undo");
        QCOMPARE(bench.pane().shows(), PaneShows::Errors);
        bench.click("compareClose");
        for (const ui::Pane* pane : bench.session().panes().all()) {
            QCOMPARE(pane->view().colorMap, ColorMap::None);
            QCOMPARE(pane->view().range, (ValueRange{0, 217}));
        }
    }

    void tensorsMoveTheirSlidersTogether()
    {
        Workbench bench;
        std::vector<float> values(size_t{3} * 6 * 8 * 8);
        std::iota(values.begin(), values.end(), 0.F);
        for (const char* name : {"a.npy", "b.npy", "c.npy"})
            bench.drop({writeNpy(bench.path(name), "<f4", "(3, 6, 8, 8)", std::as_bytes(std::span(values)))});
        const ui::ArrayListModel& arrays = bench.session().arrays();
        const auto sliderOf = [&](int row) {
            const Slicing& slicing = arrays.at(row)->slice()->slicing;
            return slicing.first[*slicing.axisOf(role::kSlider)];
        };
        bench.session().compare(*arrays.at(0), arrays.at(1));
        dropRow(bench, 0, bench.canvas(), {0.9, 0.5});
        bench.trigger("nextPane");
        bench.trigger("nextIndex");
        QTRY_COMPARE((std::array{sliderOf(0), sliderOf(1), sliderOf(2)}), (std::array<size_t, 3>{1, 1, 1}));

        // So does a heat map, in the range of its new slice.
        bench.trigger("onePane");
        bench.chooseFromMenu("overlayWith", "b.npy");
        bench.trigger("nextIndex");
        QTRY_VERIFY(bench.labels().contains("768"));
        bench.click("overlayClose");

        // The saved file follows there and back.
        bench.trigger("compareWithSaved");
        bench.trigger("compareErrors");
        for (const char* step : {"previousIndex", "nextIndex", "previousIndex"}) {
            bench.trigger(step);
            bench.hover(bench.canvas().rect().center());
            QTRY_VERIFY(bench.text("readoutPlace").endsWith("absolute error 0"));
        }
    }

    void aMaskLiesOverItsPicture()
    {
        Workbench bench;
        std::vector<std::uint8_t> mask(64);
        std::fill_n(mask.begin() + 32, 32, 1);
        bench.open(Descriptor::of(Shape::TwoD, {8, 8}, 1, {Encoding::U8, 1}), mask, "mask");
        const QColor gray(60, 60, 60);
        bench.drop({bench.writeImage("picture.png", {16, 16}, gray)});
        bench.chooseFromMenu("overlayWith", "mask");
        QCOMPARE(bench.text("overlayName"), "mask over picture.png");
        QCOMPARE(colorIn(bench.canvas(), 5, 7), gray);
        bench.hover(placeIn(bench.canvas(), 5, 11));
        QCOMPARE(bench.text("readoutPlace"), "x 5, y 11 · overlay 1");
        const QColor half = colorIn(bench.canvas(), 5, 11);
        bench.find<QSlider>("overlayOpacity").setValue(100);
        bench.settle();
        const QColor full = colorIn(bench.canvas(), 5, 11);
        QVERIFY(full != gray);
        QVERIFY(std::abs(half.red() - (full.red() + gray.red()) / 2) <= 1);
        QVERIFY(std::abs(half.blue() - (full.blue() + gray.blue()) / 2) <= 1);
        bench.choose("overlayStyle", "Outlines");
        QCOMPARE(colorIn(bench.canvas(), 5, 11), gray);

        bench.choose("overlayStyle", "Fills");
        QCOMPARE(bench.text("overlayPercent"), "Opacity 50%");
        bench.session().arrays().at(0)->apply(SetTexelEdit{{2, 1, 0}, "1"});
        bench.settle();
        QCOMPARE(colorIn(bench.canvas(), 5, 3), half);

        // A heat map follows its array's own view, and an overlay goes along with a step.
        bench.choose("overlayStyle", "Heat Map");
        const QColor inferno = colorIn(bench.canvas(), 5, 11);
        ui::Pane& own = *bench.session().arrays().paneOf(bench.session().arrays().at(0));
        own.changeView([](ViewSettings& view) { view.colorMap = ColorMap::Turbo; });
        bench.settle();
        QVERIFY(colorIn(bench.canvas(), 5, 11) != inferno);
        bench.trigger("stepUp");
        bench.click("overlayClose");
        bench.trigger("stepDown");
        QCOMPARE(colorIn(bench.canvas(), 5, 11), gray);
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
