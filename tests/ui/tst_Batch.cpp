#include "Workbench.h"
#include "batch/Batch.h"
#include "cpu/CpuBackend.h"
#include "edits/Steps.h"
#include "import/ImportRequest.h"
#include "model/Profile.h"
#include "support/TestDevices.h"

#include <QAction>
#include <QClipboard>
#include <QDir>
#include <QFile>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>
#include <QTableWidget>
#include <QThread>

#include <atomic>
#include <vector>

using namespace tb;
using namespace tb::test;

class BatchTest : public QObject {
    Q_OBJECT

    static void openAndEdit(Workbench& bench, const ImportRequest& request, const QStringList& steps)
    {
        bench.session().open("Source", ArraySource(request));
        bench.settle();
        for (const QString& step : steps) {
            bench.array().apply(must(parseStep(step.toStdString())));
            bench.settle();
        }
    }

    static ImportRequest requestFor(const QString& file) { return ui::requestToOpen({file.toStdString()}); }

    static QStringList filesIn(const QString& folder)
    {
        return QDir(folder).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

    static QStringList stepsOf(Workbench& bench)
    {
        QStringList steps;
        const auto& list = bench.find<QListWidget>("batchSteps");
        for (int row = 0; row < list.count(); ++row)
            steps << list.item(row)->text();
        return steps;
    }

    /// Moves the batch's files away, and has the copied command write them again.
    static void expectCommandGivesTheSame(Workbench& bench, const QString& folder, int status = 0)
    {
        QVERIFY(!filesIn(folder).isEmpty() && QDir().rename(folder, bench.path("window")));
        bench.click("batchCopy");
        QProcess shell;
        shell.start("bash", {"-c", "PATH=\"$0:$PATH\"; " + QGuiApplication::clipboard()->text(),
                             QCoreApplication::applicationDirPath()});
        QVERIFY2(shell.waitForFinished() && shell.exitCode() == status, shell.readAllStandardError());
        QCOMPARE(filesIn(folder), filesIn(bench.path("window")));
        for (const QString& name : filesIn(folder))
            QVERIFY2(bytesOfFile(folder + '/' + name) == bytesOfFile(bench.path("window/" + name)), qPrintable(name));
    }

private Q_SLOTS:
    void everyEntryOfAnArchiveIsConverted()
    {
        Workbench bench;
        const Conversion conversion{requestFor("tests/data/faults/entries.npz"),
                                    {must(parseStep("scale 2"))},
                                    {bench.path("own.npz").toStdString()}};
        const std::unique_ptr<Device> device = makeCpuDevice(h100Profile(), kGiB);
        Progress progress;
        must(runConversion(conversion, {*device, progress, [](const ExportPlan&) { return Result<void>(); }}));
        QCOMPARE(QProcess::execute(
                     QCoreApplication::applicationDirPath() + "/texelbench-cli",
                     {"edit", "tests/data/faults/entries.npz", "--do", "scale 2", "-o", bench.path("verb.npz")}),
                 0);
        QVERIFY(bytesOfFile(bench.path("own.npz")) == bytesOfFile(bench.path("verb.npz")));
    }

    void eachMaterialGetsItsOwnMaps()
    {
        Workbench bench;
        int shade = 0;
        for (const QString base : {"brick", "old oak", "steel"}) {
            bench.writeImage("maps {name}/" + base + "_ao.png", {16, 16}, QColor(shade += 40, 0, 0));
            if (base != "steel")
                bench.writeImage("maps {name}/" + base + "_rough.png", {16, 16}, QColor(0, shade, 0));
        }
        const QString logo = bench.writeImage("maps {name}/logo.png", {2, 2}, Qt::blue);
        openAndEdit(bench, requestFor(bench.path("maps {name}/brick_ao.png")),
                    {"paste \"" + bench.path("maps {name}/brick_rough.png") + "\" channels=g",
                     "paste \"" + logo + "\" at=8,8", "mips"});
        // A save gives the array another source, and the history still starts from the first.
        bench.submit("save", {{"path", bench.path("brick.ktx2")}});
        bench.trigger("batch");
        QCOMPARE(stepsOf(bench).mid(1, 1), QStringList("1. paste {folder}/{base}_rough.png channels=g"));
        QCOMPARE(bench.find<QLineEdit>("batchFilter").text(), "*_ao.png");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "3 files to do.");
        QVERIFY(bench.dialog()->width() <= 1366 && bench.dialog()->height() <= 720);

        bench.click("accept");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "Saved 2 of 3 files. 1 failed");
        const auto& table = bench.find<QTableWidget>("batchFiles");
        TB_VERIFY_CONTAINS(table.item(table.verticalHeader()->logicalIndex(0), 2)->text(), "steel_rough.png");
        const QString out = bench.path("maps {name}/converted");
        QCOMPARE(filesIn(out), QStringList({"brick.ktx2", "old oak.ktx2"}));
        QVERIFY(bytesOfFile(out + "/brick.ktx2") == bytesOfFile(bench.path("brick.ktx2")));
        expectCommandGivesTheSame(bench, out, 3);

