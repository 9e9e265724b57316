// Export View, and Copy as Command for panes that show two arrays.
#include "ShowingProgram.h"

#include "edits/Steps.h"
#include "ui/figure/FigureDialog.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMessageBox>
#include <QProcess>
#include <QSettings>

using namespace tb;
using namespace tb::test;

class FiguresTest : public QObject {
    Q_OBJECT

    /// Each image has one value throughout, apart from a 0 in its first texel.
    static QString writeImages(const QString& path, const char* leading, QSize size, const std::vector<float>& levels)
    {
        std::vector<float> values;
        for (const float level : levels) {
            values.push_back(0);
            values.insert(values.end(), size.width() * size.height() - 1, level);
        }
        const QString shape = QStringLiteral("(%1%2, %3)").arg(leading).arg(size.height()).arg(size.width());
        return writeNpy(path, "<f4", shape, std::as_bytes(std::span(values)));
    }

    static QImage load(const QString& path)
    {
        const QImage picture = QImage(path).convertToFormat(QImage::Format_RGB32);
        return QImage(picture.constBits(), picture.width(), picture.height(), picture.format()).copy();
    }

    static QImage save(Workbench& bench, const QString& name)
    {
        bench.click("accept");
        bench.chooseFile(bench.path(name));
        return load(bench.path(name));
    }

    static bool shell(Workbench& bench, const QString& lines)
    {
        QProcess process;
        process.setWorkingDirectory(bench.path({}));
        process.start("bash", {"-c", "PATH=$0:$PATH; " + lines, QCoreApplication::applicationDirPath()});
        return process.waitForFinished() && process.exitCode() == 0;
    }

    /// The gray in the middle of each file of the series s.png, which has one pane.
    static QList<int> middles(Workbench& bench)
    {
        QList<int> grays;
        for (const QFileInfo& file : QDir(bench.path({})).entryInfoList({"s-*.png"}, QDir::Files, QDir::Name)) {
            const QImage picture(file.filePath());
            grays << picture.pixelColor(picture.width() * 2 / 5, picture.height() / 2).red();
        }
        return grays;
    }

    static void grabDialog(Workbench& bench, const QString& name)
    {
        if (qEnvironmentVariableIsSet("TEXELBENCH_SCREENSHOTS"))
            bench.dialog()->grab().save(qEnvironmentVariable("TEXELBENCH_SCREENSHOTS") + '/' + name + ".png");
    }

    static void openSeries(Workbench& bench, const QString& kind)
    {
        bench.trigger("exportView");
        bench.type("figureWidth", "400");
        bench.choose("figureSeries", kind);
        if (bench.find<QCheckBox>("figureLabels").isChecked())
            bench.click("figureLabels");
    }

    static std::vector<ui::OpenArray*> dropEach(Workbench& bench, const QStringList& files)
    {
        std::vector<ui::OpenArray*> arrays;
        for (const QString& file : files) {
            bench.drop({file});
            arrays.push_back(&bench.array());
        }
        return arrays;
    }

private Q_SLOTS:
    void cleanup() { QSettings().remove("figure"); }

    void errorsOfFourPanesAreThoseOfRender()
    {
        Workbench bench;
        bench.window().resize(1366, 768);
        QStringList files;
        for (const auto& [name, level] : {std::pair("a", 1.5F), {"b", 2}, {"c", 0.5F}, {"d", 4}, {"ref", 1}})
            files << writeImages(bench.path(name + QString(".npy")), "", {300, 200}, {level});
        std::vector<ui::OpenArray*> arrays = dropEach(bench, files);
        bench.session().comparisons().setReference(arrays.back());
        arrays.pop_back();
        bench.session().panes().layOut(arrays);
        for (ui::Pane* pane : bench.session().panes().all())
            pane->show(PaneShows::Errors, ErrorView::Signed);
        bench.settle();
        const QImage before = bench.canvases().picture();

        bench.trigger("exportView");
        QVERIFY(!bench.find<QWidget>("figureSeries").isVisible() &&
                !bench.find<QWidget>("figureScaleBars").isVisible());
        QCOMPARE(bench.find<QLineEdit>("figureTitle2").text(), "b.npy: signed error");
        bench.type("figureTitle1", "<b>Ours</b>");
        bench.type("figureColumns", "2");
        bench.type("figureWidth", "1000");
        bench.choose("figureBackground", "Dark");
        QCOMPARE(bench.find<ui::FigurePreview>("figurePreview").picture().pixel(0, 0), kDarkPaper);
        grabDialog(bench, "figure-dialog");
        const QImage saved = save(bench, "figure.png");
        QVERIFY(bench.dialog() == nullptr);
        QCOMPARE(bench.canvases().picture(), before);
        QVERIFY(shell(bench,
                      "texelbench-cli render a.npy --beside b.npy --beside c.npy --beside d.npy --against ref.npy "
                      "--error signed --title '<b>Ours</b>' --frame 1000 --background dark -o cli.png"));
        QCOMPARE(saved, load(bench.path("cli.png")));

        bench.trigger("exportView");
        QCOMPARE(bench.find<QSpinBox>("figureWidth").value(), 1000);
        QCOMPARE(bench.find<QComboBox>("figureBackground").currentText(), "Dark");
    }

