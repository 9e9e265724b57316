#include "Workbench.h"
#include "edits/Steps.h"
#include "ui/widgets/PlotView.h"

#include <QClipboard>
#include <QDockWidget>
#include <QFile>
#include <QMouseEvent>
#include <QProcess>
#include <QTreeWidget>

#include <cmath>

using namespace tb;
using namespace tb::test;

class PlotsTest : public QObject {
    Q_OBJECT

    static ui::PlotView& plot(Workbench& bench) { return bench.find<ui::PlotView>("plot"); }

    /// The values of each curve, joined by spaces.
    static QStringList curves(Workbench& bench)
    {
        QStringList texts;
        for (const ui::PlotGroup& group : plot(bench).plotted().groups) {
            for (const ui::PlotCurve& curve : group.curves) {
                QStringList values;
                for (const long double value : curve.values)
                    values << QString::number(static_cast<double>(value));
                texts << values.join(' ');
            }
        }
        return texts;
    }

    static QString copiedCsv(Workbench& bench, const QString& menu = "plotExportMenu")
    {
        bench.chooseFromMenu(menu, "Copy as CSV");
        return QGuiApplication::clipboard()->text();
    }

    static QByteArray contentsOf(const QString& path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    /// Each value is x + 10 y + 100 z + 1000 c, times `scale`.
    static void openRamp(Workbench& bench, Shape shape, Extent size, int channels, const QString& name = "Ramp",
                         float scale = 1)
    {
        const Descriptor descriptor = Descriptor::of(shape, size, size.depth, {Encoding::F32, channels});
        const texel::Int3 count = forKernels(descriptor.levelExtent(0));
        std::vector<float> values;
        for (int index = 0; index < count.x * count.y * count.z * channels; ++index) {
            const int texel = index / channels;
            const int value = texel % count.x + 10 * (texel / count.x % count.y) + 100 * (texel / count.x / count.y);
            values.push_back(scale * static_cast<float>(value + 1000 * (index % channels)));
        }
        bench.open(descriptor, values, name);
    }

    /// Rings with some noise, in another phase for each channel.
    static QString writeRings(Workbench& bench, const QString& name, int side, double strength)
    {
        QImage picture(side, side, QImage::Format_RGB32);
        for (int index = 0; index < side * side; ++index) {
            const QPoint at(index % side, index / side);
            const double radius = std::hypot(at.x() - side / 2.0, at.y() - side / 2.0) / side;
            const auto wave = [&](int c) {
                return 128 + qRound(strength * std::sin(25 * radius + c) * std::exp(-3 * radius)) + index * 7 % 3;
            };
            picture.setPixel(at, qRgb(wave(0), wave(1), wave(2)));
        }
        picture.save(bench.path(name));
        return bench.path(name);
    }

    static QPoint onCanvas(Workbench& bench, int x, int y, int image)
    {
        return bench.positionOf(x, y, image) / bench.canvas().devicePixelRatioF();
    }

    static void drawLine(Workbench& bench, QPoint from, QPoint to, int image = 0)
    {
        if (bench.session().tool() != ui::Tool::Line)
            bench.trigger("lineTool");
        bench.drag({onCanvas(bench, from.x(), from.y(), image), onCanvas(bench, to.x(), to.y(), image)});
    }

    static void clickTexel(Workbench& bench, int x, int y, int image)
    {
        QTest::mouseClick(&bench.canvas(), Qt::LeftButton, {}, onCanvas(bench, x, y, image));
        bench.settle();
    }

    static void hoverPlot(Workbench& bench, double place)
    {
        const QPointF at = plot(bench).positionOf(place);
        QMouseEvent move(QEvent::MouseMove, at, plot(bench).mapToGlobal(at), Qt::NoButton, Qt::NoButton, {});
        QCoreApplication::sendEvent(&plot(bench), &move);
    }

    static void clickPlot(Workbench& bench, double place)
    {
        QTest::mouseClick(&plot(bench), Qt::LeftButton, {}, plot(bench).positionOf(place).toPoint());
        bench.settle();
    }

private Q_SLOTS:
    void aDraggedLineOpensThePlotWhichFollowsIt()
    {
        Workbench bench;
        openRamp(bench, Shape::TwoDLayered, {8, 6, 3}, 2);
        bench.window().activateWindow();
        bench.canvas().setFocus();
        bench.trigger("lineTool");
        const auto dragTo = [&](QPoint from, QPoint to) {
            QTest::mousePress(&bench.canvas(), Qt::LeftButton, {}, onCanvas(bench, from.x(), from.y(), 0));
            bench.hover(onCanvas(bench, to.x(), to.y(), 0));
        };
        dragTo({1, 1}, {5, 4});
        QVERIFY(bench.find<QDockWidget>("plotDock").isHidden());
        QTest::mouseRelease(&bench.canvas(), Qt::LeftButton, {}, onCanvas(bench, 5, 4, 0));
        QTRY_COMPARE(curves(bench), QStringList({"11 19.5 28 36.5 45", "1011 1019.5 1028 1036.5 1045"}));
        bench.settle();
        QVERIFY(!bench.find<QDockWidget>("plotDock").isAncestorOf(bench.window().focusWidget()));
        QCOMPARE(bench.text("plotSummary"), "Length 5 texels, from (1, 1) to (5, 4)");

        dragTo({2, 0}, {0, 0});
        QTRY_COMPARE(curves(bench).value(0), "2 1 0");
        QTest::mouseRelease(&bench.canvas(), Qt::LeftButton, {}, onCanvas(bench, 0, 0, 0));
        bench.type("viewLayer", "2");
        QTRY_COMPARE(curves(bench).value(0), "202 201 200");
        bench.pane().changeView([](ViewSettings& view) { view.channels = 2; });
        QTRY_COMPARE(curves(bench), QStringList("1202 1201 1200"));
        bench.array().apply(must(parseStep("set 1,0,2 nan")));
        QTRY_COMPARE(curves(bench), QStringList("1202 nan 1200"));

        clickPlot(bench, 2);
        QVERIFY(bench.pane().pin() == (PickedTexel{0, {0, 0, 2}}));
        QTRY_COMPARE(plot(bench).marker(), 2);
        QCOMPARE(plot(bench).readout(), QStringList({"distance (texels): 2", "G 1200"}));

        bench.find<QDockWidget>("plotDock").close();
        bench.type("viewLayer", "1");
        QVERIFY(bench.find<QDockWidget>("plotDock").isHidden());
    }

    void theExportedNumbersAreThoseOfTheLineVerb()
    {
        Workbench bench;
        bench.drop({writeRings(bench, "rings.png", 200, 120)});
        bench.array().apply(must(parseStep("tags spacing=0.5,0.25 unit=mm")));
        bench.settle();
        drawLine(bench, {10, 180}, {190, 33});
        QTRY_COMPARE(curves(bench).size(), 3);
        TB_VERIFY_CONTAINS(bench.text("plotSummary"), "Length 97.214 mm");
        hoverPlot(bench, 40);
        bench.screenshot("plot-line");
        bench.chooseFromMenu("plotExportMenu", "Save as CSV");
        bench.chooseFile(bench.path("window.csv"));
        QCOMPARE(copiedCsv(bench), contentsOf(bench.path("window.csv")));
        QCOMPARE(QProcess::execute(QCoreApplication::applicationDirPath() + "/texelbench-cli",
                                   {"line", bench.path("rings.png"), "--from", "10,180", "--to", "190,33", "--spacing",
                                    "0.5,0.25", "--unit", "mm", "--csv", bench.path("verb.csv")}),
                 0);
        // The verb has the alpha channel too, which the window leaves out where it is opaque.
        QByteArray expected = contentsOf(bench.path("verb.csv"));
        QCOMPARE(contentsOf(bench.path("window.csv")), expected.replace(",A\n", "\n").replace(",1\n", "\n"));

        bench.chooseFromMenu("plotExportMenu", "Save as P");
        bench.chooseFile(bench.path("plot.png"));
        const QImage picture(bench.path("plot.png"));
        QCOMPARE(picture.size(), QSize(1600, 900));
        QCOMPARE(picture.pixelColor(0, 0), QColor(Qt::white));
        const std::span pixels(reinterpret_cast<const QRgb*>(picture.constBits()), size_t{1600} * 900);
        QVERIFY(std::ranges::count_if(pixels, [](QRgb pixel) { return qRed(pixel) > qGreen(pixel) + 100; }) > 1000);
        bench.chooseFromMenu("plotExportMenu", "Copy as &Picture");
        QCOMPARE(QGuiApplication::clipboard()->image(), picture);
    }

    void linkedPanesShareTheDistanceAxis()
    {
        Workbench bench;
        openRamp(bench, Shape::TwoD, {4, 4}, 1, "=half, size", 2);
        ui::OpenArray* half = &bench.array();
        openRamp(bench, Shape::TwoD, {8, 8}, 1, "full");
        ui::OpenArray* full = &bench.array();
        bench.session().panes().layOut({full, half});
        bench.session().panes().place(2, *full);
        bench.session().panes().activate(0);
        bench.settle();
        drawLine(bench, {0, 0}, {6, 0});
        QTRY_COMPARE(curves(bench), QStringList({"0 1 2 3 4 5 6", "0 2 4 6"}));
        QCOMPARE(copiedCsv(bench), "distance (texels),full,distance (texels),\"'=half, size\"\n"
                                   "0,0,0,0\n1,1,2,2\n2,2,4,4\n3,3,6,6\n4,4,,\n5,5,,\n6,6,,\n");
        const auto& legend = plot(bench).plotted().legend;
        QVERIFY(legend.size() == 2 && legend[0].second.color != legend[1].second.color);

        bench.session().close(*half);
        QTRY_COMPARE(curves(bench), QStringList("0 1 2 3 4 5 6"));
        bench.session().close(*full);
        QTRY_COMPARE(plot(bench).hint(), "Open an array first.");
        QVERIFY(curves(bench).isEmpty() && !bench.find<QWidget>("plotExport").isEnabled());
    }

    void picturesInPanesDifferByDash()
    {
        Workbench bench;
        std::vector<ui::OpenArray*> arrays;
        for (const auto& [name, side] :
             {std::pair("reference.png", 300), {"64 samples.png", 200}, {"small.png", 100}}) {
            bench.drop({writeRings(bench, name, side, side * 0.4)});
            arrays.push_back(&bench.array());
        }
        bench.session().panes().layOut(arrays);
        bench.session().panes().activate(0);
        bench.settle();
        drawLine(bench, {20, 150}, {280, 150});
        QTRY_COMPARE(curves(bench).size(), 9);
        const std::vector<ui::PlotGroup>& groups = plot(bench).plotted().groups;
        QVERIFY(groups[0].curves[1].pen.color == groups[2].curves[1].pen.color);
        QVERIFY(groups[0].curves[1].pen.dash != groups[2].curves[1].pen.dash);
        hoverPlot(bench, 200);
        QTRY_COMPARE(plot(bench).readout().size(), 4);
        bench.screenshot("plot-panes");
    }

    void denseCurvesKeepTheirDashes()
    {
        ui::PlotGroup group{{}, {}, {{{}, {Qt::red, 1}, std::vector<long double>(5000)}}};
        for (int index = 0; index < 5000; ++index)
            group.places.push_back(index);
        const QImage picture = ui::plotAsPicture({.groups = {group}});
        int mostDashes = 0;
        for (int y = 0; y < picture.height(); ++y) {
            const auto isRed = [&](int x) { return qRed(picture.pixel(x, y)) > qGreen(picture.pixel(x, y)) + 60; };
            int dashes = 0;
            for (int x = 1; x < picture.width(); ++x)
                dashes += isRed(x) && !isRed(x - 1) ? 1 : 0;
            mostDashes = std::max(mostDashes, dashes);
        }
        QVERIFY2(mostDashes > 50 && mostDashes < 70, qPrintable(QString::number(mostDashes)));
    }

    void aPinnedTexelIsPlottedThroughTheCubesAndAlongItsRow()
    {
        Workbench bench;
        openRamp(bench, Shape::CubemapLayered, {4, 4, 3}, 1);
        bench.trigger("plotPin");
        TB_VERIFY_CONTAINS(plot(bench).hint(), "Click a texel");
        clickTexel(bench, 2, 1, 4);
        QCOMPARE(bench.find<QComboBox>("plotAxis").currentText(), "Through the cubes");
        QTRY_COMPARE(curves(bench), QStringList("412 1012 1612"));
        QCOMPARE(plot(bench).marker(), 0);
        clickPlot(bench, 2);
        QCOMPARE(bench.text("readoutPlace").left(33), "Pinned: x 2, y 1, cube 2, face +Z");
        QTRY_COMPARE(plot(bench).marker(), 2);

        bench.choose("plotAxis", "Along x");
        QTRY_COMPARE(curves(bench), QStringList("1610 1611 1612 1613"));
        bench.window().activateWindow();
        plot(bench).setFocus();
        bench.press(Qt::Key_Left);
        QCOMPARE(plot(bench).readout(), QStringList({"x: 1", "1611"}));
        bench.press(Qt::Key_Return);
        QVERIFY(bench.pane().pin() == (PickedTexel{0, {1, 1, 16}}));
    }

    void aTensorIsPlottedAlongEveryAxisWithItsOwnValues()
    {
        Workbench bench;
        constexpr std::int64_t kFirst = (std::int64_t{1} << 60) + 1;
        std::vector<std::int64_t> values(630);
        std::iota(values.begin(), values.end(), kFirst);
        bench.drop({writeNpy(bench.path("batch.npy"), "<i8", "(3, 6, 5, 7)", std::as_bytes(std::span(values)))});
        clickTexel(bench, 4, 2, 0);
        bench.trigger("plotPin");
        QCOMPARE(bench.find<QComboBox>("plotAxis").count(), 4);
        bench.choose("plotAxis", "Along axis 0 (slider)");
        QTRY_COMPARE(bench.text("plotSummary"), "At [:, 0, 2, 4]");
        QCOMPARE(copiedCsv(bench),
                 QString("axis 0,value\n0,%1\n1,%2\n2,%3\n").arg(kFirst + 18).arg(kFirst + 228).arg(kFirst + 438));
        clickPlot(bench, 2);
        QCOMPARE(bench.array().slice()->slicing.first[0], 2U);
        QTRY_COMPARE(plot(bench).marker(), 2);
        bench.choose("plotAxis", "Along axis 1");
        QTRY_COMPARE(bench.text("plotSummary"), "At [2, :, 2, 4]");
        clickPlot(bench, 5);
        QCOMPARE(plot(bench).readout().value(1), QString::number(kFirst + 613));
        QCOMPARE(bench.pane().view().layer, 5U);
        bench.screenshot("plot-tensor");
    }

    void aSpikeAndAGapShowAmongManyPoints()
    {
        ui::PlotGroup group{{}, {}, {{{}, {Qt::red}, std::vector<long double>(200'000)}}};
        for (int index = 0; index < 200'000; ++index)
            group.places.push_back(index);
        group.curves[0].values[50'001] = 1;
        std::fill_n(group.curves[0].values.begin() + 100'000, 20'000, NAN);
        const ui::PlotData data{.groups = {group}};
        const QImage picture = ui::plotAsPicture(data);
        QFont font = QGuiApplication::font();
        font.setPixelSize(15);
        const ui::PlotPainter layout(data, picture.size() / 2, {font, Qt::white, Qt::black, true});
        const auto isRed = [&](double place, double value) {
            const QRgb pixel = picture.pixel((2 * QPointF(layout.acrossOf(place), layout.heightOf(value))).toPoint());
            const QRgb before =
                picture.pixel((2 * QPointF(layout.acrossOf(place) - 1, layout.heightOf(value))).toPoint());
            return qRed(pixel) > qGreen(pixel) + 60 || qRed(before) > qGreen(before) + 60;
        };
        QVERIFY(isRed(50'001, 0.9) && !isRed(70'000, 0.9));
        QVERIFY(isRed(90'000, 0) && !isRed(110'000, 0));
    }

    void wholeNumbersHaveABinEach()
    {
        Workbench bench;
        bench.open<std::int16_t>(Descriptor::of(Shape::TwoD, {3, 2}, 1, {Encoding::I16, 1}), {-1, 2, 2, 0, 2, -1});
        bench.trigger("statisticsDockShow");
        QCOMPARE(copiedCsv(bench, "histogramExportMenu"),
                 "from,to,count\n-1.5,-0.5,2\n-0.5,0.5,1\n0.5,1.5,0\n1.5,2.5,3\n");
    }

    void theHistogramHasTheSelectionsFiguresAndALogarithmicCount()
    {
        Workbench bench;
        std::vector<float> values(400);
        values[21] = 8;
        values[22] = 4;
        bench.open(Descriptor::of(Shape::TwoD, {20, 20}, 1, {Encoding::F32, 1}), values);
        bench.trigger("statisticsDockShow");
        QCOMPARE(bench.text("statisticsCount"), "400 texels");
        auto& histogram = bench.find<QWidget>("histogram");
        const auto showsTheRareValue = [&] {
            const QImage picture = histogram.grab().toImage().scaled(histogram.size());
            const QPoint rare(histogram.width() / 2, histogram.height() - 18);
            return picture.pixel(rare) != picture.pixel(rare + QPoint(20, 0));
        };
        QVERIFY(showsTheRareValue());
        bench.click("histogramLog");
        QVERIFY(!showsTheRareValue());

        bench.trigger("select");
        bench.drag({onCanvas(bench, 1, 1, 0), onCanvas(bench, 2, 2, 0)});
        QCOMPARE(bench.text("statisticsCount"), "4 texels");
        const QTreeWidgetItem* row = bench.find<QTreeWidget>("statistics").topLevelItem(0);
        QCOMPARE(QStringList({row->text(1), row->text(2), row->text(3), row->text(4)}).join(' '), "0 8 3 3.317");
        const QStringList lines = copiedCsv(bench, "histogramExportMenu").split('\n');
        QCOMPARE(lines.size(), 258);
        QCOMPARE(QStringList({lines[0], lines[1], lines[129], lines[256]}),
                 QStringList({"from,to,count", "0,0.03125,2", "4,4.03125,1", "7.96875,8,1"}));

        bench.click("histogramLog");
        bench.drop({writeRings(bench, "rings.png", 200, 120)});
        bench.drag({onCanvas(bench, 40, 40, 0), onCanvas(bench, 150, 120, 0)});
        bench.screenshot("histogram");
        // Eight bits have a bin for each code, and so no empty bins between them.
        const QStringList first = copiedCsv(bench, "histogramExportMenu").split('\n').value(1).split(',');
        QCOMPARE(first.size(), 5);
        QCOMPARE(qRound(25500 * (first[1].toDouble() - first[0].toDouble())), 100);
        const auto& table = bench.find<QTreeWidget>("statistics");
        QVERIFY(table.viewport()->rect().contains(table.visualItemRect(table.topLevelItem(2))));
        bench.chooseFromMenu("histogramExportMenu", "Save as P");
        bench.chooseFile(bench.path("histogram.png"));
        QCOMPARE(QImage(bench.path("histogram.png")).size(), QSize(1600, 900));
    }
};

TB_SUITE(PlotsTest)
#include "tst_Plots.moc"
#include <numeric>