        bench.click("batchClose");
        openAndEdit(bench, requestFor(out + "/old oak.ktx2"), {});
        const auto texels = bench.values<std::uint8_t>();
        QVERIFY(texels[4] == 80 && texels[5] == 80);
    }

    void importSettingsCarryOver()
    {
        Workbench bench;
        bench.writeImage("skies/night.png", {32, 16}, Qt::blue);
        ImportRequest request = requestFor(bench.writeImage("skies/day.png", {64, 32}, Qt::cyan));
        request.shape = Shape::Cubemap;
        request.size = {8};
        openAndEdit(bench, request, {"fill 0.5 face=+y", "flip x"});
        bench.trigger("undo");
        bench.trigger("batch");
        QCOMPARE(stepsOf(bench), QStringList({"Load it with --shape cubemap --size 8", "1. fill 0.5 face=+y"}));
        bench.choose("batchKind", "DDS");
        bench.type("batchName", "{name}-cube");
        bench.click("accept");
        QCOMPARE(filesIn(bench.path("skies/converted")), QStringList({"day-cube.dds", "night-cube.dds"}));
        expectCommandGivesTheSame(bench, bench.path("skies/converted"));
    }

    void tensorsKeepTheirShapeAndType()
    {
        Workbench bench;
        QVERIFY(QDir().mkpath(bench.path("in")));
        for (const QString name : {"ids-a.npy", "rgb-u8.npy"})
            QVERIFY(QFile::copy("tests/data/faults/" + name, bench.path("in/" + name)));
        openAndEdit(bench, requestFor(bench.path("in/ids-a.npy")), {"flip x"});
        bench.trigger("batch");
        bench.choose("batchKind", "NumPy (");
        bench.click("accept");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "Saved 2 of 2 files.");
        expectCommandGivesTheSame(bench, bench.path("in/converted"));
    }

    void itAsksBeforeReplacing()
    {
        Workbench bench;
        const QString old = bench.writeImage("in/converted/a.png", {2, 2}, Qt::blue);
        openAndEdit(bench, requestFor(bench.writeImage("in/a.png", {4, 4}, Qt::red)), {"flip x"});
        bench.trigger("batch");
        bench.choose("batchKind", "PNG");
        bench.click("accept");
        QCOMPARE(qobject_cast<QMessageBox*>(bench.dialog())->text(), "Replace a.png?");
        bench.dialog()->reject();
        bench.settle();
        QCOMPARE(QImage(old).width(), 2);
        bench.click("accept");
        bench.click("agree");
        QCOMPARE(QImage(old).pixelColor(3, 0), QColor(Qt::white));
    }

    void aSeriesIsReplacedOnlyWithLeave()
    {
        Workbench bench;
        const QString old = bench.writeImage("in/converted/a_000.png", {2, 2}, Qt::blue);
        const QString source = bench.writeImage("in/a.png", {4, 4}, Qt::red);
        openAndEdit(bench, requestFor(source), {"append " + source});
        bench.trigger("batch");
        bench.choose("batchKind", "PNG");
        bench.click("accept");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "Start again to replace");
        QCOMPARE(QImage(old).width(), 2);
        bench.click("accept");
        bench.click("agree");
        QCOMPARE(QImage(old).width(), 4);
    }

    void mistakesAreNamedBeforehand()
    {
        Workbench bench;
        bench.writeImage("in/a.jpg", {4, 4}, Qt::red);
        openAndEdit(bench, requestFor(bench.writeImage("in/a.png", {4, 4}, Qt::red)), {});
        bench.trigger("batch");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "would both be saved as");
        QVERIFY(!bench.find<QPushButton>("accept").isEnabled());
        bench.type("batchFilter", "png");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "1 file to do.");
        bench.type("batchInput", bench.path("nowhere"));
        TB_VERIFY_CONTAINS(bench.text("feedback"), "No such file or directory");
    }

    void pastedTexelsAreRefused()
    {
        Workbench bench;
        openAndEdit(bench, requestFor(bench.writeImage("in/a.png", {4, 4}, Qt::red)), {});
        for (const char* action : {"selectAll", "copy", "paste", "batch"})
            bench.trigger(action);
        QVERIFY(bench.dialog() == nullptr);
        TB_VERIFY_CONTAINS(bench.text("message"), "The step Paste cannot be repeated");
    }

    void filesOverlapUnlessMemoryIsShort()
    {
        const BatchPlan plan = must(planBatch({{{"a.png", "b.png", "c.png"}}, {}, {"{name}.dds"}}));
        std::atomic<int> begun = 0;
        std::atomic<int> running = 0;
        const auto work = [&](size_t /*index*/, const FileContext& /*context*/) -> Result<Converted> {
            ++running;
            for (++begun; begun < 3;)
                QThread::msleep(1);
            const bool isFirstTry = begun == 3;
            QThread::msleep(50);
            if (running-- > 1 || isFirstTry)
                return fail(ErrorKind::OutOfMemory, "Full.");
            return Converted();
        };
        std::vector<size_t> saved;
        const auto tell = [&](const FileOutcome& outcome) { saved.push_back(outcome.result ? outcome.index : 9); };
        Progress progress;
        must(runBatch(plan, *must(sharedDevice("cpu")), progress, tell, work));
        QCOMPARE(begun.load(), 6);
        QVERIFY(saved == std::vector<size_t>({0, 1, 2}));
    }

    void itCanBeCancelled()
    {
        Workbench bench;
        const QString first = bench.writeImage("in/0.png", {64, 64}, Qt::red);
        for (int number = 1; number < 1000; ++number)
            QVERIFY(QFile::link(first, bench.path(QStringLiteral("in/%1.png").arg(number))));
        openAndEdit(bench, requestFor(first), {"resize 256x256", "format bc7"});
        bench.trigger("batch");
        bench.find<QPushButton>("accept").click();
        const auto& progress = bench.find<QProgressBar>("batchProgress");
        QVERIFY(QTest::qWaitFor([&] { return progress.value() > 0; }, 60'000));
        QVERIFY(!bench.find<QLineEdit>("batchInput").isEnabled());
        bench.click("batchClose");
        QVERIFY(progress.value() < 1000);
        QCOMPARE(bench.text("feedback"), QStringLiteral("Cancelled. Saved %1 of 1000 files.").arg(progress.value()));
        QCOMPARE(filesIn(bench.path("in/converted")).size(), progress.value());
    }
};

TB_SUITE(BatchTest)
#include "tst_Batch.moc"
