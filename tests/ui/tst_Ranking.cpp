#include "Workbench.h"
#include "edits/Steps.h"
#include "ui/ranking/RankingModel.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QFile>
#include <QHeaderView>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTableView>
#include <QToolButton>

#include <cmath>

using namespace tb;
using namespace tb::test;

class RankingTest : public QObject {
    Q_OBJECT

    using Column = ui::RankingModel::Column;

    /// Waves with grain and a shift, as a file that is then opened.
    static void openRender(Workbench& bench, const QString& name, int grain, int shift = 0)
    {
        std::mt19937 random(grain);
        QImage image(100, 64, QImage::Format_RGB888);
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                const auto channel = [&](int c) {
                    const int noise = static_cast<int>(random() % (2 * grain + 1)) - grain;
                    return static_cast<int>(120 + 60 * std::sin(x / 9.0 + c) * std::cos(y / 7.0)) + noise + shift;
                };
                image.setPixel(x, y, qRgb(channel(0), channel(1), channel(2)));
            }
        }
        QVERIFY(image.save(bench.path(name)));
        bench.drop({bench.path(name)});
    }

    /// The shifted one has the second largest RMSE, and the second best SSIM.
    static void rankFourRenders(Workbench& bench)
    {
        openRender(bench, "16spp.png", 12);
        openRender(bench, "4spp.png", 40);
        openRender(bench, "256spp.png", 1);
        openRender(bench, "biased.png", 0, 20);
        openRender(bench, "reference.png", 0);
        bench.trigger("useAsReference");
        waitForFigures(bench);
    }

    static void waitForFigures(Workbench& bench)
    {
        bench.settle();
        QTRY_VERIFY(bench.find<QToolButton>("rankingCopy").isEnabled());
    }

    static QTableView& table(Workbench& bench) { return bench.find<QTableView>("rankingTable"); }

    static QStringList column(Workbench& bench, Column which)
    {
        QStringList texts;
        for (int row = 0; row < table(bench).model()->rowCount(); ++row)
            texts << table(bench).model()->index(row, which).data().toString();
        return texts;
    }

    static void clickCell(Workbench& bench, int row, Column which)
    {
        const QRect cell = table(bench).visualRect(table(bench).model()->index(row, which));
        QTest::mouseClick(table(bench).viewport(), Qt::LeftButton, {}, cell.center());
        bench.settle();
    }

    static void clickTitle(Workbench& bench, Column which)
    {
        const QHeaderView& header = *table(bench).horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(which) + 20, 8});
    }

    static QStringList copiedLines(Workbench& bench)
    {
        bench.click("rankingCopy");
        return QApplication::clipboard()->text().trimmed().split('\n');
    }

    static void expectFiguresOfDiff(Workbench& bench, const QString& reference, const QStringList& options = {})
    {
        waitForFigures(bench);
        const QStringList lines = copiedLines(bench);
        const QStringList titles = lines.front().split(',');
        QCOMPARE(lines.size(), bench.session().arrays().rowCount());
        for (const QString& line : lines.mid(1)) {
            const QStringList cells = line.split(',');
            QProcess cli;
            cli.start(QCoreApplication::applicationDirPath() + "/texelbench-cli",
                      QStringList{"diff", bench.path(reference), bench.path(cells[0]), "--json", "--device", "cpu"} +
                          options);
            QVERIFY(cli.waitForFinished());
            const QJsonObject answer = QJsonDocument::fromJson(cli.readAllStandardOutput()).object();
            for (const char* field : {"max_abs", "rmse", "psnr", "ssim", "rel_mse", "nonfinite"}) {
                QVERIFY2(answer[field].isDouble(), field);
                QCOMPARE(cells[titles.indexOf(field)].toDouble(), answer[field].toDouble());
            }
        }
    }

    /// A NumPy file of doubles with the shape (3, 2, 20, 24).
    static void openTensor(Workbench& bench, const QString& name, double grain)
    {
        std::vector<double> values(size_t{3} * 2 * 20 * 24);
        for (size_t index = 0; index < values.size(); ++index)
            values[index] = std::sin(static_cast<double>(index) / 5) + grain * static_cast<double>(index * index % 7);
        values[((2 * 2 + 1) * 20 + 6) * 24 + 9] += 50 * grain;
        bench.drop({writeNpy(bench.path(name), "<f8", "(3, 2, 20, 24)", std::as_bytes(std::span(values)))});
    }

