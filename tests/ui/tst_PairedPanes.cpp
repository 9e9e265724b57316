#include "PaneDriving.h"
#include "edits/Fill.h"
#include "edits/Size.h"

#include <QSlider>
#include <QTreeWidget>
#include <numeric>

using namespace tb;
using namespace tb::test;

class PairedPanesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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
};

TB_SUITE(PairedPanesTest)
#include "tst_PairedPanes.moc"
