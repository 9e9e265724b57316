#include "Workbench.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QTreeWidget>

#include <numeric>

using namespace tb;
using namespace tb::test;

namespace {

using Bytes8 = std::vector<std::uint8_t>;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// Opens images of 16 x 16 gray texels, each 10 codes brighter than the one before, shown as they are stored.
void openGrays(Workbench& bench, Shape shape, size_t mipLevels = 0)
{
    const Descriptor descriptor = Descriptor::of(shape, {16, 16, 16}, 5, {Encoding::U8, 1}, 0, mipLevels);
    Bytes8 values(256 * descriptor.depth);
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<std::uint8_t>(10 + i / 256 * 10);
    bench.open(descriptor, values);
    bench.press(Qt::Key_R);
}

QColor gray(int code)
{
    return {code, code, code};
}

} // namespace

class ViewerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sheetsLabelEveryLayerAndMip()
    {
        Workbench bench;
        openGrays(bench, Shape::TwoDLayered, 3);
        bench.choose("viewMode", "All Layers");
        for (int layer = 0; layer < 5; ++layer)
            QCOMPARE(bench.colorOf(8, 8, layer), gray(10 + 10 * layer));
        QCOMPARE(bench.labels().join(' '), "0 1 2 3 4");
        QTest::mouseDClick(&bench.canvas(), Qt::LeftButton, {}, bench.positionOf(8, 8, 3));
        bench.settle();
        QCOMPARE(bench.canvas().shown().layer().panels.size(), 1U);
        QCOMPARE(bench.colorOf(2, 2, 3), gray(40));
        bench.press(Qt::Key_M);
        QCOMPARE(bench.canvas().shown().layer().panels.size(), 3U);
        TB_VERIFY_CONTAINS(bench.labels().join('|'), "ip 2");
    }

    void cubeViewsShowEachFaceInItsDirection()
    {
        Workbench bench;
        openGrays(bench, Shape::Cubemap);
        bench.press(Qt::Key_4);
        const texel::PixelRect area = bench.canvas().shown().layer().panels.at(0).area;
        const auto at = [&](double u, double v) {
            return QPoint(qRound(std::lerp(area.left, area.right, u)), qRound(std::lerp(area.top, area.bottom, v)));
        };
        QCOMPARE(bench.colorAt(at(0.55, 0.55)), gray(50));
        QCOMPARE(bench.colorAt(at(0.8, 0.55)), gray(10));
        QCOMPARE(bench.colorAt(at(0.4, 0.15)), gray(30));
        bench.hover(at(0.2, 0.55));
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "face -X, direction (-0.9");
        bench.press(Qt::Key_3);
        QCOMPARE(bench.colorAt({300, 150}), gray(50));
        TB_VERIFY_CONTAINS(bench.labels().join('|'), "Y");
    }

    void slicesAreLinkedAndVolumesTurn()
    {
        Workbench bench;
        openGrays(bench, Shape::ThreeD);
        bench.press(Qt::Key_5);
        const texel::PixelRect side = bench.canvas().shown().layer().panels.at(2).area;
        const QPoint point((side.left * 3 + side.right) / 4 + 3, (side.top * 3 + side.bottom) / 4 + 3);
        const int slice = bench.canvas().texelAt(point).value_or(PickedTexel{}).place.z;
        QCOMPARE(slice, 4);
        bench.drag({point});
        QCOMPARE(bench.colorOf(13, 13, slice), gray(50));

        const QPoint middle = bench.canvas().rect().center();
        bench.press(Qt::Key_6);
        QCOMPARE(bench.colorAt(middle), gray(160));
        bench.press(Qt::Key_7);
        bench.type("viewDensity", "5000");
        const int front = bench.colorAt(middle).red();
        bench.drag({{50, 200}, {50 + bench.canvas().height(), 200}});
        // Seen from opposite sides, a dense volume shows its first slice and its last.
        QVERIFY(bench.colorAt(middle).red() > front + 30);
    }

    void aCurvePlotsOneDimension()
    {
        Workbench bench;
        bench.open<float>(Descriptor::of(Shape::OneD, {3}, 1, {Encoding::F32, 1}), {-5, 20, 0});
        const auto& lines = bench.canvas().shown().annotations.lines;
        const auto curve =
            std::ranges::max(lines, {}, [](const Annotations::Line& line) { return line.points.size(); }).points;
        const double top = std::ranges::min(curve, {}, &ScreenPoint::y).y;
        QVERIFY(std::abs((curve.front().y - top) / (curve.back().y - top) - 25.0 / 20) < 0.01);
        bench.hover(bench.canvas().rect().center());
        TB_VERIFY_CONTAINS(bench.text("readoutValues"), "20");
    }

    void layersPlayAndStop()
    {
        Workbench bench;
        openGrays(bench, Shape::TwoDLayered);
        bench.press(Qt::Key_Space);
        QTRY_VERIFY(bench.pane().view().layer >= 2);
        bench.click("viewPlay");
        const int layer = static_cast<int>(bench.pane().view().layer);
        QTest::qWait(200);
        QCOMPARE(bench.colorOf(2, 2, layer), gray(10 + 10 * layer));
    }

    void goesToATexelShowsItsNumbersAndNudgesThePin()
    {
        Workbench bench;
        std::vector<std::int32_t> values(size_t{300} * 200);
        std::iota(values.begin(), values.end(), 0);
        bench.open(Descriptor::of(Shape::TwoD, {300, 200}, 1, {Encoding::I32, 1}), values);
        bench.submit("goToTexel", {{"x", "123"}, {"y", "45"}});
        QVERIFY(bench.labels().contains("13623") && bench.labels().contains("13924"));
        bench.press(Qt::Key_Left);
        bench.press(Qt::Key_Down);
        QCOMPARE(bench.text("readoutPlace"), "Pinned: x 122, y 46");
        TB_VERIFY_CONTAINS(bench.text("readoutValues"), "13922");
        bench.press(Qt::Key_F);
        QVERIFY(!bench.labels().contains("13623"));
    }

    void keysChangeTheTone()
    {
        Workbench bench;
        bench.open<float>(Descriptor::of(Shape::TwoD, {2, 1}, 1, {Encoding::F32, 1}), {0.25, 0.5});
        const auto left = [&] { return bench.colorOf(0, 0, 0); };
        QCOMPARE(left(), gray(0));
        bench.press(Qt::Key_K);
        // The first entry of Matplotlib's viridis is (68, 1, 84).
        QVERIFY(std::abs(left().red() - 68) + left().green() + std::abs(left().blue() - 84) < 12);
        QVERIFY(bench.labels().contains("0.25") && bench.labels().contains("0.5"));
        bench.press(Qt::Key_R);
        QCOMPARE(left(), gray(64));
        bench.press(Qt::Key_G);
        QCOMPARE(left(), gray(137));
        bench.press(Qt::Key_E);
        bench.press(Qt::Key_E);
        QCOMPARE(left(), gray(188));
    }

    void channelsShowAloneAndAlphaOverACheckerboard()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {1, 1}, 1, {Encoding::U8, 4}), Bytes8{200, 100, 50, 0});
        bench.press(Qt::Key_R);
        const QPoint middle = bench.positionOf(0, 0, 0, 0.2);
        QVERIFY(bench.colorAt(middle) != bench.colorAt(middle + QPoint(8, 0)));
        bench.click("channel3");
        QCOMPARE(bench.colorAt(middle), QColor(200, 100, 50));
        bench.press(Qt::Key_C);
        bench.press(Qt::Key_C);
        QCOMPARE(bench.colorAt(middle), gray(100));
    }

    void findsAndMarksOddValuesAndMeasuresASelection()
    {
        Workbench bench;
        bench.open<float>(Descriptor::of(Shape::TwoD, {3, 2}, 1, {Encoding::F32, 1}), {1, 3, -8, 5, 7, kNan});
        bench.trigger("statisticsDockShow");
        bench.trigger("select");
        bench.drag({bench.positionOf(0, 0, 0), bench.positionOf(1, 1, 0)});
        const auto cell = [&](int column) {
            return bench.find<QTreeWidget>("statistics").topLevelItem(0)->text(column);
        };
        QCOMPARE(cell(1) + ' ' + cell(2) + ' ' + cell(3), "1 7 4");
        bench.press(Qt::Key_Escape);
        QCOMPARE(cell(1), "-8");
        bench.click("statisticsFirst");
        QCOMPARE(bench.text("readoutPlace"), "Pinned: x 2, y 1");
        QVERIFY(bench.colorOf(2, 1, 0).saturation() > 100);
        bench.trigger("mark-negative");
        bench.press(Qt::Key_J);
        QCOMPARE(bench.text("readoutPlace"), "Pinned: x 2, y 0");
    }

    void comparesTwoArrays()
    {
        Workbench bench;
        const Descriptor descriptor = Descriptor::of(Shape::TwoD, {4, 1}, 1, {Encoding::U8, 1});
        bench.open(descriptor, Bytes8{12, 20, 30, 90}, "Second");
        bench.open(descriptor, Bytes8{10, 20, 30, 40});
        bench.press(Qt::Key_R);
        bench.chooseFromMenu("compareWith", "Second");
        QCOMPARE(bench.text("compareFindings"), "Max 50 · RMSE 25.02 · PSNR 20.17 dB · peak 255");
        const auto color = [&](int x) { return bench.colorOf(x, 0, 0); };
        QVERIFY(color(0) == gray(10) && color(3) == gray(90));
        bench.drag({bench.canvas().rect().center(), {5, 100}});
        QCOMPARE(color(0), gray(12));
        bench.click("compareFirst");
        QCOMPARE(color(3), gray(40));
        bench.press(Qt::Key_X);
        QCOMPARE(color(3), gray(90));
        bench.click("compareHeatMap");
        QVERIFY(color(1).lightness() < 10 && color(3).lightness() > 180);
        bench.click("compareWorst");
        QCOMPARE(bench.text("readoutPlace"), "Pinned: x 3, y 0 · absolute error 50");
        bench.submit("fill", {{"value", "90"}});
        TB_VERIFY_CONTAINS(bench.text("compareFindings"), "Max 78");
    }

    void reloadsAChangedFileButNeverOverEdits()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a&b.png", {90, 50}, Qt::red)});
        const auto color = [&] { return bench.colorAt(bench.canvas().rect().center()); };
        bench.writeImage("a&b.png", {90, 50}, Qt::green);
        QTRY_COMPARE(color(), QColor(Qt::green));
        bench.submit("fill", {{"value", "1"}});
        bench.writeImage("a&b.png", {90, 50}, Qt::blue);
        QTRY_VERIFY(bench.text("message").contains("has changed on the disk"));
        QCOMPARE(color(), QColor(Qt::white));
        bench.chooseFromMenu("recent", "a&&b.png");
        QCOMPARE(color(), QColor(Qt::blue));
    }

    void exportsTheViewAndListsTheKeys()
    {
        Workbench bench;
        bench.trigger("cube");
        const QPoint point = bench.positionOf(100, 100, 4);
        const QColor color = bench.colorAt(point);
        bench.trigger("copyView");
        QCOMPARE(QApplication::clipboard()->image().pixelColor(point), color);
        bench.trigger("exportView");
        bench.choose("figureKind", "As on the screen");
        bench.click("accept");
        bench.chooseFile(bench.path("view.png"));
        QCOMPARE(QImage(bench.path("view.png")).pixelColor(point), color);
        bench.press(Qt::Key_F1, Qt::ShiftModifier);
        QCOMPARE(bench.find<QTreeWidget>("keyList").findItems("Shift+E", Qt::MatchRecursive, 1).at(0)->text(0),
                 "Darker");
    }
};

TB_SUITE(ViewerTest)
#include "tst_Viewer.moc"