private Q_SLOTS:
    void aNanInTheReferenceLeavesTheOrder()
    {
        Workbench bench;
        const Descriptor descriptor = Descriptor::of(Shape::TwoD, {2, 1, 1}, 1, {Encoding::F32, 1});
        bench.open<float>(descriptor, {9, 0}, "far");
        bench.open<float>(descriptor, {2, 0}, "near");
        bench.open<float>(descriptor, {4, 0}, "between");
        bench.open<float>(descriptor, {1, NAN}, "reference");
        bench.trigger("useAsReference");
        waitForFigures(bench);
        QCOMPARE(column(bench, Column::Name), (QStringList{"near", "between", "far"}));
    }

    void ranksFourRenders()
    {
        Workbench bench;
        const QAbstractItemModelTester tester(table(bench).model());
        rankFourRenders(bench);
        QVERIFY(table(bench).isVisible() && bench.find<QToolButton>("rankingDockButton").isVisible());
        QCOMPARE(bench.array().name(), "reference.png");
        QCOMPARE(column(bench, Column::Name), QStringList({"256spp.png", "16spp.png", "biased.png", "4spp.png"}));
        QCOMPARE(column(bench, Column::MaxError)[2], "0.07843");
        clickCell(bench, 1, Column::Rmse);
        QCOMPARE(bench.array().name(), "16spp.png");
        bench.screenshot("ranking");
        QCOMPARE(bench.window().size(), QSize(1366, 768));
        QVERIFY(table(bench).horizontalHeader()->length() <= table(bench).viewport()->width());

        clickTitle(bench, Column::Ssim);
        QCOMPARE(column(bench, Column::Name), QStringList({"256spp.png", "biased.png", "16spp.png", "4spp.png"}));
        QCOMPARE(table(bench).currentIndex().row(), 2);
        bench.press(Qt::Key_Up);
        QCOMPARE(bench.array().name(), "biased.png");
        clickTitle(bench, Column::Ssim);
        QCOMPARE(column(bench, Column::Name).front(), "4spp.png");
        clickTitle(bench, Column::Name);
        QCOMPARE(column(bench, Column::Name), QStringList({"4spp.png", "16spp.png", "256spp.png", "biased.png"}));
    }

    void givesTheFiguresOfDiff()
    {
        Workbench bench;
        rankFourRenders(bench);
        expectFiguresOfDiff(bench, "reference.png");
        bench.choose("rankingScope", "Selection");
        TB_VERIFY_CONTAINS(bench.text("rankingHint"), "Nothing is selected");
        bench.trigger("select");
        bench.drag({bench.positionOf(10, 20, 0), bench.positionOf(39, 44, 0)});
        expectFiguresOfDiff(bench, "reference.png", {"--rect", "10,20,30,25"});
        QCOMPARE(bench.text("rankingHint"), "30x25 texels at 10, 20");
        clickCell(bench, 0, Column::Name);
        expectFiguresOfDiff(bench, "reference.png", {"--rect", "10,20,30,25"});
        bench.choose("rankingScope", "Whole");
        bench.choose("rankingReference", "4spp");
        expectFiguresOfDiff(bench, "4spp.png");
    }

    void ranksWholeTensors()
    {
        Workbench bench;
        openTensor(bench, "near.npy", 0.01);
        openTensor(bench, "far.npy", 0.02);
        openTensor(bench, "truth.npy", 0);
        bench.trigger("useAsReference");
        expectFiguresOfDiff(bench, "truth.npy");
        QCOMPARE(column(bench, Column::Worst).front(), "[2, 1, 6, 9]");
    }

    void followsEditsAndGoesToTheWorstTexel()
    {
        Workbench bench;
        const QAbstractItemModelTester tester(table(bench).model());
        rankFourRenders(bench);
        clickCell(bench, 0, Column::Name);
        bench.array().apply(must(parseStep("fill 1 rect=70,30,20,20")));
        waitForFigures(bench);
        QCOMPARE(column(bench, Column::Name).back(), "256spp.png");
        clickCell(bench, 0, Column::Name);
        clickCell(bench, 3, Column::Worst);
        QCOMPARE(bench.array().name(), "256spp.png");
        const texel::Int3 pin = bench.pane().pin().value().place;
        QVERIFY(pin.x >= 70 && pin.x < 90 && pin.y >= 30 && pin.y < 50);
        QCOMPARE(column(bench, Column::Worst)[3], QString("x %1, y %2").arg(pin.x).arg(pin.y));
        clickCell(bench, 0, Column::Name);
        bench.press(Qt::Key_Return);
        const texel::Int3 other = bench.pane().pin().value().place;
        QCOMPARE(column(bench, Column::Worst)[0], QString("x %1, y %2").arg(other.x).arg(other.y));
    }

    void saysWhyAnArrayHasNoFigures()
    {
        Workbench bench;
        const QAbstractItemModelTester tester(table(bench).model());
        const Descriptor small = Descriptor::of(Shape::TwoD, {2, 1}, 1, {Encoding::F32, 1});
        bench.open(Descriptor::of(Shape::TwoD, {3, 1}, 1, small.format), std::vector<float>{1, 2, 3}, "Wider");
        bench.open(small, std::vector<float>{1, NAN}, "Broken");
        bench.open(small, std::vector<float>{1, 2}, "=1+1, <b>\"same\"");
        bench.open(small, std::vector<float>{1, 2}, "Truth");
        bench.trigger("useAsReference");
        waitForFigures(bench);
        bench.screenshot("ranking-remarks");
        QCOMPARE(column(bench, Column::Rmse), QStringList({"0", "∞", ""}));
        TB_VERIFY_CONTAINS(column(bench, Column::MaxError).back(), "The extents differ");
        const QStringList lines = copiedLines(bench);
        QCOMPARE(lines, QStringList({"array,reference,max_abs,rmse,psnr,ssim,rel_mse,nonfinite,worst,remark",
                                     "\"'=1+1, <b>\"\"same\"\"\",Truth,0,0,inf,,0,0,,Identical.",
                                     "Broken,Truth,inf,inf,-inf,,0,1,\"x 1, y 0\",",
                                     "Wider,Truth,,,,,,,,The extents differ: 3x1x1 against 2x1x1."}));
        clickTitle(bench, Column::Rmse);
        QCOMPARE(column(bench, Column::Rmse), QStringList({"∞", "0", ""}));

        bench.click("rankingSave");
        bench.chooseFile(bench.path("ranks.csv"));
        QFile saved(bench.path("ranks.csv"));
        QVERIFY(saved.open(QFile::ReadOnly));
        QCOMPARE(QString(saved.readAll()).trimmed().split('\n'), copiedLines(bench));
    }

    void appearsOnlyWhereThereIsSomethingToRank()
    {
        Workbench bench;
        const QAbstractItemModelTester tester(table(bench).model());
        const auto& dock = bench.find<QDockWidget>("rankingDock");
        const auto& button = bench.find<QToolButton>("rankingDockButton");
        openRender(bench, "one.png", 5);
        openRender(bench, "reference.png", 0);
        QVERIFY(!button.isVisible());
        bench.trigger("useAsReference");
        QVERIFY(button.isVisible() && !dock.isVisible());
        QVERIFY(!bench.session().comparisons().involves(bench.session().arrays().at(0)));
        bench.click("rankingDockButton");
        openRender(bench, "two.png", 2);
        waitForFigures(bench);
        QCOMPARE(column(bench, Column::Name), QStringList({"two.png", "one.png"}));
        bench.trigger("close");
        QCOMPARE(column(bench, Column::Name), QStringList({"one.png"}));
        bench.session().choose(bench.session().comparisons().reference());
        bench.trigger("close");
        QVERIFY(!button.isVisible() && !dock.isVisible());

        openRender(bench, "three.png", 9);
        bench.trigger("rankingDockShow");
        TB_VERIFY_CONTAINS(bench.text("rankingHint"), "Choose the array");
        bench.choose("rankingReference", "three");
        waitForFigures(bench);
        QCOMPARE(column(bench, Column::Name), QStringList({"one.png"}));
    }
};

TB_SUITE(RankingTest)
#include "tst_Ranking.moc"