    void sixPanesOfAVolumeFitASmallScreen()
    {
        Workbench bench;
        bench.session().open("Volume", Sample::Volume);
        bench.settle();
        bench.array().apply(parseStep("spacing 1,1,2 unit=mm").value());
        for (size_t index = 1; index < 6; ++index)
            bench.session().panes().place(index, bench.array());
        bench.settle();
        bench.trigger("modeBrightest");
        bench.trigger("exportView");
        bench.choose("figureSeries", "A full turn");
        QVERIFY(bench.find<QWidget>("figureTitle6").isVisible() && bench.find<QWidget>("figureScaleBars").isVisible());
        grabDialog(bench, "figure-dialog-six");
        QVERIFY(bench.dialog()->width() <= 1300 && bench.dialog()->height() <= 700);
        bench.type("figureTurns", "3");
        bench.type("figureWidth", "500");
        save(bench, "s.png");
        QCOMPARE(middles(bench).size(), 3);
        QVERIFY(load(bench.path("s-000.png")) != load(bench.path("s-001.png")));
    }

    void aZoomedPaneIsDrawnAfresh()
    {
        Workbench bench;
        QImage stripes(400, 400, QImage::Format_RGB32);
        for (int y = 0; y < 400; ++y) {
            for (int x = 0; x < 400; ++x)
                stripes.setPixel(x, y, qRgb(x / 2, y / 2, x % 2 * 255));
        }
        QVERIFY(stripes.save(bench.path("a.png")));
        bench.drop({bench.path("a.png")});
        bench.pane().changeView([](ViewSettings& view) {
            std::tie(view.fit, view.zoom, view.centerX, view.centerY) = std::tuple(false, 8, 150, 250);
        });
        bench.settle();
        const QImage screen = bench.canvas().picture();
        bench.trigger("exportView");
        bench.click("figureTitles");
        bench.click("figureLabels");
        bench.type("figureWidth", "3200");
        bench.click("figureCopy");
        const QImage copied = QGuiApplication::clipboard()->image();
        QCOMPARE(copied.width(), 3200);
        constexpr int kMargin = 48 + 2;
        for (const auto& [own, seen] :
             {std::pair(QPoint(kMargin, kMargin), screen.rect().topLeft()),
              {copied.rect().bottomRight() - QPoint(kMargin, kMargin), screen.rect().bottomRight()}}) {
            QVERIFY(std::abs(qRed(copied.pixel(own)) - qRed(screen.pixel(seen))) <= 1);
            QVERIFY(std::abs(qGreen(copied.pixel(own)) - qGreen(screen.pixel(seen))) <= 1);
        }
        for (int x = kMargin; x < copied.width() - kMargin; ++x)
            QCOMPARE(qBlue(copied.pixel(x, 200)) % 255, 0);

        bench.type("figureHeight", "20");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "too low");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled() && !bench.find<QWidget>("figureCopy").isEnabled());
        bench.choose("figureKind", "As on the screen");
        QVERIFY(!bench.find<QWidget>("figureWidth").isVisible());
        QCOMPARE(save(bench, "plain.png").pixel(99, 99), screen.pixel(99, 99));
    }

    void aWipeDividesThePictureWhereItDoesOnTheScreen()
    {
        Workbench bench;
        const std::vector<ui::OpenArray*> arrays = dropEach(
            bench, {bench.writeImage("b.png", {100, 200}, Qt::blue), bench.writeImage("a.png", {100, 200}, Qt::red)});
        bench.session().comparisons().setReference(arrays[0]);
        bench.pane().show(PaneShows::Wipe);
        bench.pane().setWipe(0.45);
        bench.settle();
        const auto shareOfRed = [](const QImage& picture) {
            const auto* first = reinterpret_cast<const QRgb*>(picture.constScanLine(picture.height() / 4));
            const auto count = [&](QRgb color) {
                return static_cast<double>(std::count(first, first + picture.width(), color));
            };
            return count(0xffff0000) / (count(0xffff0000) + count(0xff0000ff));
        };
        const double seen = shareOfRed(bench.canvas().picture());
        QVERIFY(seen > 0 && seen < 0.4);
        bench.trigger("exportView");
        bench.type("figureWidth", "600");
        QVERIFY(std::abs(shareOfRed(save(bench, "wipe.png")) - seen) < 0.02);
    }

    void aTensorsSliderRunsWithOneRangeAndStaysWhereItWas()
    {
        Workbench bench;
        bench.drop({writeImages(bench.path("t.npy"), "3, 1, 1, ", {30, 20}, {1, 5, 3})});
        const ViewSettings view = bench.pane().view();
        const ArrayState state = bench.array().state();
        openSeries(bench, "3 along axis 0");
        save(bench, "s.png");
        QCOMPARE(middles(bench), (QList{51, 255, 153}));
        TB_VERIFY_CONTAINS(bench.text("message"), "Saved 3 pictures");
        QVERIFY(bench.pane().view() == view && bench.array().slice() == state.tensor);
        QCOMPARE(bench.array().state().writes, state.writes);
    }

    void layersAskBeforeTheyReplaceAndCanBeStopped()
    {
        Workbench bench;
        std::vector<float> values(size_t{4} * 4 * 3, 1);
        std::fill(values.begin(), values.begin() + 16, 0.F);
        std::fill(values.begin() + 32, values.end(), 5.F);
        bench.open(Descriptor::of(Shape::TwoDLayered, {4, 4, 1}, 3, {Encoding::F32, 1}), values);
        bench.writeImage("s-001.png", {4, 4}, QColor(7, 7, 7));
        openSeries(bench, "3 layers");
        QCOMPARE(bench.find<QComboBox>("figureSeries").count(), 2);
        save(bench, "s.png");
        QCOMPARE(qobject_cast<QMessageBox*>(bench.dialog())->text(), "Replace s-001.png?");
        // Without waiting, so that the series is under way.
        bench.find<QAbstractButton>("agree").click();
        bench.click("figureStop");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "No file was written");
        QCOMPARE(middles(bench), QList{7});
        QCOMPARE(QDir(bench.path({})).entryList({".texelbench*"}, QDir::AllEntries | QDir::Hidden), QStringList());

        save(bench, "s.png");
        bench.click("agree");
        QCOMPARE(middles(bench), (QList{0, 51, 255}));
        QCOMPARE(bench.pane().view().layer, size_t{0});
    }

    void theStepsOfARunningProgram()
    {
        Workbench bench;
        ShowingProgram program(bench);
        for (const int level : {2, 10, 4})
            program.run(
                QStringLiteral("tb.show(there(np.pad(np.full((20, 30), %1, 'f4'), 1)), 'x', wait=True)").arg(level));
        const ViewSettings view = bench.pane().view();
        openSeries(bench, "3 recorded steps");
        save(bench, "s.png");
        QCOMPARE(middles(bench), (QList{51, 255, 102}));
        QVERIFY(bench.pane().view() == view);
        QCOMPARE(bench.values<float>().at(40), 4.F);
    }

    void theChangesOfACapture()
    {
        Workbench bench;
        bench.drop({QFINDTESTDATA("../data/h100/capture")});
        bench.click("captureNan");
        bench.trigger("exportView");
        auto& series = bench.find<QComboBox>("figureSeries");
        TB_VERIFY_CONTAINS(series.itemText(series.count() - 1), "recorded steps");
        bench.choose("figureSeries", series.itemText(series.count() - 1));
        bench.type("figureWidth", "600");
        const int count = series.currentText().section(' ', 0, 0).toInt();
        save(bench, "s.png");
        QCOMPARE(middles(bench).size(), count);
        QVERIFY(load(bench.path("s-000.png")) != load(bench.path("s-001.png")));
    }

    void aCopiedCommandDrawsWhatThePaneShows()
    {
        Workbench bench;
        const std::vector<ui::OpenArray*> arrays =
            dropEach(bench, {writeImages(bench.path("the ref.npy"), "", {300, 200}, {1}),
                             writeImages(bench.path("a.npy"), "", {300, 200}, {3})});
        const auto drawsTheSame = [&] {
            bench.settle();
            bench.trigger("copyAsCommand");
            const bool hasRun = shell(bench, "rm -f a-*; " + QGuiApplication::clipboard()->text());
            const QImage shown = bench.canvas().picture();
            const QImage drawn = load(bench.path("a-view.png"));
            // Labels have another font, and lie further down.
            const qsizetype upperBytes = shown.height() * 2 / 5 * shown.bytesPerLine();
            return hasRun && drawn.size() == shown.size() &&
                   std::memcmp(drawn.constBits(), shown.constBits(), upperBytes) == 0;
        };
        bench.session().comparisons().setReference(arrays[0]);
        for (const ErrorView error : {ErrorView::Absolute, ErrorView::Signed, ErrorView::Relative, ErrorView::Ssim}) {
            bench.pane().show(PaneShows::Errors, error);
            QVERIFY2(drawsTheSame(), qPrintable(QGuiApplication::clipboard()->text()));
        }
        bench.pane().show(PaneShows::Wipe);
        bench.pane().setWipe(0.3);
        QVERIFY2(drawsTheSame(), qPrintable(QGuiApplication::clipboard()->text()));
        bench.pane().show(PaneShows::Values);
        bench.pane().setOverlay(ui::PaneOverlay{arrays[0], {OverlayStyle::HeatMap, 0.7}});
        QVERIFY2(drawsTheSame(), qPrintable(QGuiApplication::clipboard()->text()));

        arrays[0]->apply(parseStep("flip x").value());
        bench.settle();
        bench.trigger("copyAsCommand");
        TB_VERIFY_CONTAINS(bench.text("message"), "the ref.npy is not");
        QVERIFY(!QGuiApplication::clipboard()->text().contains("render"));
    }
};

TB_SUITE(FiguresTest)
#include "tst_Figures.moc"
